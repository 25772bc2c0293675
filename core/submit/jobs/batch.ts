import { commandTable } from '../command-table.ts';
import { commandKey, spellingsOf } from '../commands.ts';
import type { Command, Queue } from '../document.ts';
import { hasLatePart } from '../late.ts';
import { Expander, type MacroScope } from '../macros/expander.ts';
import { templateOf } from '../macros/template.ts';
import { limits, Refusal } from '../refusal.ts';
import { readsAs25, type Lookup, type World } from '../world.ts';
import type { ExpandedJob, JobNumbers } from './expand.ts';
import type { QueuedRows } from './read-queue.ts';
import type { Reading } from './reading.ts';

/** Where a queue statement's jobs stand among all of the file's. */
export interface Numbering {
  firstIndex: number;
  firstProcess: number;
  cluster: string;
}

/** A name that has been asked for, and its value if that is the same for every job of the batch. */
interface Slot {
  macro: string | undefined;
  isConstant: boolean;
  value?: string;
  /** For a value made of plain text and queue variables alone: the texts, and the variables' columns. */
  parts?: (string | number)[];
}

const isCommand = (macro: string): boolean => commandTable.has(commandKey(macro)) || /^(?:my\.|request_)/.test(macro);

/** The jobs of one queue statement. */
export class Batch {
  readonly queue: Queue;
  readonly queued: QueuedRows;
  readonly numbering: Numbering;
  readonly reading: Reading;
  readonly size: number;
  /** By lower-case name, each queue variable's place in a row. */
  readonly columns: Map<string, number>;
  readonly #moment: number;
  readonly #ignored: string[];
  #slots: Map<string, Slot> | undefined;
  #assigned: Map<string, string | null> | undefined;

  constructor(queue: Queue, queued: QueuedRows, numbering: Numbering, reading: Reading) {
    this.queue = queue;
    this.queued = queued;
    this.numbering = numbering;
    this.reading = reading;
    this.size = queued.rows.length * queued.repeats;
    this.columns = new Map(queued.variables.map((name, column) => [name.toLowerCase(), column]));
    this.#moment = reading.table.moment;
    this.#ignored = !readsAs25(reading.world) ? ['process', 'cluster'] : queued.variables.length ? [] : ['item'];
  }

