// Runs a compiled pattern.
import { lowerAscii } from '../bytes.ts';
import { escapeSets, type Anchor, type ByteSet } from './pattern.ts';

export interface Budget {
  spend(steps: number): void;
}

/** Slots hold positions: each group's start and end, then the starts of open groups and of loops' rounds. */
export type Instruction =
  | { kind: 'set'; set: ByteSet }
  | { kind: 'anchor'; anchor: Anchor }
  | { kind: 'fork'; first: number; second: number }
  | { kind: 'jump'; to: number; unlessAt?: number }
  | { kind: 'save'; slot: number; from?: number }
  | { kind: 'back'; shortest: number; longest: number }
  | { kind: 'at'; slot: number }
  | { kind: 'backreference'; group: number; ignoresCase: boolean }
  /** Runs what follows on its own, as far as its `done`, and goes on at `next`. */
  | { kind: 'apart'; next: number; consumes: boolean; negated: boolean }
  | { kind: 'done'; isFinal: boolean };

const wordBytes = escapeSets.get('w')!;

/** Where the match ends, or -1. */
export function run(search: Search, firstStep: number, from: number): number {
  const { subject, slots, trail } = search;
  /** Triples of a step, a position and the trail's length. */
  const untried = [firstStep, from, trail.length];
  const trailBefore = trail.length;
  const undo = (length: number): void => {
    while (trail.length > length) slots[trail.pop()!] = trail.pop()!;
  };
  while (untried.length > 0) {
    undo(untried.pop()!);
    // A position of -1 is a failure.
    for (let at = untried.pop()!, step = untried.pop()!; at >= 0;) {
      search.budget.spend(1);
      const instruction = search.program[step++]!;
      switch (instruction.kind) {
        case 'set':
          at = at < subject.length && instruction.set[subject.charCodeAt(at)] ? at + 1 : -1;
          break;
        case 'anchor':
          if (!holds(instruction.anchor, search, at)) at = -1;
          break;
        case 'fork':
          untried.push(instruction.second, at, trail.length);
          step = instruction.first;
          break;
        case 'jump':
          if (instruction.unlessAt === undefined || slots[instruction.unlessAt] !== at) step = instruction.to;
          break;
        case 'save':
          trail.push(slots[instruction.slot]!, instruction.slot);
          slots[instruction.slot] = instruction.from === undefined ? at : slots[instruction.from]!;
          break;
        case 'back':
          search.budget.spend(instruction.longest - instruction.shortest);
          for (let length = instruction.shortest; length <= instruction.longest; length++) {
            untried.push(step, at - length, trail.length);
          }
          at = -1;
          break;
        case 'at':
          if (at !== slots[instruction.slot]) at = -1;
          break;
        case 'backreference':
          at = afterBackreference(instruction, search, at);
          break;
        case 'apart': {
          const end = run(search, step, at);
          if (end >= 0 === instruction.negated) at = -1;
          else if (instruction.consumes) at = end;
          step = instruction.next;
          break;
        }
        case 'done':
          if (!instruction.isFinal || !search.mustAdvance || at > search.start) return at;
          at = -1;
      }
    }
  }
  undo(trailBefore);
  return -1;
}

interface Search {
  program: readonly Instruction[];
  subject: string;
  budget: Budget;
  start: number;
  mustAdvance: boolean;
  slots: number[];
  /** Pairs of an earlier value and its slot, for going back. */
  trail: number[];
}

function holds(anchor: Anchor, { subject, start }: Search, at: number): boolean {
  const isEnd = at === subject.length;
  if (anchor === 'A') return at === 0;
  if (anchor === 'G') return at === start;
  if (anchor === 'z') return isEnd;
  if (anchor === 'Z') return isEnd || (at === subject.length - 1 && subject[at] === '\n');
  if (anchor === '^') return at === 0 || (!isEnd && subject[at - 1] === '\n');
  if (anchor === '$') return isEnd || subject[at] === '\n';
  const isBoundary = !wordBytes[subject.charCodeAt(at - 1)] !== !wordBytes[subject.charCodeAt(at)];
  return isBoundary === (anchor === 'b');
}

function afterBackreference(
  { group, ignoresCase }: { group: number; ignoresCase: boolean },
  { subject, slots, budget }: Search,
  at: number,
): number {
  if (slots[2 * group]! < 0) return -1;
  const earlier = subject.slice(slots[2 * group], slots[2 * group + 1]);
  const here = subject.slice(at, at + earlier.length);
  budget.spend(earlier.length);
  return (ignoresCase ? lowerAscii(here) === lowerAscii(earlier) : here === earlier) ? at + earlier.length : -1;
}
