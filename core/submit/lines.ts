import type { Range } from '../text.ts';

const isSpace = (code: number): boolean => code === 32 || (code >= 9 && code <= 13);

/** Trims as C does: a no-break space pasted from Word is data to HTCondor. */
export function trimSpace(text: string): string {
  let from = 0;
  let to = text.length;
  while (from < to && isSpace(text.charCodeAt(from))) from++;
  while (to > from && isSpace(text.charCodeAt(to - 1))) to--;
  return text.slice(from, to);
}

/** The items of a list that commas or white space separate. */
export function splitWords(text: string): string[] {
  return text.split(/[, \t\r\n]+/).filter(Boolean);
}

/** One or more lines of the file, trimmed and joined where they end in a backslash. */
export interface LogicalLine {
  text: string;
  line: number;
  range: Range;
  /** The stretches of the file that make up `text`, in order. */
  pieces: Range[];
}

/** Where part of a logical line's text is in the file. */
export function rangeIn(line: LogicalLine, from: number, to: number): Range {
  const offsetOf = (index: number, isEnd: boolean): number => {
    let left = index;
    for (const piece of line.pieces) {
      const length = piece.to - piece.from;
      if (left < length || (isEnd && left === length)) return piece.from + left;
      left -= length;
    }
    return line.pieces.at(-1)!.to;
  };
  const start = offsetOf(from, false);
  return { from: start, to: Math.max(start, offsetOf(to, true)) };
}

export class LineReader {
  readonly #text: string;
  #position: number;
  #line = 0;

  constructor(text: string) {
    this.#text = text;
    this.#position = text.startsWith('\uFEFF') ? 1 : 0;
  }

  /** Among statements a comment never continues, and one inside a continuation is dropped. Rows know neither rule. */
  next(mode: 'statement' | 'row'): LogicalLine | undefined {
    const text = this.#text;
    if (this.#position >= text.length) return undefined;
    const line = this.#line + 1;
    const pieces: Range[] = [];
    let range: Range | undefined;
    while (this.#position < text.length) {
      const piece = this.#nextPhysical();
      if (!range) range = { ...piece };
      else if (piece.to > piece.from) range.to = piece.to;
      const isComment = mode === 'statement' && piece.to > piece.from && text[piece.from] === '#';
      // HTCondor keeps the last character of a comment inside a continuation, backslash or not.
      if (isComment && pieces.length) piece.from = piece.to - 1;
      if (piece.to > piece.from || !pieces.length) pieces.push(piece);
      const last = pieces.at(-1)!;
      if ((isComment && this.#line === line) || last.to === last.from || text[last.to - 1] !== '\\') break;
      last.to--;
    }
    let joined = '';
    for (const piece of pieces) joined += text.slice(piece.from, piece.to);
    return { text: joined, line, range: range!, pieces };
  }

  #nextPhysical(): Range {
    const text = this.#text;
    const lineEnd = text.indexOf('\n', this.#position);
    let from = this.#position;
    let to = lineEnd < 0 ? text.length : lineEnd;
    this.#position = to + 1;
    this.#line++;
    while (to > from && isSpace(text.charCodeAt(to - 1))) to--;
    while (from < to && isSpace(text.charCodeAt(from))) from++;
    return { from, to };
  }
}
