import { basename, dirname } from 'node:path';
import type { LeftReason } from '../../../../core/api/results.ts';
import { matcherOf, type FetchRules } from '../../../../core/plan/fetch-rules.ts';
import type { PlannedJob } from '../../../../core/plan/plan.ts';
import { below, homeOf, isNamed, keepApart, namesOf, outermost, type Home } from '../../../../core/plan/results.ts';
import type { Platform } from '../../../../core/submit/world.ts';
import type { Left } from '../../store/left-results.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import { transferAll } from '../../transport/transfer-all.ts';
import type { RemoteEntry, Transport } from '../../transport/transport.ts';
import type { Context } from '../step/context.ts';
import type { Result } from './courier.ts';
import { leadsOutside } from './leads-outside.ts';
import { isCopyOf, listTree, type RemoteFile } from '../../transport/remote-files.ts';

const platform = process.platform as Platform;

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

/** What HTCondor has put in a job's places, less what is never a result. */
export async function listMirror({ session: { transport }, record }: Context, job: PlannedJob): Promise<Returned[]> {
  const lists = outermost(job).map(async ({ there }): Promise<RemoteFile[]> => {
    const path = `${record.root}/${there}`;
    // Only a mirror is sure to be a folder, and asking costs a round trip.
    const entry =
      below(there, job.mirror ?? '') === undefined ? await transport.stat(path) : { kind: 'folder' as const };
    if (entry?.kind === 'folder') return listReturned(transport, path);
    return entry ? [{ ...(entry as RemoteEntry), path, names: [] }] : [];
  });
  return (await Promise.all(lists)).flat().flatMap((file) => {
    const staged = file.path.slice(record.root.length + 1);
    const home = homeOf(job, staged, platform, file.kind === 'folder');
    return home ? { file, staged, home } : [];
  });
}

const isStreamOrLog = ({ stdout, stderr }: PlannedJob, staged: string): boolean =>
  staged.startsWith('logs/') || isNamed(stdout, staged) || isNamed(stderr, staged);

export type Sorter = (job: JobRecord) => Promise<{ wanted: Result[]; left: Left[] }>;

/** Sorts what is in a job's mirror, less the unchanged inputs that would land on themselves. */
export function sorterFor(context: Context, rules: FetchRules): Sorter {
  const { session, record, submissions } = context;
  const isMatched = matcherOf(rules.patterns);
  const keyOf = (path: string): string => (platform === 'linux' ? path : path.toLowerCase());
  const uploads = submissions.planPart(record.id, 'uploads').filter(({ isWritable }) => !isWritable);
  const sent = Map.groupBy(uploads, ({ from, standsFor }) => keyOf(standsFor ?? from));

  function reasonToLeave({ file, staged, home }: Returned, job: PlannedJob): LeftReason | undefined {
    if (file.kind !== 'file' && file.kind !== 'folder') return 'link';
    if (leadsOutside(file.kind === 'folder' ? home.to : dirname(home.to), home.within)) return 'outside';
    if (isStreamOrLog(job, staged)) return undefined;
    if (![...namesOf(job, staged), home.name].some(isMatched)) return 'unmatched';
    return file.kind === 'file' && file.bytes > (rules.largestBytes ?? Infinity) ? 'large' : undefined;
  }

  return async ({ plan: job, progress: { attempts } }) => {
    const sorted: Awaited<ReturnType<Sorter>> = { wanted: [], left: [] };
    const placed = (await listMirror(context, job)).map((each) => ({
      ...each,
      name: each.staged,
      to: each.home.to,
      isFolder: each.file.kind === 'folder',
    }));
    await transferAll(keepApart(placed, platform), async (returned) => {
      const { file, staged, home, isFolder, to } = returned;
      const isLog = staged.startsWith('logs/');
      // condor_submit makes the streams' files, so those of a job that never ran exist, empty.
      if (!attempts && !file.bytes && !isLog) return;
      for (const upload of sent.get(keyOf(to)) ?? []) {
        if (await isCopyOf(session.transport, file, `${record.root}/${upload.to}`)) return;
      }
      const result: Result = {
        kind: isFolder ? 'folder' : 'file',
        origin: file.path,
        version: `${isLog ? 0 : attempts} ${file.bytes}`,
        modifiedMs: file.modifiedMs,
        bytes: file.kind === 'file' ? file.bytes : 0,
        to,
        within: home.name ? home.within : undefined,
      };
      const reason = reasonToLeave({ file, staged, home: { ...home, to } }, job);
      if (!reason) sorted.wanted.push(result);
      else if (!isFolder) sorted.left.push({ name: home.name || basename(to), reason, result });
    });
    return sorted;
  };
}
