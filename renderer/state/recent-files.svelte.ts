import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { recall, remember } from './memory.ts';

const MOST = 8;
const spelling = (path: string): string =>
  computer.platform === 'win32' ? path.toLowerCase().replaceAll('/', '\\') : path;

/** The submit files last opened or saved, newest first. */
class RecentFiles {
  paths: string[] = $state.raw(recall('recentFiles', []));

  add(path: string): void {
    this.#keep([path, ...this.#without(path)].slice(0, MOST));
  }

  remove(path: string): void {
    this.#keep(this.#without(path));
  }

  listInMenu(): void {
    void perch.listRecentFiles(this.paths);
  }

  #without(path: string): string[] {
    return this.paths.filter((other) => spelling(other) !== spelling(path));
  }

  #keep(paths: string[]): void {
    this.paths = paths;
    remember('recentFiles', paths);
    this.listInMenu();
  }
}

export const recentFiles = new RecentFiles();
