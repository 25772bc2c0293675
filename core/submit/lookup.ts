import type { Failure } from '../errors.ts';
import type { FileStat, Need, World } from './world.ts';

/** Reads the world's facts. Undefined means that nobody has looked yet, and is recorded as a need; null, absent. */
export class Lookup {
  readonly needs: Need[] = [];
  readonly #world: World;
  readonly #asked = new Set<string>();

  constructor(world: World) {
    this.#world = world;
  }

  stat(path: string): FileStat | null | undefined {
    return this.#find(this.#world.facts.stat, { kind: 'stat', name: path });
  }

  /** The files and folders in a folder. */
  listing(path: string): (FileStat & { name: string })[] | null | undefined {
    const entries = this.wholeListing(path);
    return entries?.some(({ fault }) => fault) ? entries.filter(({ fault }) => !fault) : entries;
  }

  /** With the entries that have a fault. */
  wholeListing(path: string): (FileStat & { name: string })[] | null | undefined {
    return this.#find(this.#world.facts.listing, { kind: 'listing', name: path });
  }

  text(path: string): string | null | undefined {
    return this.#find(this.#world.facts.text, { kind: 'text', name: path });
  }

  head(path: string): string | null | undefined {
    return this.#find(this.#world.facts.head, { kind: 'head', name: path });
  }

  names(path: string): string[] | null | undefined {
    return this.#find(this.#world.facts.names, { kind: 'names', name: path });
  }

  env(name: string): string | null | undefined {
    return this.#find(this.#world.facts.env, { kind: 'env', name });
  }

  /** What a command printed. It is not even asked for until the user has agreed to run it. */
  command(command: string): string | null | undefined {
    const { facts, folder, allowCommands } = this.#world;
    if (!allowCommands) return facts.command?.get(command);
    return this.#find(facts.command, { kind: 'command', name: command, folder });
  }

  /** Why the text of a path or a command is null. */
  problem(name: string): Failure | undefined {
    return this.#world.facts.problems?.get(name);
  }

  #find<T>(answers: Map<string, T> | undefined, need: Need): T | undefined {
    const answer = answers?.get(need.name);
    if (answer !== undefined) return answer;
    const key = `${need.kind} ${need.name}`;
    if (!this.#asked.has(key)) this.needs.push(need);
    this.#asked.add(key);
    return undefined;
  }
}
