// Where the files of every job lie. `jobFiles` says far more about one job, and is too slow to ask of 100,000.
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { isUrl, relative, resolve } from '../../submit/paths.ts';
import type { World } from '../../submit/world.ts';
import type { Subject } from '../rule.ts';
import { overrulers } from './commands.ts';

/** Later jobs are counted, and their files are left unchecked. */
export const MOST_JOBS = 1_000_000;

const needsResolving = /[\\:]|^\/|\/\/|(?:^|\/)\.\.?(?:\/|$)|\/$/;

/** One spelling for one file: with forward slashes, from the submit file's folder unless it is on another drive. */
export function placeOf({ folder, platform }: World, start: string, written: string): string {
  if (!needsResolving.test(written)) return start ? `${start}/${written}` : written;
  if (isUrl(written)) return written;
  const path = relative(folder, resolve(resolve(folder, start, platform), written, platform), platform);
  return platform === 'win32' ? path.replaceAll('\\', '/') : path;
}

export const pathOf = ({ folder, platform }: World, place: string): string => resolve(folder, place, platform);

export const nameOf = (path: string): string => path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);

/** The analysis runs again once the disk has answered, so a long sweep is read through only on the last run. */
export const awaitsDisk = ({ jobs, disk }: Subject): boolean =>
  disk.needs.length > 0 || jobs.some(({ jobAd }) => jobAd.needs.length > 0);

/** Whether any two jobs can differ in their folder, or in the files that one of these commands names. */
export function differIn({ expansion, first }: Subject, commands: readonly string[]): boolean {
  const attributes = commands.flatMap((command) => overrulers.get(command) ?? []);
  const differs = (name: string): boolean =>
    expansion.varies(name) || Boolean(first?.job.value(name)?.includes('$$(['));
  return ['initialdir', ...commands, ...attributes].some(differs);
}

/** Visits every job, with the place of its initialdir. Where they are all alike in `commands`, two stand for all. */
export function visitJobs(
  subject: Subject,
  commands: readonly string[],
  visit: (job: ExpandedJob, start: string) => void,
): void {
  const { expansion, world, jobs } = subject;
  const count = Math.min(expansion.known, differIn(subject, commands) ? MOST_JOBS : 2);
  for (let index = 0; index < count; index++) {
    if (index === jobs.length && awaitsDisk(subject)) return;
    const job = expansion.job(index);
    const initialDir = job.value('initialdir');
    visit(job, initialDir ? placeOf(world, '', initialDir) : '');
  }
}
