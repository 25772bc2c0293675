// A deck of any size and encoding, by lines. Its text has a character for each byte, or pair in UTF-16, so nothing is lost.
import { open, stat } from 'node:fs/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { PerchError } from '../../../core/errors.ts';
import { fileError } from '../workspace/file-errors.ts';
import { oncePerVersion } from '../workspace/file-versions.ts';
import { patiently } from '../workspace/in-use.ts';

const PIECE_BYTES = 2 ** 18;
/** The rest of a longer line is passed over. */
const LONGEST_LINE = 2 ** 20;
const FILES_KEPT = 8;

async function* bytesOf(path: string, start: number, end: number = Infinity): AsyncGenerator<Buffer> {
  const handle = await patiently(() => open(path));
  try {
    for (let at = start; at < end;) {
      const length = Math.min(PIECE_BYTES, end - at);
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, at);
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
      at += bytesRead;
    }
  } finally {
    await handle.close();
  }
}

function lineEndsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Whole lines, from the `line`th, without the last one's end. `start` counts characters from the byte order mark. */
export interface Block {
  line: number;
  start: number;
  text: string;
}

export const linesIn = ({ text }: Block): string[] => text.split('\n').map((line) => line.replace(/\r$/, ''));

const multibyte = /[\xC2-\xDF][\x80-\xBF]|[\xE0-\xEF][\x80-\xBF]{2}|[\xF0-\xF4][\x80-\xBF]{3}/g;

export class DeckFile {
  static readonly #counted = oncePerVersion(FILES_KEPT, (path) => new DeckFile(path).#count());

  readonly path: string;
  total: number = 0;
  #mark: ReturnType<typeof getBOMEncoding> = null;
  /** The line ends before each piece. */
  readonly #ends: number[] = [];

  private constructor(path: string) {
    this.path = path;
  }

  /** Its lines are counted once for as long as it stays as it is. */
  static async at(path: string): Promise<DeckFile> {
    try {
      const stats = await stat(path, { bigint: true });
      if (!stats.isFile()) throw new PerchError('not-a-file', `${path} is not a file, so Perch can’t vary it.`);
      return await DeckFile.#counted(path, stats);
    } catch (error) {
      throw fileError(error, path, 'read');
    }
  }

  get #unit(): number {
    return this.#mark?.startsWith('utf-16') ? 2 : 1;
  }

  get #markBytes(): number {
    return this.#mark === 'utf-8' ? 3 : this.#mark ? 2 : 0;
  }

  async #count(): Promise<DeckFile> {
    for await (const head of bytesOf(this.path, 0, 3)) this.#mark = getBOMEncoding(head);
    let last = '\n';
    for await (const text of this.#pieces(0)) {
      if (this.#ends.length === 0 && text.includes('\0')) {
        const message = `${this.path} is not plain text, or is UTF-16 without a byte order mark. Export it as text.`;
        throw new PerchError('not-text', message);
      }
      this.#ends.push(this.total);
      this.total += lineEndsIn(text);
      last = text.at(-1) ?? last;
    }
    if (last !== '\n') this.total++;
    return this;
  }

  async *#pieces(first: number): AsyncGenerator<string> {
    for await (const bytes of bytesOf(this.path, this.#markBytes + first * PIECE_BYTES)) {
      const whole = bytes.subarray(0, bytes.length - (bytes.length % this.#unit));
      yield (this.#mark === 'utf-16be' ? whole.swap16() : whole).toString(this.#unit === 2 ? 'utf16le' : 'latin1');
    }
  }

  /** UTF-8's letters as themselves, each still as long as its bytes. */
  shown(text: string): string {
    if (this.#unit === 2) return text;
    return text.replace(multibyte, (bytes) => Buffer.from(bytes, 'latin1').toString().padEnd(bytes.length, '\u200B'));
  }

  /** Typed text, as the deck would hold it in Unicode. */
  held(text: string): string {
    return this.#unit === 2 ? text : Buffer.from(text).toString('latin1');
  }

  async *blocks(first: number): AsyncGenerator<Block> {
    const piece = Math.max(
      0,
      this.#ends.findLastIndex((ends) => ends < first - 1),
    );
    let line = (this.#ends[piece] ?? 0) + 1;
    let start = (piece * PIECE_BYTES) / this.#unit;
    let text = '';
    let isGiven = false;
    for await (const more of this.#pieces(piece)) {
      text += more;
      while (text && (line < first || isGiven)) {
        const end = text.indexOf('\n') + 1;
        [start, text] = [start + (end || text.length), end ? text.slice(end) : ''];
        if (end) [line, isGiven] = [line + 1, false];
      }
      const end = text.lastIndexOf('\n');
      if (end >= 0) {
        yield { line, start, text: text.slice(0, end) };
        [line, start, text] = [line + lineEndsIn(text), start + end + 1, text.slice(end + 1)];
      } else if (text.length > LONGEST_LINE) {
        yield { line, start, text };
        isGiven = true;
      }
    }
    if (text && !isGiven) yield { line, start, text };
  }

  async lines(first: number, count: number): Promise<string[]> {
    const lines: string[] = [];
    for await (const block of this.blocks(first)) {
      lines.push(...linesIn(block).slice(0, count - lines.length));
      if (lines.length >= count) break;
    }
    return lines;
  }

  async #blockAt(line: number): Promise<Block> {
    for await (const block of this.blocks(line)) return block;
    return { line, start: 0, text: '' };
  }

  /** All of its bytes, with these lines changed. A line that it lacks is given as empty. */
  async rewritten(
    lines: readonly number[],
    change: (text: string, line: number) => string,
  ): Promise<AsyncIterable<Buffer>> {
    const edits: { from: number; to: number; bytes: Buffer }[] = [];
    for (const line of [...new Set(lines)].sort((a, b) => a - b)) {
      const block = await this.#blockAt(line);
      const [text] = linesIn(block) as [string];
      const bytes = Buffer.from(change(text, line), this.#unit === 2 ? 'utf16le' : 'latin1');
      const from = this.#markBytes + block.start * this.#unit;
      edits.push({
        from,
        to: from + text.length * this.#unit,
        bytes: this.#mark === 'utf-16be' ? bytes.swap16() : bytes,
      });
    }
    const { path } = this;
    return (async function* (): AsyncGenerator<Buffer> {
      let at = 0;
      for (const { from, to, bytes } of edits) {
        yield* bytesOf(path, at, from);
        yield bytes;
        at = to;
      }
      yield* bytesOf(path, at);
    })();
  }
}
