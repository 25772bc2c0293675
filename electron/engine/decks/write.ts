// Writes filled decks. A template's other bytes are copied as they are, in pieces, and are never turned into text.
import * as fs from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Deck } from '../../../core/submit/decks/decks.ts';
import type { DeckScan } from '../../../core/submit/world.ts';
import { changedMeanwhile, stopIfCancelled } from '../transport/failures.ts';
import { PIECE_BYTES, placeParts, scanFile, type ScannedFile } from '../workspace/deck-scan.ts';
import { unicodeBytes } from '../workspace/encodings.ts';
import { fileError } from '../workspace/file-errors.ts';
import { versionStamp } from '../workspace/file-versions.ts';

/** A template up to this size is read once for all its copies. */
const KEPT_BYTES = 16 * PIECE_BYTES;
const PIECES_AT_ONCE = 1000;
/** Calls that wait are several times slower, so these don't, and other work gets a turn this often. */
const TURN_MS = 25;

/** `read` gives the template's bytes from `from` on, as many as it likes but none from `to`. */
export function* filledPieces(
  { scan, places }: { scan: Pick<DeckScan, 'encoding' | 'macros' | 'bytes'>; places: readonly number[] },
  values: readonly string[],
  read: (from: number, to: number) => Buffer,
): Generator<Buffer> {
  const unit = scan.encoding.startsWith('utf-16') ? 2 : 1;
  const fills = values.map((value) => unicodeBytes(value, scan.encoding));
  let at = 0;
  for (let next = 0; next <= places.length; next++) {
    const [end, macro] = next < places.length ? placeParts(places[next]!) : [scan.bytes, -1];
    while (at < end) {
      const piece = read(at, end);
      at += piece.length;
      yield piece;
    }
    if (macro < 0) return;
    yield fills[macro]!;
    at += unit * scan.macros[macro]!.text.length;
  }
}

interface Source extends ScannedFile {
  /** The part of the template that was read last. */
  window: Buffer;
  start: number;
}

function readFrom(source: Source, from: number, to: number): Buffer {
  const { path, bytes } = source.scan;
  if (from < source.start || from >= source.start + source.window.length) {
    const start = bytes <= KEPT_BYTES ? 0 : from;
    const window = Buffer.allocUnsafe(bytes <= KEPT_BYTES ? bytes : Math.min(PIECE_BYTES, bytes - from));
    const file = fs.openSync(path, 'r');
    try {
      const isWhole = fs.readSync(file, window, 0, window.length, start) === window.length;
      if (!isWhole || versionStamp(fs.fstatSync(file, { bigint: true })) !== source.stamp) throw changedMeanwhile(path);
    } finally {
      fs.closeSync(file);
    }
    Object.assign(source, { window, start });
  }
  return source.window.subarray(from - source.start, to - source.start);
}

function writeAll(file: number, pieces: Buffer[], bytes: number): void {
  const written = bytes && fs.writevSync(file, pieces);
  // The second try gets the error that cut the first one short.
  if (written < bytes) fs.writeFileSync(file, Buffer.concat(pieces).subarray(written));
}

function setMode(file: number, mode: number): void {
  try {
    if (process.platform !== 'win32') fs.fchmodSync(file, mode);
  } catch {
    // The drive gives all its files the same mode.
  }
}

export class DeckWriter {
  readonly #sources = new Map<string, Source>();
  readonly #signal: AbortSignal | undefined;
  #turnAt = performance.now();

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  /** Makes a file at `path`, with the template's mode. It fails if the template is no longer the one that was planned. */
  async write(deck: Deck, path: string): Promise<void> {
    const source = this.#sources.get(deck.template) ?? (await this.#open(deck));
    let file: number | undefined;
    try {
      file = fs.openSync(path, 'w');
      setMode(file, source.scan.mode);
      let [pieces, bytes]: [Buffer[], number] = [[], 0];
      for (const piece of filledPieces(source, deck.values, (from, to) => readFrom(source, from, to))) {
        bytes += piece.length;
        if (pieces.push(piece) < PIECES_AT_ONCE && bytes < PIECE_BYTES) continue;
        writeAll(file, pieces, bytes);
        [pieces, bytes] = [[], 0];
        await this.#giveTurn();
      }
      writeAll(file, pieces, bytes);
    } catch (error) {
      throw fileError(error, (error as NodeJS.ErrnoException).path ?? path, 'use');
    } finally {
      if (file !== undefined) fs.closeSync(file);
    }
    await this.#giveTurn();
  }

  async #open({ template, digest }: Deck): Promise<Source> {
    const scanned = await scanFile(template);
    if (scanned?.scan.digest !== digest) throw changedMeanwhile(template);
    // A column may name a template for each row.
    if (this.#sources.size >= 16) this.#sources.clear();
    const source = { ...scanned, window: Buffer.alloc(0), start: 0 };
    this.#sources.set(template, source);
    return source;
  }

  async #giveTurn(): Promise<void> {
    if (performance.now() - this.#turnAt < TURN_MS) return;
    await nextTurn();
    stopIfCancelled(this.#signal);
    this.#turnAt = performance.now();
  }
}

/** Reads both in pieces. False where either is no file. */
export function haveSameBytes(one: string, other: string): boolean {
  const [first, second] = [one, other].map((path) => fs.lstatSync(path, { throwIfNoEntry: false }));
  if (!first?.isFile() || !second?.isFile() || first.size !== second.size) return false;
  const files: number[] = [];
  try {
    for (const path of [one, other]) files.push(fs.openSync(path, 'r'));
    for (let at = 0; at < first.size; at += PIECE_BYTES) {
      const [a, b] = files.map((file) => {
        const piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, first.size - at));
        return piece.subarray(0, fs.readSync(file, piece, 0, piece.length, at));
      });
      if (!a!.equals(b!)) return false;
    }
    return true;
  } finally {
    for (const file of files) fs.closeSync(file);
  }
}
