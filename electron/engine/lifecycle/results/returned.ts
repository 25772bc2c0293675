import { dirname } from 'node:path';
import type { LeftReason } from '../../../../core/api/results.ts';
import { matcherOf, type FetchRules } from '../../../../core/plan/fetch-rules.ts';
import { keepApart, returnedFile } from '../../../../core/plan/results.ts';
import type { Platform } from '../../../../core/submit/world.ts';
import type { Left } from '../../store/left-results.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import { transferAll } from '../../transport/transfer-all.ts';
import type { Transport } from '../../transport/transport.ts';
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

export type Sorter = (job: JobRecord) => Promise<{ wanted: Result[]; left: Left[] }>;

/** Sorts what a job left in its folder, less the program and the inputs that it did not change. */
export function sorterFor({ session: { transport }, record }: Context, rules: FetchRules): Sorter {
  const isMatched = matcherOf(rules.patterns);

  function reasonToLeave(file: RemoteFile, name: string, to: string, within: string): LeftReason | undefined {
    if (file.kind !== 'file' && file.kind !== 'folder') return 'link';
    if (leadsOutside(file.kind === 'folder' ? to : dirname(to), within)) return 'outside';
    if (!isMatched(name)) return 'unmatched';
    return file.kind === 'file' && file.bytes > (rules.largestBytes ?? Infinity) ? 'large' : undefined;
  }

  return async (job) => {
    const sorted: Awaited<ReturnType<Sorter>> = { wanted: [], left: [] };
    if (!job.plan.returnsTo) return sorted;
    const files = await listReturned(transport, `${record.root}/${job.plan.returnsTo}`);
    const placed = files.flatMap((file) => {
      const name = file.names.join('/');
      const returned = returnedFile(job.plan, name, { cluster: record.cluster!, platform });
      return returned ? [{ ...returned, file, name, isFolder: file.kind === 'folder' }] : [];
    });
    await transferAll(keepApart(placed, platform), async ({ file, name, isFolder, to, within, sentAs }) => {
      for (const staged of sentAs) {
        const sent = `${record.root}/${staged}`;
        if (await (isFolder ? transport.stat(sent) : isCopyOf(transport, file, sent))) return;
      }
      const result: Result = {
        kind: isFolder ? 'folder' : 'file',
        origin: file.path,
        version: `${job.progress.attempts} ${file.bytes}`,
        modifiedMs: file.modifiedMs,
        bytes: file.kind === 'file' ? file.bytes : 0,
        to,
        within,
      };
      const reason = reasonToLeave(file, name, to, within);
      if (!reason) sorted.wanted.push(result);
      else if (!isFolder) sorted.left.push({ name, reason, result });
    });
    return sorted;
  };
}
