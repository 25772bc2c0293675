import { basename, dirname } from 'node:path';
import { matcherOf } from '../../../../core/study/plan/fetch-rules.ts';
import type { PlannedJob } from '../../../../core/study/plan/plan.ts';
import {
  below,
  homeOf,
  inputsSweptUp,
  isNamed,
  keepApart,
  namesOf,
  outermost,
  type Home,
} from '../../../../core/study/plan/results.ts';
import type { LeftReason } from '../../../../core/study/result-files.ts';
import { keyOf, lookAt, type Ledger } from '../../store/ledger.ts';
import type { Left, Result } from '../../store/left-results.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import { isCopyOf, listTree, type RemoteFile } from '../../transport/remote-files.ts';
import { transferAll, type RemoteEntry, type Transport } from '../../transport/transport.ts';
import { platform } from '../../workspace/world.ts';
import type { Context } from '../step/context.ts';
import { setMode } from './aside.ts';
import { leadsOutside, type JobResult } from './courier.ts';
import { isLog, vanishedOf, type Vanished } from './vanished.ts';

/** Names from a Windows machine can be in its code page, and then can't be asked for. This respells them in UTF-8. */
const RESPELL = [
  'for path; do name=${path##*/}',
  'printf %s "$name" | iconv -f utf-8 -t utf-16 >/dev/null 2>&1 && continue',
  'new=$(printf %s "$name" | iconv -f latin1 -t utf-8) && mv -n -T "$path" "${path%/*}/$new"',
  'done',
].join('; ');

async function listReturned(transport: Transport, folder: string): Promise<RemoteFile[]> {
  const files = await listTree(transport, folder);
  if (transport.platform !== 'posix' || !files.some(({ name }) => name.includes('\uFFFD'))) return files;
  await transport.run('find', [folder, '-depth', '-exec', 'sh', '-c', RESPELL, 'sh', '{}', '+']);
  return listTree(transport, folder);
}

interface Returned {
  file: RemoteFile;
  staged: string;
  home: Home;
}

/** All that is in a job's places. */
async function listPlaces({ session: { transport }, record }: Context, job: PlannedJob): Promise<RemoteFile[]> {
  const lists = outermost(job).map(async ({ there }): Promise<RemoteFile[]> => {
    const path = `${record.root}/${there}`;
    // Only a mirror is sure to be a folder, and asking costs a round trip.
    if (below(there, job.mirror ?? '') !== undefined) return listReturned(transport, path);
    const entry = await transport.stat(path);
    return entry?.kind === 'folder' ? listReturned(transport, path) : entry ? [{ ...entry, path }] : [];
  });
  return (await Promise.all(lists)).flat();
}

function withHomes({ record }: Context, job: PlannedJob, files: RemoteFile[]): Returned[] {
  return files.flatMap((file) => {
    const staged = file.path.slice(record.root.length + 1);
    const home = homeOf(job, staged, platform, file.kind === 'folder');
    return home ? { file, staged, home } : [];
  });
}

/** What HTCondor has put in a job's places, less what is never a result. */
export const listMirror = async (context: Context, job: PlannedJob): Promise<Returned[]> =>
  withHomes(context, job, await listPlaces(context, job));

const isStreamOrLog = ({ stdout, stderr }: PlannedJob, staged: string): boolean =>
  isLog(staged) || isNamed(stdout, staged) || isNamed(stderr, staged);

export const modeOf = (transport: Transport, { mode }: RemoteEntry): number | undefined =>
  transport.platform === 'posix' ? mode : undefined;

/** Whether a result is the very input that it lands on. Such a one needs no download, but takes a mode that the job gave it. */
async function isUnchangedInput(transport: Transport, file: RemoteFile, copy: string, to: string): Promise<boolean> {
  const here = lookAt(to);
  if (!here || !(await isCopyOf(transport, file, copy))) return false;
  const mayBeNew = here.isFile() && (here.mode & 0o777) !== file.mode;
  const sent = mayBeNew ? await transport.stat(copy) : undefined;
  if (sent?.kind === 'file' && sent.mode !== file.mode) setMode(to, modeOf(transport, file));
  return true;
}

