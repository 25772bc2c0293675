import * as v from 'valibot';
import type { Mapping } from '../connection.ts';
import type { Failure } from '../errors.ts';
import type { Coming } from './coming.ts';

export type Platform = 'win32' | 'linux' | 'darwin';

/** What Windows calls "ANSI". `letters` are those of its bytes from 128 on, or empty where a letter takes several. */
const systemCodePage = v.object({ number: v.number(), letters: v.string() });
export type SystemCodePage = v.InferOutput<typeof systemCodePage>;

/** The access point that runs condor_submit. */
export const submitterSchema = v.object({
  opSys: v.string(),
  arch: v.string(),
  owner: v.string(),
  /** It is reached over SSH, so its variables are not the user's computer's. */
  isRemote: v.optional(v.boolean()),
  /** Of one that runs Windows. */
  codePage: v.optional(systemCodePage),
  /** Such as "23.9.6". */
  version: v.string(),
  /** Its settings by upper-case name, such as APPEND_REQUIREMENTS. One that is absent has its stock value. */
  config: v.record(v.string(), v.string()),
  /** The scheduler's job transforms, submit requirements and periodic rules, as configuration text. */
  siteRules: v.optional(v.string()),
  /** Why the scheduler's rules could not be read when it was last asked. `siteRules` are then older ones, or absent. */
  rulesUnread: v.optional(v.string()),
  /** The file that last sets each of those settings, by upper-case name. */
  ruleFiles: v.optional(v.record(v.string(), v.string())),
  /** The pool's settings for concurrency limits, by lower-case name. Absent where its negotiator could not be asked. */
  concurrencyLimits: v.optional(v.record(v.string(), v.number())),
});
export type Submitter = v.InferOutput<typeof submitterSchema>;

/** Something the core had to know about the user's computer. Paths are absolute, in that computer's own form. */
export interface Need {
  kind: 'text' | 'head' | 'deck' | 'stat' | 'listing' | 'names' | 'env' | 'command';
  name: string;
  /** Where a command runs. */
  folder?: string;
}

export interface FileStat {
  kind: 'file' | 'folder';
  bytes: number;
  /** As it is spelled on disk, which may differ in case from the path asked for. */
  path: string;
  /** Why it can't be sent: it is a pipe, say, or a link that leads nowhere or in a circle. */
  fault?: string;
  /** The rest then describes what it leads to. */
  isLink?: boolean;
  /** Its permission bits. On Windows they only tell whether it is read-only. */
  mode?: number;
}

/** What one pass over a file of any size finds. */
export interface DeckScan {
  /** As it is spelled on disk. */
  path: string;
  mode: number;
  bytes: number;
  /** SHA-256, in hex. */
  digest: string;
  /** `other` is whatever has no byte order mark and is not UTF-8. */
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be' | 'other';
  /** It starts with `#!`. */
  isScript: boolean;
  /** Each text that has the form of a macro, with the first line that it is on. */
  macros: { text: string; line: number; count: number }[];
  /** Why it can't be filled. */
  fault?: string;
}

/** The answers so far. Null means that the thing does not exist; an absent key, that nobody has looked. */
export interface Facts {
  text: Map<string, string | null>;
  /** A file's first few kilobytes, a character for each byte. */
  head: Map<string, string | null>;
  deck: Map<string, DeckScan | null>;
  stat: Map<string, FileStat | null>;
  listing: Map<string, (FileStat & { name: string })[] | null>;
  /** What a folder holds, which is far quicker to learn than its listing. */
  names: Map<string, string[] | null>;
  env: Map<string, string | null>;
  /** What each command printed, or null where it failed. */
  command?: Map<string, string | null>;
  /** By path or command, why its text is null. */
  problems?: Map<string, Failure>;
}

/** The size from which a site has no place for an input, unless it is read in place from shared storage. */
export interface InputLimit {
  bytes: number;
  advice?: string;
  mappings: Mapping[];
}

/** The outside world as a value. The core reports each `Need` that it lacked, and is asked again. */
export interface World {
  /** Of the computer that holds the user's files, which over SSH is not the submitter. */
  platform: Platform;
  /** Where relative paths start: the submit file's folder. */
  folder: string;
  fileName: string;
  submitter: Submitter;
  facts: Facts;
  /** When false, programs and inputs are not looked for, and count as empty. */
  fileChecks: boolean;
  /** The user has agreed to run the file's commands, so their output may be asked for. */
  allowCommands?: boolean;
  /** Items to use instead of reading a queue statement's file, folder or command again. */
  lists?: ReadonlyMap<string, string[]>;
  inputLimit?: InputLimit;
  /** Lies over the facts. */
  coming?: Coming;
  /** Seconds since 1970. */
  now: number;
  seed: number;
}

