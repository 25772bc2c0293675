// A result file as pages of whole lines. It blocks, so it is for the reading thread.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { withoutCodes } from '../../../core/study/values/pattern.ts';

/** A file, and its size and time as it was delivered. */
export interface Source {
  path: string;
  stamp: string;
}

export interface Page {
  text: string;
  /** In bytes. */
  from: number;
}

const PAGE_BYTES = 128 * 1024;
const LONGEST_LINE_MB = 64;
const pageBuffer = Buffer.allocUnsafe(PAGE_BYTES);

/** Its message follows the file's name. */
export class Unreadable extends Error {}

const EDITED = 'was edited after it came back';

function wordsFor({ code, message }: NodeJS.ErrnoException): string {
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'was deleted or moved after it came back';
  if (code === 'EBUSY') return 'is open in another program';
  return code === 'EACCES' || code === 'EPERM' ? 'is closed to you' : `can’t be read: ${message}`;
}

/** How many of the bytes are whole lines. A final CR may be half of a line end. */
function wholeLines(bytes: Buffer, encoding: string): number {
  const width = encoding === 'utf-8' ? 1 : 2;
  const unitAt = (at: number): number =>
    width === 1 ? bytes[at]! : encoding === 'utf-16le' ? bytes.readUInt16LE(at) : bytes.readUInt16BE(at);
  for (let at = bytes.length - 3 * width; at >= 0; at -= width) {
    const [unit, next] = [unitAt(at), unitAt(at + width)];
    if (unit === 10 || (unit === 13 && next !== 10 && next !== 13 && next !== 0)) return at + width;
  }
  return 0;
}

/** `from` is where an earlier page said that it started. It is UTF-8 unless marked. */
export function* pagesOf({ path, stamp }: Source, from: number = 0): Generator<Page> {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const requireIntact = (): number => {
      const { size, mtimeMs } = fstatSync(file!);
      if (`${size} ${mtimeMs}` !== stamp) throw new Unreadable(EDITED);
      return size;
    };
    const size = requireIntact();
    const read = (start: number, length: number): Buffer => {
      const buffer = length > PAGE_BYTES ? Buffer.allocUnsafe(length) : pageBuffer;
      for (let got = 0; got < length;) {
        const more = readSync(file!, buffer, got, length - got, start + got);
        if (!more) throw new Unreadable(EDITED);
        got += more;
      }
      return buffer.subarray(0, length);
    };
    let encoding = from ? (getBOMEncoding(read(0, 2)) ?? 'utf-8') : undefined;
    for (let length = PAGE_BYTES; from < size;) {
      const bytes = read(from, Math.min(length, size - from));
      encoding ??= getBOMEncoding(bytes) ?? 'utf-8';
      const whole = from + bytes.length === size ? bytes.length : wholeLines(bytes, encoding);
      if (!whole && length >= LONGEST_LINE_MB * 1024 ** 2)
        throw new Unreadable(`has a line of over ${LONGEST_LINE_MB} MB, so it is no text that Perch can read`);
      length = whole ? PAGE_BYTES : length * 2;
      if (whole) yield { text: withoutCodes(legacyHookDecode(bytes.subarray(0, whole), encoding)), from };
      from += whole;
    }
    if (size > PAGE_BYTES) requireIntact();
  } catch (error) {
    throw error instanceof Unreadable ? error : new Unreadable(wordsFor(error as NodeJS.ErrnoException));
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