  /** What the file assigns to a macro, less the few that condor_submit overwrites. */
  assigned(macro: string): string | null {
    let value = (this.#assigned ??= new Map()).get(macro);
    if (value === undefined) {
      value = this.#ignored.includes(macro) ? null : (this.reading.table.get(macro, this.#moment)?.value ?? null);
      this.#assigned.set(macro, value);
    }
    return value;
  }

  names(): string[] {
    const assigned = this.reading.table
      .all(this.#moment)
      .filter(({ name, source }) => source && !this.columns.has(name.toLowerCase()));
    return [...assigned.map(({ name }) => name), ...this.queued.variables];
  }

  slot(name: string): Slot {
    let slot = (this.#slots ??= new Map()).get(name);
    if (!slot) {
      const macro = spellingsOf(name).find((each) => this.columns.has(each) || this.assigned(each) !== null);
      this.#slots.set(name, (slot = { macro, isConstant: macro === undefined, parts: this.#operandsOf(macro) }));
    }
    return slot;
  }

  #operandsOf(macro: string | undefined): Slot['parts'] {
    if (macro === undefined) return undefined;
    if (this.columns.has(macro)) return [this.columns.get(macro)!];
    const parts = templateOf(this.assigned(macro)!)?.map((part) => {
      if (typeof part === 'string') return part.includes('$') ? undefined : part;
      return part.call ? undefined : this.columns.get(part.macro);
    });
    const isPlain = parts?.every((part) => part !== undefined) && parts.length <= limits.macroSteps;
    return isPlain && parts.some((part) => typeof part === 'number') ? parts : undefined;
  }

  source(macro: string): Command | undefined {
    const column = this.columns.get(macro);
    if (column === undefined) return this.reading.table.get(macro, this.#moment)?.source;
    const { line, variablesRange: range } = this.queue;
    const name = this.queued.variables[column]!;
    return {
      kind: 'command',
      line,
      range,
      name,
      nameRange: range,
      key: commandKey(name),
      value: '',
      valueRange: range,
    };
  }
}

export class BatchJob implements ExpandedJob, MacroScope {
  readonly index: number;
  readonly process: number;
  readonly item: number;
  readonly #batch: Batch;
  readonly #rowIndex: number;

  constructor(batch: Batch, index: number, numbers?: JobNumbers) {
    const offset = index - batch.numbering.firstIndex;
    this.#batch = batch;
    this.index = index;
    this.process = numbers?.[0] ?? batch.numbering.firstProcess + offset;
    this.#rowIndex = Math.floor(offset / batch.queued.repeats);
    this.item = numbers?.[1] ?? batch.queued.positions[this.#rowIndex]!;
  }

  get world(): World {
    return this.#batch.reading.world;
  }

  get defers(): boolean {
    return hasLatePart(this.#batch.numbering.cluster);
  }

  get lookup(): Lookup {
    return this.#batch.reading.lookup;
  }

  get queue(): Queue {
    return this.#batch.queue;
  }

  get row(): Record<string, string> {
    return Object.fromEntries(this.#batch.queued.variables.map((name) => [name, this.value(name)!]));
  }

  get given(): number | undefined {
    return this.#batch.queued.given?.get(this.#rowIndex);
  }

  names(): string[] {
    return this.#batch.names();
  }

  source(name: string): Command | undefined {
    const { macro } = this.#batch.slot(name);
    return macro === undefined ? undefined : this.#batch.source(macro);
  }

  value(name: string): string | undefined {
    const slot = this.#batch.slot(name);
    if (slot.isConstant) return slot.value;
    const joined = slot.parts && this.#join(slot.parts);
    if (joined !== undefined) return joined;
    const expander = new Expander(this, slot.macro!);
    let value = '';
    try {
      value = expander.expand(this.raw(slot.macro!, expander)!);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // A value past a limit is not worth trying again for each job.
      if (error.code === 'macro-limit') expander.varies = false;
      // condor_submit expands a macro of the user's own only where a command uses it.
      if (isCommand(slot.macro!)) this.#report(error, slot.macro);
    }
    if (!expander.varies) Object.assign(slot, { isConstant: true, value });
    return value;
  }

  varies(name: string): boolean {
    this.value(name);
    return !this.#batch.slot(name).isConstant;
  }

  expand(text: string): string {
    try {
      return new Expander(this, text).expand(text);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#report(error, undefined);
      return '';
    }
  }

  raw(macro: string, expander: Expander): string | undefined {
    const batch = this.#batch;
    const column = batch.columns.get(macro);
    if (column !== undefined) {
      expander.varies = true;
      return batch.queued.rows[this.#rowIndex]![column];
    }
    const assigned = batch.assigned(macro);
    if (assigned !== null) return assigned;
    const counter = this.#counter(macro);
    if (counter !== undefined) {
      expander.varies = true;
      return String(counter);
    }
    if (macro === 'cluster' || macro === 'clusterid') return batch.numbering.cluster;

    if (macro === 'node') return /^parallel$/i.test(batch.assigned('universe') ?? '') ? '#pArAlLeLnOdE#' : '';
    return batch.reading.builtIn.get(macro);
  }

  /** The quick way for a sweep, which leaves any cell that is empty or holds a `$` to the expander. */
  #join(parts: (string | number)[]): string | undefined {
    const row = this.#batch.queued.rows[this.#rowIndex]!;
    let value = '';
    for (const part of parts) {
      const text = typeof part === 'string' ? part : row[part];
      if (!text || (text !== part && text.includes('$')) || value.length + text.length > limits.valueLength)
        return undefined;
      value += text;
    }
    return value;
  }

  #counter(macro: string): number | undefined {
    const { queued, numbering } = this.#batch;
    if (macro === 'process' || macro === 'procid') return this.process;
    if (macro === 'row' || macro === 'itemindex') return this.item;
    return macro === 'step' ? (this.index - numbering.firstIndex) % queued.repeats : undefined;
  }

  #report(error: Refusal, macro: string | undefined): void {
    const batch = this.#batch;
    const place = [error.macro, macro].map((each) => each && batch.source(each)).find(Boolean) || batch.queue;
    const message = this.index ? `In job ${this.index}: ${error.message}` : error.message;
    batch.reading.report.add('error', error.code, message, place);
  }
}
