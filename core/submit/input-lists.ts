// The jobs of a sweep may each list thousands of shared inputs. This reads them once, not once for each job.
import { remembered } from '../remember.ts';
import { isAbsolute, resolve } from './paths.ts';
import type { Platform } from './world.ts';

/** Neighbours in a list that lead up from the job's folder in the same way. */
interface Run<Made> {
  text: string;
  names: string[];
  climbs: string;
  /** By the folder that they lead up to. */
  made: Map<string, Made>;
}

/** A name with `$$(` may mean another file for each job. */
const climbsOf = (name: string): string | undefined =>
  name.includes('$$(') ? undefined : isAbsolute(name) ? '/' : /^(?:\.\.[\\/])*/.exec(name)![0];

export class InputLists<Made> {
  readonly #seen = new Set<string>();
  /** By their first entry. */
  readonly #runs = new Map<string, Run<Made>>();
  readonly #platform: Platform;

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** Cuts a comma-separated list into runs. `make` is not asked again for a run that names the same files as before. */
  read(list: string, folder: string, make: (names: string[]) => Made): Made[] {
    const made: Made[] = [];
    for (let at = 0; at < list.length;) {
      const first = entryAt(list, at);
      const known = this.#runs.get(first);
      const fits =
        known && list.slice(at, at + known.text.length) === known.text && (list[at + known.text.length] ?? ',') === ',';
      const run = fits ? known : this.#learn(list, at, first);
      const start = run.climbs && resolve(folder, run.climbs, this.#platform);
      made.push(remembered(run.made, start || folder, () => make(run.names)));
      at += run.text.length + 1;
    }
    return made;
  }

  /** What earlier jobs listed too is kept apart from what is new, so that from the third job on the runs recur. */
  #learn(list: string, from: number, first: string): Run<Made> {
    const [wasSeen, climbs] = [this.#seen.has(first), climbsOf(first.trim())];
    const entries = [first];
    let end = from + first.length;
    while (climbs !== undefined && end < list.length) {
      const entry = entryAt(list, end + 1);
      if (this.#seen.has(entry) !== wasSeen || climbsOf(entry.trim()) !== climbs) break;
      entries.push(entry);
      end += entry.length + 1;
    }
    // Pieces of the list would keep all of its text in memory.
    const copies = JSON.parse(JSON.stringify(entries)) as string[];
    const names = copies.map((entry) => entry.trim()).filter(Boolean);
    const run = { text: copies.join(','), names, climbs: climbs ?? '', made: new Map() };
    for (const entry of copies) this.#seen.add(entry);
    if (climbs !== undefined) this.#runs.set(copies[0]!, run);
    return run;
  }
}

function entryAt(list: string, at: number): string {
  const comma = list.indexOf(',', at);
  return list.slice(at, comma < 0 ? undefined : comma);
}
