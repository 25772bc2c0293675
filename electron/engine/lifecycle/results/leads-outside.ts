import { lstatSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { isInside } from '../../../../core/submit/paths.ts';
import type { Platform } from '../../../../core/submit/world.ts';

const platform = process.platform as Platform;

/** Whether the part of `path` that the job chose passes through a link that leads out of `folder`. */
export function leadsOutside(path: string, folder: string): boolean {
  for (let part = path; part.length > folder.length; part = dirname(part)) {
    try {
      if (lstatSync(part).isSymbolicLink() && !isInside(realpathSync(folder), realpathSync(part), platform))
        return true;
    } catch {
      // Nothing is there yet, or it can't be written to either.
    }
  }
  return false;
}
