import { oncePer } from '../../remember.ts';
import { InputLists } from '../../submit/input-lists.ts';
import { isOnThisComputer } from '../../submit/job-ad/disk.ts';
import { isNullDevice } from '../../submit/job-ad/job-files.ts';
import { unquoted } from '../../submit/job-ad/values.ts';
import { isUrl } from '../../submit/paths.ts';
import { sameName } from '../../text.ts';
import { fileValue, isFalse, listed } from '../job/commands.ts';
import { placeOf, visitJobs } from '../job/places.ts';
import type { Subject } from '../rule.ts';

export type Reader = 'initialdir' | 'executable' | 'input' | 'transfer_input_files' | 'log';

export interface Use {
  /** The first job to use it. */
  index: number;
  /** The place of that job's initialdir, where the name starts from there and Perch does not make it. */
  start: string;
}

const LONG_LIST = 100;

/** For each command, every place on this computer that any job names in it, less what Perch makes. */
export const usedBy = oncePer((subject: Subject) => {
  const { world, decks } = subject;

  function placesIn(command: Reader): Map<string, Use> {
    const places = new Map<string, Use>();
    const startsBesideFile = command === 'executable' || command === 'initialdir';
    const switchedBy = `transfer_${command}`;
    const canBeOff = command === 'executable' || command === 'input';
    const lists = new InputLists<boolean>(world.platform);
    visitJobs(subject, [command], (job, initialDir) => {
      const start = startsBesideFile ? '' : initialDir;
      const value = fileValue(job, command);
      if (!value || (canBeOff && isFalse(job, switchedBy))) return;
      const isExact = job.index < subject.jobs.length;
      const isMade = decks.makesFolder(job, isExact);
      if (isMade && command === 'initialdir') return;
      const copies = isMade ? decks.layoutOf(job, isExact).copies : [];
      const isComing = (place: string): boolean => {
        if (!isMade || !sameName(place.slice(0, initialDir.length), initialDir)) return false;
        const way = `${place.slice(initialDir.length)}/`;
        return way === '/' || copies.some(({ name }) => sameName(`/${name}/`.slice(0, way.length), way));
      };
      const note = (names: string[]): boolean => {
        for (const name of names) {
          if (isUrl(name) || isNullDevice(name) || !isOnThisComputer(world, name)) continue;
          const place = placeOf(world, start, name);
          if (!places.has(place) && !isComing(place))
            places.set(place, { index: job.index, start: isMade ? '' : start });
        }
        return true;
      };
      // A short list is quicker to read again than to remember.
      if (command !== 'transfer_input_files') note([value]);
      else if (value.length < LONG_LIST) note(listed(value));
      else lists.read(unquoted(value), start || '.', note);
    });
    return places;
  }

  const known: Partial<Record<Reader, Map<string, Use>>> = {};
  return (command: Reader): Map<string, Use> => (known[command] ??= placesIn(command));
});
