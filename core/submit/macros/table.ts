import { twoDigits } from '../../classad/numbers.ts';
import type { Command } from '../document.ts';
import type { World } from '../world.ts';

function mix(state: number, value: number): number {
  let mixed = Math.imul(state ^ value, 0x9e3779b1);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/** A number from 0 up to 1 that depends on nothing but its arguments, so jobs can be read in any order. */
export function randomFraction(seed: number, job: number, subject: string, draw: number): number {
  let state = mix(mix(mix(1, seed), job), draw);
  for (let index = 0; index < subject.length; index++) state = mix(state, subject.charCodeAt(index));
  return (state >>> 0) / 2 ** 32;
}

/** The macros that every file has, by lower-case name, as they are before any job is made. */
export function builtInMacros({ submitter, fileName, now }: World): Map<string, string> {
  const date = new Date(now * 1000);

  const settings = ['OPSYSANDVER', 'OPSYSMAJORVER', 'OPSYSVER', 'SPOOL'];
  return new Map([
    ['arch', submitter.arch],
    ['opsys', submitter.opSys],
    ['islinux', submitter.opSys === 'LINUX' ? '1' : '0'],
    ['iswindows', submitter.opSys === 'WINDOWS' ? '1' : '0'],
    ['submit_file', fileName],
    ['submit_time', String(Math.floor(now))],
    ['year', String(date.getFullYear())],
    ['month', twoDigits(date.getMonth() + 1)],
    ['day', twoDigits(date.getDate())],
    ['cluster', '1'],
    ['clusterid', '1'],
    ...['process', 'procid', 'step', 'row', 'itemindex'].map((name) => [name, '0'] as const),
    ['jobid', '$(ClusterId).$(ProcId)'],
    ['request_cpus', '$(RequestCpus)'],
    ['request_memory', '$(RequestMemory)'],
    ['vm_memory', '$(Request_Memory)'],
    ['vm_vcpus', '$(Request_Cpus)'],
    ...settings.map((name) => [name.toLowerCase(), submitter.config[name] ?? ''] as const),
  ]);
}

export interface MacroDefinition {
  /** As written, with `+A` as `MY.A`. */
  name: string;
  value: string;
  /** Absent for a queue variable, which condor_submit leaves behind as `<Queue_item>` once its statement is done. */
  source?: Command;
}

/** Every assignment so far. A queue statement keeps a moment in it rather than a copy, so many of them stay cheap. */
export class MacroTable {
  moment = 0;
  readonly #history = new Map<string, (MacroDefinition & { moment: number })[]>();

  set(definition: MacroDefinition): void {
    const macro = definition.name.toLowerCase();
    if (!this.#history.has(macro)) this.#history.set(macro, []);
    this.#history.get(macro)!.push({ ...definition, moment: ++this.moment });
  }

  get(macro: string, moment: number = this.moment): MacroDefinition | undefined {
    const history = this.#history.get(macro);
    return history?.[lastAtMost(history, moment, (entry) => entry.moment)];
  }

  all(moment: number): MacroDefinition[] {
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
