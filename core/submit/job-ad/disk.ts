import type { FileStat, World } from '../world.ts';
import type { AdBuilder } from './ad-builder.ts';
import { dependsOnMachine, isOnAccessPoint, type JobFile } from './job-files.ts';

/** Past this many folders inside one input, the rest count as empty. */
const FOLDERS_MEASURED = 500;

/** False for a name that only the access point or the machine can find. */
export function isOnThisComputer(world: World, written: string): boolean {
  return !isOnAccessPoint(world, written) && !written.includes('#pArAlLeLnOdE#') && !dependsOnMachine(written);
}

/** Null where it is absent. Undefined until it is looked for, and where it can't be on the user's computer. */
export function lookFor({ world, lookup }: AdBuilder, { written, path }: JobFile): FileStat | null | undefined {
  return world.fileChecks && path !== undefined && isOnThisComputer(world, written) ? lookup.stat(path) : undefined;
}

/** Rounded up, with all that a folder holds. What can't be seen is empty. */
export function kilobytesOf({ lookup }: AdBuilder, found: FileStat | null | undefined): number {
  if (found?.kind !== 'folder') return Math.ceil((found?.bytes ?? 0) / 1024);
  let bytes = 0;
  const folders = [found.path];
  for (const folder of folders) {
    for (const entry of lookup.listing(folder) ?? []) {
      if (entry.kind === 'file') bytes += entry.bytes;
      else if (folders.length < FOLDERS_MEASURED) folders.push(entry.path);
    }
  }
  return Math.ceil(bytes / 1024);
}