export function noFacts(): Facts {
  return {
    text: new Map(),
    head: new Map(),
    deck: new Map(),
    stat: new Map(),
    listing: new Map(),
    names: new Map(),
    env: new Map(),
  };
}

export function addFacts(known: Facts, found: Facts): Facts {
  return {
    text: new Map([...known.text, ...found.text]),
    head: new Map([...known.head, ...found.head]),
    deck: new Map([...known.deck, ...found.deck]),
    stat: new Map([...known.stat, ...found.stat]),
    listing: new Map([...known.listing, ...found.listing]),
    names: new Map([...known.names, ...found.names]),
    env: new Map([...known.env, ...found.env]),
    command: new Map([...(known.command ?? []), ...(found.command ?? [])]),
    problems: new Map([...(known.problems ?? []), ...(found.problems ?? [])]),
  };
}

const opSysNames: Record<string, string> = { win32: 'WINDOWS', darwin: 'macOS' };
const archNames: Record<string, string> = { x64: 'X86_64', ia32: 'INTEL', arm64: 'aarch64', ppc64: 'ppc64le' };

/** A stock HTCondor 23 on this computer, for when there is no connection to ask. */
export function defaultSubmitter(platform: string, nodeArch: string, user: string): Submitter {
  const arch = platform === 'darwin' && nodeArch === 'arm64' ? nodeArch : (archNames[nodeArch] ?? nodeArch);
  return { opSys: opSysNames[platform] ?? 'LINUX', arch, owner: user, version: '23.9.6', config: {} };
}

/** Negative, zero or positive as the submitter is older than, the same as or newer than a version such as "24.1". */
export function compareVersion({ version }: Pick<Submitter, 'version'>, other: string): number {
  const own = version.split('.').map(Number);
  return other.split('.').reduce((order, part, place) => order || (own[place] ?? 0) - Number(part), 0);
}

/** Whether the submitter reads files as version 25 does. Any older one is read as 23. */
export function readsAs25({ submitter }: World): boolean {
  return parseInt(submitter.version, 10) >= 25;
}

/** Reads the world's facts. Undefined means that nobody has looked yet, and is recorded as a need; null, absent. */
export class Lookup {
  readonly needs: Need[] = [];
  readonly #world: World;
  readonly #asked = new Set<string>();

  constructor(world: World) {
    this.#world = world;
  }

  stat(path: string): FileStat | null | undefined {
    const coming = this.#world.coming?.at(path);
    if (coming?.kind === 'file') return coming;
    const found = this.#find(this.#world.facts.stat, { kind: 'stat', name: path });
    return found === null ? (coming ?? null) : found;
  }

  /** The files and folders in a folder. */
  listing(path: string): (FileStat & { name: string })[] | null | undefined {
    const entries = this.wholeListing(path);
    return entries?.some(({ fault }) => fault) ? entries.filter(({ fault }) => !fault) : entries;
  }

  /** With the entries that have a fault. */
  wholeListing(path: string): (FileStat & { name: string })[] | null | undefined {
    const found = this.#find(this.#world.facts.listing, { kind: 'listing', name: path });
    return (
      this.#world.coming?.within(
        path,
        found,
        ({ name }) => name,
        (entry) => entry,
      ) ?? found
    );
  }

  text(path: string): string | null | undefined {
    return this.#find(this.#world.facts.text, { kind: 'text', name: this.#sourceOf(path) });
  }

  head(path: string): string | null | undefined {
    return this.#find(this.#world.facts.head, { kind: 'head', name: this.#sourceOf(path) });
  }

  deck(path: string): DeckScan | null | undefined {
    return this.#find(this.#world.facts.deck, { kind: 'deck', name: path });
  }

  names(path: string): string[] | null | undefined {
    const found = this.#find(this.#world.facts.names, { kind: 'names', name: path });
    return (
      this.#world.coming?.within(
        path,
        found,
        (name) => name,
        ({ name }) => name,
      ) ?? found
    );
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

  /** A deck that is not filled yet reads as its template. */
  #sourceOf(path: string): string {
    return this.#world.coming?.at(path)?.template ?? path;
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

/** Repeats `work` until it lacks nothing that `find` can supply. No need is asked for twice. */
export async function withFacts<T extends { needs: Need[] }>(
  world: World,
  work: (world: World) => T,
  find: (needs: Need[]) => Promise<Facts>,
): Promise<T> {
  const asked = new Set<string>();
  const isNew = ({ kind, name }: Need): boolean => asked.size < asked.add(`${kind} ${name}`).size;
  let facts = world.facts;
  for (;;) {
    const result = work({ ...world, facts });
    const needs = result.needs.filter(isNew);
    if (!needs.length) return result;
    facts = addFacts(facts, await find(needs));
  }
}
