import { oncePer } from '../../remember.ts';
import { dependsOnMachine, isNullDevice } from '../../submit/job-ad/job-files.ts';
import { makesResultFolders } from '../../submit/job-ad/values.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { isAbsolute } from '../../submit/paths.ts';
import { readsAs25 } from '../../submit/world.ts';
import { fileValue, travels } from '../job/commands.ts';
import { MOST_JOBS, placeOf, visitJobs } from '../job/places.ts';
import type { Subject } from '../rule.ts';
import { Fingerprints } from './fingerprints.ts';
import { isStream, isDirect, mayBeFolder, returners, returnsOf, type Return } from './returns.ts';

export type Writer = Return['command'];

export interface Write {
  index: number;
  /** The command that has the last word on where it goes. */
  command: Writer;
}

export interface Clash {
  place: string;
  /** It may be a folder, into which both would merge. */
  isUnsure: boolean;
  earlier: Write;
  later: Write;
}

export interface Written {
  writerOf(place: string): Write | undefined;
  /** The first for each command. */
  clashes: Map<Writer, Clash>;
  /** The folders written into that HTCondor would not make, each with its first writer. */
  folders: Map<string, Write>;
}

export interface JobReturn extends Return {
  job: ExpandedJob;
  /** The place of the job's initialdir. */
  start: string;
}

/** What the jobs that are worked out whole bring back. */
export const checkedReturns = oncePer((subject: Subject): JobReturn[] =>
  subject.jobs.flatMap((checked) => {
    const { job } = checked;
    const start = job.value('initialdir') ? placeOf(subject.world, '', job.value('initialdir')!) : '';
    return returnsOf(job, travels(subject, checked)).map((each) => ({ ...each, job, start }));
  }),
);

function ignoresCase({ world }: Subject): boolean {
  return world.platform !== 'linux' || world.submitter.opSys === 'WINDOWS';
}

/** Every file that any job brings back under a name known in advance. */
export const writtenBy = oncePer((subject: Subject): Written => {
  const { world, first } = subject;
  const foldsCase = ignoresCase(subject);
  const keyOf = (place: string): string => (foldsCase ? place.toLowerCase() : place);
  // A write is kept as one number, which spares a sweep an object for each of its files.
  const places = new Fingerprints(2 * Math.min(subject.expansion.known, MOST_JOBS));
  const unpack = (code: number): Write => ({ index: code >> 2, command: returners[code & 3]! });
  const clashes = new Map<Writer, Clash>();
  const folders = new Map<string, Write>();
  const isTravelling = first !== undefined && travels(subject, first);
  const makesFolders = isTravelling && makesResultFolders(world.submitter);

  function add(job: ExpandedJob, start: string, result: Return): void {
    const { index } = job;
    const { to, name, by } = result;
    if (!to || isNullDevice(to)) return;
    const place = placeOf(world, start, to);
    const command = by.length ? 'transfer_output_remaps' : result.command;
    if (!makesFolders || isAbsolute(to) || (isStream(result) && isDirect(job, result.command))) {
      const folder = place.slice(0, Math.max(0, place.lastIndexOf('/')));
      if (folder && folder !== start && !folders.has(folder)) folders.set(folder, { index, command });
    }
    // Jobs on machines of one kind still meet.
    if (dependsOnMachine(to) && dependsOnMachine(to.replace(/\$\$\((?:OpSys|Arch)\)/gi, ''))) return;
    const code = places.claim(keyOf(place), index * 4 + returners.indexOf(command));
    if (code === undefined) return;
    // A listed stream has a rule of its own.
    const isListedStream = !isStream(result) && ['output', 'error'].some((each) => fileValue(job, each) === name);
    if (isListedStream) return;
    const isUnsure = result.command === 'transfer_output_files' && mayBeFolder(name);
    const known = clashes.get(command);
    if (!known || (known.isUnsure && !isUnsure))
      clashes.set(command, { place, isUnsure, earlier: unpack(code), later: { index, command } });
  }

  // HTCondor 23 brings the streams home even from a job that has a destination.
  const sendsStreamsOn = readsAs25(world);
  visitJobs(subject, [...returners, 'output_destination', 'preserve_relative_paths'], (job, start) => {
    const destination = job.value('output_destination');
    for (const result of returnsOf(job, isTravelling))
      add(job, destination && (sendsStreamsOn || !isStream(result)) ? destination : start, result);
  });

  function writerOf(place: string): Write | undefined {
    const code = places.get(keyOf(place));
    return code === undefined ? undefined : unpack(code);
  }
  return { writerOf, clashes, folders };
});
