// Notices results that HTCondor delivered to a job's mirror, and that were gone before Perch could fetch them.
import { join, posix, sep } from 'node:path';
import type { PlannedJob } from '../../../../core/study/plan/plan.ts';
import { below, homeOf, isNamed, outermost, stagedFor } from '../../../../core/study/plan/results.ts';
import type { Delivered } from '../../store/ledger.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import type { RemoteFile } from '../../transport/remote-files.ts';
import { platform } from '../../workspace/world.ts';
import type { Context } from '../step/context.ts';
import { SUBMIT_FILE } from '../step/root.ts';

/** `home` ends in a separator where it is not known which files they were. */
export type Vanished = Pick<Delivered, 'origin' | 'home'>;

/** A command line has room for this many paths. */
const FILES_COMPARED = 100;

export const isLog = (staged: string): boolean => staged.startsWith('logs/');

/** For each file that the job must have returned, the places where it may be. */
function expectedOf({ plan, progress }: JobRecord): string[][] {
  // A job that fails may return its streams alone, or with ON_SUCCESS nothing at all.
  if (progress.state === 'failed' && !progress.failedBecause && !progress.returnedBytes) return [];
  const listed = progress.state === 'succeeded' || progress.failedBecause ? (plan.listed ?? []) : [];
  const named = listed.filter((name) => !/(?:^\.|\/)$/.test(name));
  // Its folders are dropped from its name, unless preserve_relative_paths is set.
  const places = named.map((name) => [posix.basename(name), name].map((each) => stagedFor(plan, each)));
  return [[plan.stdout], [plan.stderr], ...places].filter((each): each is string[] => !each.includes(undefined));
}

/** Whether something was taken out of one of the job's folders after HTCondor had put its last file there. */
async function wasTouched(context: Context, plan: PlannedJob, endedAt: number, there: RemoteFile[]): Promise<boolean> {
  const { transport } = context.session;
  const places = outermost(plan).flatMap((place) =>
    isLog(place.there) ? [] : `${context.record.root}/${place.there}`,
  );
  const entries = [...there, ...(await Promise.all(places.map((place) => transport.stat(place))))];
  if (entries.some((entry) => !entry || (entry.kind === 'folder' && entry.modifiedMs >= endedAt + 1000))) return true;
  // The event log and SFTP count in seconds, but find does not.
  if (transport.platform !== 'posix') return false;
  const newest = there.filter(({ kind }) => kind === 'file').sort((a, b) => b.modifiedMs - a.modifiedMs);
  // The submit file was written after the folders were made, which tells one that never held anything.
  const models = [`${context.record.root}/${SUBMIT_FILE}`, ...newest.slice(0, FILES_COMPARED).map(({ path }) => path)];
  const tests = models.flatMap((path) => ['-newermc', path]);
  return (await transport.run('find', [...places, '-type', 'd', ...tests])).stdout !== '';
}

/**
 * `listing` is all that is in the job's places, and `known` what the ledger has of it. A file that seems to be missing
 * may only have gone another way than Perch expects, so two signs must agree.
 */
export async function vanishedOf(
  context: Context,
  job: JobRecord,
  listing: RemoteFile[],
  known: Delivered[],
): Promise<Vanished[]> {
  const { session, record } = context;
  const { plan, progress } = job;
  const { state, endedAt, interruption, attempts, returnedBytes = 0 } = progress;
  const stagedOf = ({ path }: RemoteFile): string => path.slice(record.root.length + 1);
  const there = listing.filter((file) => !isLog(stagedOf(file)));
  const sizes = new Map(there.map((file) => [stagedOf(file), file.kind === 'file' ? file.bytes : 0]));
  const waited = known.filter(({ fate, origin }) => fate === 'unsaved' && !isLog(origin) && !sizes.has(origin));
  const hasExited = (state === 'succeeded' || state === 'failed') && !interruption;
  if (!plan.mirror || !hasExited || endedAt === null) return waited;

  const accounted = known.filter(({ version, origin }) => version.startsWith(`${attempts} `) && !isLog(origin));
  for (const { origin, stamp } of accounted) sizes.set(origin, parseInt(stamp));
  const unnamed = { origin: plan.mirror, home: join(plan.folder, sep) };
  const isInMirror = (staged: string): boolean => below(plan.mirror!, staged) !== undefined;
  if (!sizes.keys().some(isInMirror) && !(await session.transport.stat(`${record.root}/${plan.mirror}`)))
    return [...waited, unnamed];

  // A Linux access point keeps the backslashes in a Windows machine's names.
  const names = new Set(sizes.keys().map((name) => name.replaceAll('\\', '/')));
  const isThere = (place: string): boolean =>
    names.has(place) || names.values().some((name) => isNamed(place, name) || below(place, name) !== undefined);
  const missing = expectedOf(job).filter((places) => !places.some(isThere));
  const leavesMirror = plan.remaps?.some(([name]) => stagedFor(plan, name) === undefined);
  const isShort = !leavesMirror && sizes.values().reduce((sum, bytes) => sum + bytes, 0) < returnedBytes;
  if (!missing.length && !isShort) return waited;
  if (plan.values.output_destination ?? context.submissions.commands(record.id).output_destination) return waited;
  if (!(missing.length && isShort) && !(await wasTouched(context, plan, endedAt, there))) return waited;
  const named = missing.flatMap(([origin]) => {
    const home = homeOf(plan, origin!, platform)?.to;
    return home ? { origin: origin!, home } : [];
  });
  return [...waited, ...(missing.length ? named : [unnamed])];
}
