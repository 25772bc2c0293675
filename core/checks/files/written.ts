import { rememberingLast } from '../../remember.ts';
import type { ExpandedJob } from '../../submit/expand.ts';
import { dependsOnMachine, parseRemaps } from '../../submit/job-files.ts';
import type { Subject } from '../rule.ts';
import { isFalse, isTrue, listed } from '../job/commands.ts';
import { Fingerprints } from './fingerprints.ts';
import { isDiscarded, MOST_JOBS, nameOf, oncePerSubject, placeOf, visitJobs } from '../job/places.ts';

const writers = ['output', 'error', 'transfer_output_files', 'transfer_output_remaps'] as const;
export type Writer = (typeof writers)[number];

export interface Write {
  index: number;
  command: Writer;
}

export interface Clash {
  place: string;
  /** As the job names it. */
  name: string;
  earlier: Write;
  later: Write;
}

export interface Written {
  writerOf(place: string): Write | undefined;
  /** The first for each command. */
  clashes: Map<Writer, Clash>;
  /** The folders written into, each with its first writer. */
  folders: Map<string, Write>;
}

/** Folders merge when they come back, and only its extension shows that a name is no folder. */
export const mayBeFolder = (name: string): boolean => !nameOf(name).includes('.') || /\d\.\d+$/.test(name);

function ignoresCase({ world }: Subject): boolean {
  return world.platform !== 'linux' || world.submitter.opSys === 'WINDOWS';
}

/** Every file that any job brings back under a name known in advance. */
export const writtenBy = oncePerSubject((subject): Written => {
  const foldsCase = ignoresCase(subject);
  const keyOf = (place: string): string => (foldsCase ? place.toLowerCase() : place);
  // A write is kept as one number, which spares a sweep an object for each of its files.
  const places = new Fingerprints(2 * Math.min(subject.expansion.known, MOST_JOBS));
  const unpack = (code: number): Write => ({ index: code >> 2, command: writers[code & 3]! });
  const clashes = new Map<Writer, Clash>();
  const folders = new Map<string, Write>();
  const outputsOf = rememberingLast((value) => [...new Set(listed(value))]);
  const remapsOf = rememberingLast(parseRemaps);
  const lastFolders = writers.map(() => '');

  function add({ index }: ExpandedJob, writer: number, start: string, written: string, name: string): void {
    if (dependsOnMachine(written) || isDiscarded(written)) return;
    const place = placeOf(subject.world, start, written);
    const command = writers[writer]!;
    const code = places.claim(keyOf(place), index * 4 + writer);
    if (code === undefined) {
      const last = lastFolders[writer]!;
      if (!place.includes('/', place[last.length] === '/' && place.startsWith(last) ? last.length + 1 : 0)) return;
      const slash = place.lastIndexOf('/');
      if (slash <= start.length) return;
      const folder = (lastFolders[writer] = place.slice(0, slash));
      if (!folders.has(folder)) folders.set(folder, { index, command });
      return;
    }
    const known = clashes.get(command);
    if (known && (!mayBeFolder(known.name) || mayBeFolder(name))) return;
    // One job may well send both of its streams to one file.
    if (code >> 2 === index && (code & 3) < 2) return;
    clashes.set(command, { place, name, earlier: unpack(code), later: { index, command } });
  }

  visitJobs(subject, [...writers, 'output_destination'], (job, initialDir) => {
    const start = job.value('output_destination') || initialDir;
    const remaps = remapsOf(job.value('transfer_output_remaps') ?? '');
    const isRemapped = (name: string): boolean => remaps.length > 0 && remaps.some((remap) => remap.name === name);
    const [stdout, stderr] = [job.value('output'), job.value('error')];
    if (stdout && !isRemapped(stdout) && !isFalse(job, 'transfer_output')) add(job, 0, start, stdout, stdout);
    if (stderr && !isRemapped(stderr) && !isFalse(job, 'transfer_error')) add(job, 1, start, stderr, stderr);
    const outputs = outputsOf(job.value('transfer_output_files') ?? '');
    for (const name of outputs) {
      const arrives = isTrue(job, 'preserve_relative_paths') ? name : nameOf(name);
      if (/(?:^|[\\/])\.*$|[*?]/.test(name) || name === stdout || name === stderr) continue;
      if (![name, arrives, arrives.split('/')[0]!].some(isRemapped)) add(job, 2, start, arrives, name);
    }
    for (const { name, to } of remaps) {
      const returns = !outputs.length || name === stdout || outputs.some((each) => nameOf(each) === nameOf(name));
      if (returns && to) add(job, 3, start, /[\\/]$/.test(to) ? to + nameOf(name) : to, name);
    }
  });

  function writerOf(place: string): Write | undefined {
    const code = places.get(keyOf(place));
    return code === undefined ? undefined : unpack(code);
  }
  return { writerOf, clashes, folders };
});
