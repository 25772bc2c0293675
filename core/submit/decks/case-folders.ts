// The folders that Perch makes must be ones that Windows can make, and tell apart.
import { folded } from '../../text.ts';
import type { ExpandedJob } from '../jobs/expand.ts';
import { isWindowsName, relative, resolve } from '../paths.ts';
import type { Lookup, World } from '../world.ts';

const partsOf = (path: string): string[] => path.replace(/^[a-z]:(?=[\\/])/i, '').split(/[\\/]/);
const isNoName = (part: string): boolean => /^\.{0,2}$/.test(part);

/** Most are, and need no closer look. */
const plain = /^(?:(?!con|prn|aux|nul|com|lpt)[\w-](?:[\w.+-]*[\w+-])?(?:\/(?!$)|$))+$/i;

export class CaseFolders {
  readonly #world: World;
  readonly #disk: Lookup;
  readonly #firsts = new Map<string, ExpandedJob>();

  constructor(world: World, disk: Lookup) {
    this.#world = world;
    this.#disk = disk;
  }

  /** Equal for one folder, however it is spelled. Empty for the submit file's. */
  keyOf(folder: string): string {
    const { folder: home, platform } = this.#world;
    if (plain.test(folder)) return folder.toLowerCase();
    return folded(relative(home, resolve(home, folder, platform), platform).replaceAll('\\', '/'));
  }

  /** The earlier job that has this folder, if any. */
  claim(key: string, job: ExpandedJob): ExpandedJob | undefined {
    const first = this.#firsts.get(key);
    if (!first) this.#firsts.set(key, job);
    return first?.index === job.index ? undefined : first;
  }

  /** Why the name that a row gives its folder won't do. One that the user has made may be called anything. */
  faultOf(job: ExpandedJob, folder: string, hasDecks: boolean): string | undefined {
    if (plain.test(folder) || !job.varies('initialdir')) return undefined;
    const pattern = partsOf(job.source('initialdir')!.value || '$(row)');
    const parts = partsOf(folder);
    const illegal = parts.find((part) => !isNoName(part) && !isWindowsName(part));
    if (illegal) return this.#isThere(folder) ? undefined : `Windows allows no folder called “${illegal}”`;
    // A macro that stands for the whole path, or for its start, may well hold a slash or a `..`.
    const isWhole = pattern.length === 1;
    const own = !isWhole && /^\$\([\w.]+\)$/.test(pattern[0]!) ? parts.slice(1 - pattern.length) : parts;
    const strays = (among: string[]): number => among.filter(isWhole ? (part) => part === '..' : isNoName).length;
    if (strays(own) <= strays(pattern)) return undefined;
    if ((isWhole || !hasDecks) && !isNoName(parts.at(-1)!) && this.#isThere(folder)) return undefined;
    return parts.includes('..') ? `its folder ${folder} climbs out of its place` : `its folder ${folder} lacks a name`;
  }

  /** For two folders with one key. */
  clashOf(folder: string, first: string, hasDecks: boolean): string | undefined {
    const isMeant = this.#pathOf(folder) === this.#pathOf(first);
    if (isMeant || (!hasDecks && this.#isThere(folder) && this.#isThere(first))) return undefined;
    return `its folder ${folder} and ${first} differ only in letter case, so on Windows they are one`;
  }

  #pathOf(folder: string): string {
    return resolve(this.#world.folder, folder, this.#world.platform);
  }

  #isThere(folder: string): boolean {
    return !this.#world.fileChecks || this.#disk.stat(this.#pathOf(folder)) !== null;
  }
}