export interface Sorted {
  wanted: JobResult[];
  left: Left[];
  vanished: Vanished[];
}

export type Sorter = (job: JobRecord) => Promise<Sorted>;

/** Sorts what is in a job's mirror, less the unchanged inputs that land on themselves or only came along. */
export function sorterFor(context: Context, ledger: Ledger): Sorter {
  const { session, record, submissions } = context;
  const rules = submissions.planPart(record.id, 'fetching');
  const isMatched = matcherOf(rules.patterns);
  const uploads = submissions.planPart(record.id, 'uploads').filter(({ isWritable }) => !isWritable);
  const sent = Map.groupBy(uploads, ({ from }) => keyOf(from));
  const undone = new Set(uploads.map(({ standsFor = '' }) => keyOf(standsFor)));
  let readByValues: ReturnType<Context['values']['readsFile']> | undefined;

  function reasonToLeave({ file, staged, home }: Returned, job: PlannedJob, isRead: boolean): LeftReason | undefined {
    if (file.kind !== 'file' && file.kind !== 'folder') return 'link';
    if (leadsOutside(file.kind === 'folder' ? home.to : dirname(home.to), home.within)) return 'outside';
    if (isStreamOrLog(job, staged)) return undefined;
    if (!isRead && ![...namesOf(job, staged), home.name].some(isMatched)) return 'unmatched';
    return file.kind === 'file' && file.bytes > (rules.largestBytes ?? Infinity) ? 'large' : undefined;
  }

  return async (run) => {
    const { proc, plan: job } = run;
    const { attempts } = run.progress;
    const isRead = rules.patterns.length ? await (readByValues ??= context.values.readsFile(record)) : undefined;
    const files = await listPlaces(context, job);
    const vanished = await vanishedOf(context, run, files, ledger.filesOf(record.id, proc));
    const sorted: Sorted = { wanted: [], left: [], vanished };
    const unmatched = new Map<string, JobResult>();
    const placed = withHomes(context, job, files).map((each) => ({
      ...each,
      name: each.staged,
      to: each.home.to,
      isFolder: each.file.kind === 'folder',
    }));
    await transferAll(keepApart(placed, platform), async (returned) => {
      const { file, staged, home, isFolder, to } = returned;
      // condor_submit makes the streams' files, so those of a job that never ran exist, empty.
      if (!attempts && !file.bytes && !isLog(staged)) return;
      // Where "Send files and release" has sent it again, the last is the latest.
      const copies = (sent.get(keyOf(to)) ?? []).map((upload) => `${record.root}/${upload.to}`);
      for (const copy of copies) if (await isUnchangedInput(session.transport, file, copy, to)) return;
      // Where it was sent from, what is here now is gone, or is an earlier run's.
      for (const input of copies.length || undone.has(keyOf(to)) ? [] : inputsSweptUp(job, staged)) {
        const copy = `${record.root}/${input}`;
        if (await (isFolder ? session.transport.stat(copy) : isCopyOf(session.transport, file, copy))) return;
      }
      const result: Result = {
        kind: isFolder ? 'folder' : 'file',
        origin: file.path,
        version: `${isLog(staged) ? 0 : attempts} ${file.bytes}`,
        modifiedMs: file.modifiedMs,
        bytes: file.kind === 'file' ? file.bytes : 0,
        mode: modeOf(session.transport, file),
        to,
        sent: copies.at(-1),
        isShared: home.isShared,
        within: home.name ? home.within : undefined,
      };
      const reason = reasonToLeave(
        { file, staged, home: { ...home, to } },
        job,
        isRead?.(proc, job, { origin: staged, home: to }) ?? false,
      );
      if (!reason) sorted.wanted.push({ ...result, proc });
      else if (!isFolder) sorted.left.push({ name: home.name || basename(to), reason, result });
      else if (reason === 'unmatched') unmatched.set(to, { ...result, proc });
    });
    // A folder that fits no pattern still gives its mode to the one that holds a wanted file.
    for (const { to } of sorted.wanted) {
      const folder = unmatched.get(dirname(to));
      if (folder && unmatched.delete(folder.to)) sorted.wanted.push(folder);
    }
    return sorted;
  };
}
