import { literalExpr, type Expr } from '../../classad/ast.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { ERROR } from '../../classad/value.ts';

const plainInteger = /^(?:0|[1-9]\d{0,17})$/;
const plainString = /^"[ !#-[\]-~]*"$/;

/** Nearly all the values that differ from slot to slot are whole numbers and names, which need no parser. */
function parse(text: string): Expr {
  if (plainInteger.test(text)) return literalExpr(BigInt(text));
  if (plainString.test(text)) return literalExpr(text.slice(1, -1));
  return tryParseExpression(text) ?? literalExpr(ERROR);
}

/** Stretches of rows with one text. Each ends where the next starts. Code 0 is for rows that lack the attribute. */
interface Runs<Numbers> {
  starts: Numbers;
  codes: Numbers;
}

/** One attribute over all slots. Each distinct text is kept once, and parsed when it is first needed. */
export class Column {
  /** As the pool first spelt it. */
  readonly name: string;
  /** How many rows have the attribute. */
  readonly filled: number;
  /** The distinct texts end to end, which costs far less than a string for each. */
  readonly #texts: string;
  readonly #textEnds: Uint32Array;
  readonly #runs: Runs<Uint32Array>;
  #expressions: (Expr | undefined)[] | undefined;
  #lastRun = 0;

  constructor(name: string, filled: number, texts: string[], { starts, codes }: Runs<number[]>) {
    this.name = name;
    this.filled = filled;
    this.#texts = texts.join('');
    this.#textEnds = new Uint32Array(texts.length);
    for (let code = 1; code < texts.length; code++)
      this.#textEnds[code] = this.#textEnds[code - 1]! + texts[code]!.length;
    this.#runs = { starts: new Uint32Array(starts), codes: new Uint32Array(codes) };
  }

  has(row: number): boolean {
    return this.#codeAt(row) > 0;
  }

  /** Rows with the same text get the same object. */
  expression(row: number): Expr | undefined {
    const code = this.#codeAt(row);
    if (!code) return undefined;
    this.#expressions ??= new Array(this.#textEnds.length);
    return (this.#expressions[code] ??= parse(this.#texts.slice(this.#textEnds[code - 1], this.#textEnds[code])));
  }

  #codeAt(row: number): number {
    const { starts, codes } = this.#runs;
    let low = 0;
    let high = starts.length - 1;
    // Rows are mostly read in order, so the search starts beside the last answer.
    const last = this.#lastRun;
    if (starts[last]! <= row) low = last;
    if (last + 2 <= high && starts[last + 2]! > row) high = last + 1;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (starts[middle]! <= row) low = middle;
      else high = middle - 1;
    }
    this.#lastRun = low;
    return codes[low]!;
  }
}

/** A slice of a chunk keeps the whole chunk alive. Slicing a joined text makes the engine copy it first. */
export const detached = (text: string): string => ` ${text}`.slice(1);

/** Takes one attribute's texts, row after row. */
export class ColumnBuilder {
  readonly #name: string;
  readonly #texts = [''];
  readonly #codeOfText = new Map<string, number>();
  readonly #runs: Runs<number[]> = { starts: [0], codes: [0] };
  #code = 0;
  /** The reader passes the very same string for a line that repeats, which makes comparing it free. */
  #lastText = '';
  #nextRow = 0;
  #filled = 0;

  constructor(name: string) {
    this.#name = name;
  }

  set(row: number, text: string): void {
    if (row > this.#nextRow) this.#startRun(this.#nextRow, 0);
    this.#nextRow = row + 1;
    this.#filled++;
    const repeats = this.#code && text === this.#lastText;
    this.#lastText = text;
    if (repeats) return;
    let code = this.#codeOfText.get(text);
    if (code === undefined) {
      const own = detached(text);
      this.#codeOfText.set(own, (code = this.#texts.push(own) - 1));
    }
    this.#startRun(row, code);
  }

  finish(): Column {
    this.#startRun(this.#nextRow, 0);
    return new Column(this.#name, this.#filled, this.#texts, this.#runs);
  }

  #startRun(row: number, code: number): void {
    this.#runs.starts.push(row);
    this.#runs.codes.push((this.#code = code));
  }
}
