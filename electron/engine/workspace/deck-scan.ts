// Finds a file's macros and its digest in one pass, in pieces, and remembers them for as long as the file stays as it is.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { remembered } from '../../../core/remember.ts';
import { findMacros, LONGEST_MACRO } from '../../../core/submit/decks/fills.ts';
import type { DeckScan } from '../../../core/submit/world.ts';
import { plural } from '../../../core/words.ts';
import { oncePerVersion, versionStamp } from './file-versions.ts';

export const PIECE_BYTES = 2 ** 20;
const MOST_MACROS = 10_000;
const MOST_PLACES = 10_000_000;
const SCANS_KEPT = 2000;

export interface ScannedFile {
  scan: DeckScan;
  stamp: string;
  /** For each macro in the file, in order: its first byte times `MOST_MACROS`, plus its place in `scan.macros`. */
  places: number[];
}

export const placeParts = (place: number): [byte: number, macro: number] => [
  (place - (place % MOST_MACROS)) / MOST_MACROS,
  place % MOST_MACROS,
];

/** Where the last letter starts, if the bytes may end in the middle of one. */
function wholeLetters(bytes: Buffer): number {
  for (let end = bytes.length - 1; end >= Math.max(0, bytes.length - 3); end--) if (bytes[end]! >= 0xc0) return end;
  return bytes.length;
}

/** `pieces` may be cut anywhere. */
export async function scanPieces(
  pieces: AsyncIterable<Buffer> | Iterable<Buffer>,
): Promise<Omit<DeckScan, 'path' | 'mode'> & Pick<ScannedFile, 'places'>> {
  const hash = createHash('sha256');
  const macros = new Map<string, DeckScan['macros'][number] & { number: number }>();
  const places: number[] = [];
  let encoding: DeckScan['encoding'] | undefined;
  let fault: string | undefined;
  let [isScript, hasWideMacro] = [false, false];
  let [bytes, line] = [0, 1];
  // Bytes that are not text yet, and text with a character for each byte or UTF-16 unit, which starts at `offset`.
  let held: Buffer = Buffer.alloc(0);
  let [text, offset, searched] = ['', 0, 0];

  function take(isLast: boolean): void {
    encoding ??= getBOMEncoding(held) ?? 'utf-8';
    const unit = encoding.startsWith('utf-16') ? 2 : 1;
    const end = unit === 2 ? held.length & ~1 : isLast ? held.length : wholeLetters(held);
    const whole = held.subarray(0, end);
    held = held.subarray(end);
    if (encoding === 'utf-8' && !isUtf8(whole)) encoding = 'other';
    text += (encoding === 'utf-16be' ? Buffer.from(whole).swap16() : whole).toString(unit === 2 ? 'utf16le' : 'latin1');
    isScript ||= offset === 0 && text.startsWith('#!');
    hasWideMacro ||= text.includes('$\0') && /\$\0(?:[A-Z]\0){0,8}\(\0\w\0/.test(text);
    const settled = isLast ? text.length : Math.max(searched, text.length - LONGEST_MACRO);
    let counted = searched;
    const countLines = (to: number): void => {
      for (let at = text.indexOf('\n', counted); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) line++;
      counted = to;
    };
    for (const found of fault || !text.includes('$') ? [] : findMacros(text, searched)) {
      if (found.from >= settled) break;
      const macro = remembered(macros, found.text, () => {
        countLines(found.from);
        // A slice would keep its whole piece in memory.
        return { text: Buffer.from(found.text).toString(), line, count: 0, number: macros.size };
      });
      macro.count++;
      places.push((offset + found.from) * unit * MOST_MACROS + macro.number);
      if (macros.size < MOST_MACROS && places.length < MOST_PLACES) continue;
      fault = `has more macros than Perch fills: ${plural(MOST_MACROS, 'different one')}, or ${MOST_PLACES.toLocaleString('en')} in all.`;
      break;
    }
    countLines(settled);
    // One character stays, since a `$` before a macro makes it none.
    const dropped = Math.max(0, settled - 1);
    [text, offset, searched] = [text.slice(dropped), offset + dropped, settled - dropped];
  }

  for await (const piece of pieces) {
    hash.update(piece);
    bytes += piece.length;
    held = held.length ? Buffer.concat([held, piece]) : piece;
    if (bytes >= 3) take(false);
  }
  take(true);
  if (hasWideMacro && !macros.size) fault = 'seems to be UTF-32, or UTF-16 with no byte order mark. Save it as UTF-8.';
  const found = Array.from(macros.values(), ({ number: _, ...macro }) => macro);
  return { digest: hash.digest('hex'), bytes, encoding: encoding!, isScript, macros: found, fault, places };
}

const scanned = oncePerVersion(SCANS_KEPT, async (path, stats): Promise<ScannedFile> => {
  const { places, ...found } = await scanPieces(createReadStream(path, { highWaterMark: PIECE_BYTES }));
  return { scan: { ...found, path, mode: Number(stats.mode & 0o777n) }, stamp: versionStamp(stats), places };
});

/** Null where there is no such file. */
export async function scanFile(path: string): Promise<ScannedFile | null> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats?.isFile() ? scanned(path, stats) : null;
}
