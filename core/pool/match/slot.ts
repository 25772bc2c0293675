import { referenceExpr, type Expr } from '../../classad/ast.ts';
import { ClassAd, type Ad } from '../../classad/classad.ts';
import { flagOf, textOf } from '../../classad/evaluation/attributes.ts';
import type { Column } from './column.ts';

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
