import type { RemoteEntry } from './transport.ts';

interface Described {
  size: number;
  mode: number;
  isFile(): boolean;
  isDirectory(): boolean;
  isSymbolicLink(): boolean;
}

/** From Node's `Stats` or ssh2's. */
export function entryOf(name: string, stats: Described, modifiedMs: number): RemoteEntry {
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'other';
  return { name, kind, bytes: stats.size, modifiedMs, mode: stats.mode & 0o777 };
}
