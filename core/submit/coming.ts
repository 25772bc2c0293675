import { remembered } from '../remember.ts';
import { folded } from '../text.ts';
import { basename, dirname, join } from './paths.ts';
import type { FileStat, Platform } from './world.ts';

export interface ComingEntry extends FileStat {
  name: string;
  /** Of a file: what it is filled from. */
  template?: string;
}

/** The folders and filled decks that Perch is going to make. Checks and plans take them to be there. */
export class Coming {
  readonly #entries = new Map<string, ComingEntry>();
  readonly #contents = new Map<string, ComingEntry[]>();

  at(path: string): ComingEntry | undefined {
    return this.#entries.size ? this.#entries.get(folded(path)) : undefined;
  }

  /** A folder's entries, given those on the disk. Whatever has a deck's name there gives way to it. */
  within<Entry>(
    folder: string,
    found: Entry[] | null | undefined,
    nameOf: (entry: Entry) => string,
    entryOf: (coming: ComingEntry) => Entry,
  ): Entry[] | null | undefined {
    if (found === undefined || !this.at(folder)) return found;
    const coming = this.#contents.get(folded(folder)) ?? [];
    const names = new Set(coming.map(({ name }) => folded(name)));
    return [...(found ?? []).filter((entry) => !names.has(folded(nameOf(entry)))), ...coming.map(entryOf)];
  }

  addFolder(path: string, platform: Platform): void {
    remembered(this.#entries, folded(path), () => ({ kind: 'folder', bytes: 0, path, name: basename(path, platform) }));
  }

  /** With the subfolders on the way to it. */
  addFile(
    folder: string,
    name: string,
    file: Pick<ComingEntry, 'bytes' | 'mode' | 'template'>,
    platform: Platform,
  ): void {
    const parts = name.split('/');
    let path = folder;
    for (const [depth, part] of parts.entries()) {
      path = join(path, part, platform);
      if (this.at(path)) continue;
      const own =
        depth === parts.length - 1 ? { ...file, kind: 'file' as const } : { kind: 'folder' as const, bytes: 0 };
      const entry = { ...own, path, name: part };
      this.#entries.set(folded(path), entry);
      remembered(this.#contents, folded(dirname(path, platform)), () => []).push(entry);
    }
  }
}
