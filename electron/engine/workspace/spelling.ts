import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { folded } from '../../../core/text.ts';

/** Finds how paths are spelled on disk, ignoring case as Windows does. Each folder is read once. */
export class Spelling {
  readonly #folders = new Map<string, Promise<{ path: string; names: Map<string, string[]> }>>();

  /** A name stays as written unless exactly one entry of its folder matches it. */
  async of(path: string): Promise<string> {
    const parent = dirname(path);
    if (parent === path) return path;
    if (!this.#folders.has(parent)) this.#folders.set(parent, this.#read(parent));
    const folder = await this.#folders.get(parent)!;
    const name = basename(path);
    const matches = folder.names.get(folded(name));
    return join(folder.path, matches?.length === 1 ? matches[0]! : name);
  }

  async #read(folder: string): Promise<{ path: string; names: Map<string, string[]> }> {
    const path = await this.of(folder);
    return { path, names: Map.groupBy(await readdir(path).catch(() => []), folded) };
  }
}
