import { isNullDevice } from '../../submit/job-files.ts';
import { isUrl } from '../../submit/paths.ts';
import { isOnThisComputer } from '../../submit/job-ad/disk.ts';
import { fileValue, isFalse, listed } from '../job/commands.ts';
import { oncePerSubject, placeOf, visitJobs } from '../job/places.ts';

export type Reader = 'initialdir' | 'executable' | 'input' | 'transfer_input_files' | 'log';

export interface Use {
  /** The first job to use it. */
  index: number;
  /** The place of that job's initialdir, where the name starts from there. */
  start: string;
}

const LISTS_KEPT = 1000;

/** For each command, every place on this computer that any job names in it. */
export const usedBy = oncePerSubject((subject) => {
  const { world } = subject;

  function placesIn(command: Reader): Map<string, Use> {
    const places = new Map<string, Use>();
    const startsBesideFile = command === 'executable' || command === 'initialdir';
    const switchedBy = `transfer_${command}`;
    const canBeOff = command === 'executable' || command === 'input';
    /** Values already taken apart, each with the folder that it started from. */
    const seen = new Map<string, string>();
    visitJobs(subject, [command], (job, initialDir) => {
      const start = startsBesideFile ? '' : initialDir;
      const value = fileValue(job, command);
      if (!value || seen.get(value) === start || (canBeOff && isFalse(job, switchedBy))) return;
      if (seen.size < LISTS_KEPT) seen.set(value, start);
      for (const name of command === 'transfer_input_files' ? listed(value) : [value]) {
        if (isUrl(name) || isNullDevice(name) || !isOnThisComputer(world, name)) continue;
        const place = placeOf(world, start, name);
        if (!places.has(place)) places.set(place, { index: job.index, start });
      }
    });
    return places;
  }

  const known: Partial<Record<Reader, Map<string, Use>>> = {};
  return (command: Reader): Map<string, Use> => (known[command] ??= placesIn(command));
});
