// A snapshot keeps each attribute as a column, and a slot is a view of one row.
import { literalExpr, referenceExpr, type Expr } from '../../classad/ast.ts';
import { ClassAd, type Ad } from '../../classad/classad.ts';
import { flagOf, textOf } from '../../classad/evaluation/attributes.ts';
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

/** One row of a snapshot, seen as a ClassAd. */
export class Slot implements Ad {
  /** Its place in `snapshot.slots` and its bit in a Bitset; -1 for a dynamic slot. */
  index = -1;
  /** Its machine's place in `snapshot.machines`; -1 for a dynamic slot whose machine is not listed. */
  machine = -1;
  /** Its place in the text that was read, and so in the columns. */
  readonly row: number;
  readonly #columns: ReadonlyMap<string, Column>;

  constructor(columns: ReadonlyMap<string, Column>, row: number) {
    this.#columns = columns;
    this.row = row;
  }

  get name(): string {
    return textOf(this, 'name') ?? textOf(this, 'machine') ?? `slot ${this.row + 1}`;
  }

  get(name: string): Expr | undefined {
    return this.#columns.get(name)?.expression(this.row);
  }

  names(): string[] {
    return [...this.#columns.values()].filter((column) => column.has(this.row)).map(({ name }) => name);
  }
}

/** AvailableGPUs lists only the idle cards; AssignedGPUs names them all. */
function allGpus(slot: Ad): Expr | undefined {
  const names = (textOf(slot, 'assignedgpus')?.match(/[^\s,]+/g) ?? []).map((id) => `GPUs_${id.replace(/\W/g, '_')}`);
  if (!names.length || !names.every((name) => slot.get(name.toLowerCase()))) return undefined;
  return { kind: 'list', from: 0, to: 0, items: names.map((name) => referenceExpr(name)) };
}

const openStates = new Set([undefined, 'Unclaimed', 'Owner', 'Backfill']);

/** Whether the slot is in a state to start a job. An offline ad stands for a machine that is asleep. */
export function isOpen(slot: Ad): boolean {
  return openStates.has(textOf(slot, 'state')) && !flagOf(slot, 'offline');
}

const released = new ClassAd({ State: '"Unclaimed"', Activity: '"Idle"' });
const usualRequirements = new ClassAd({ Requirements: 'START && (WithinResourceLimits ?: true)' });

/** Whether `whenEmpty` can give the attribute another value. */
export function changesWhenEmpty(key: string, columns: ReadonlyMap<string, Column>): boolean {
  return key === 'availablegpus' || key === 'requirements' || released.has(key) || columns.has(`totalslot${key}`);
}

class EmptySlot implements Ad {
  readonly #slot: Ad;
  readonly #isPartitionable: boolean;
  readonly #isTaken: boolean;

  constructor(slot: Ad, isPartitionable: boolean, isTaken: boolean) {
    this.#slot = slot;
    this.#isPartitionable = isPartitionable;
    this.#isTaken = isTaken;
  }

  get(name: string): Expr | undefined {
    const slot = this.#slot;
    if (this.#isTaken && released.has(name)) return released.get(name);
    // While a slot drains, or changes hands, it advertises `false` in place of its policy.
    if (this.#isTaken && name === 'requirements' && slot.get(name)?.kind === 'literal' && slot.get('start')) {
      return usualRequirements.get(name);
    }
    if (!this.#isPartitionable) return slot.get(name);
    return (name === 'availablegpus' ? allGpus(slot) : slot.get(totalName(name))) ?? slot.get(name);
  }

  names(): Iterable<string> {
    return this.#slot.names();
  }
}

let lastTotal = { of: '', name: 'totalslot' };

/** One name is asked of slot after slot, and joining and hashing it anew would be most of the work. */
function totalName(of: string): string {
  if (lastTotal.of !== of) lastTotal = { of, name: `totalslot${of}` };
  return lastTotal.name;
}

/** The slot as it would be with no job on it. A partitionable one advertises only what remains. */
export function whenEmpty(slot: Ad): Ad {
  const isPartitionable = flagOf(slot, 'partitionableslot') || textOf(slot, 'slottype') === 'Partitionable';
  const isTaken = !openStates.has(textOf(slot, 'state'));
  return isPartitionable || isTaken ? new EmptySlot(slot, isPartitionable, isTaken) : slot;
}
