import type { Command } from '../document.ts';

export interface Definition {
  /** As written, with `+A` as `MY.A`. */
  name: string;
  value: string;
  /** Absent for a queue variable, which condor_submit leaves behind as `<Queue_item>` once its statement is done. */
  source?: Command;
}

/** Every assignment so far. A queue statement keeps a moment in it rather than a copy, so many of them stay cheap. */
export class MacroTable {
  moment = 0;
  readonly #history = new Map<string, (Definition & { moment: number })[]>();

  set(definition: Definition): void {
    const macro = definition.name.toLowerCase();
    if (!this.#history.has(macro)) this.#history.set(macro, []);
    this.#history.get(macro)!.push({ ...definition, moment: ++this.moment });
  }

  get(macro: string, moment: number = this.moment): Definition | undefined {
    const history = this.#history.get(macro);
    return history?.[lastAtMost(history, moment, (entry) => entry.moment)];
  }

  all(moment: number): Definition[] {
    return [...this.#history.keys()].flatMap((macro) => this.get(macro, moment) ?? []);
  }
}

/** The index of the last item whose number is at most `limit`, in a list sorted by that number; else -1. */
export function lastAtMost<T>(items: readonly T[], limit: number, numberOf: (item: T) => number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (numberOf(items[middle]!) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
