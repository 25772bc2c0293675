import { toFailure, type Failure, PerchError } from '../../../../core/errors.ts';
import { parseEvents } from '../../../../core/log/events.ts';
import { EVENT_LOG } from '../../../../core/plan/plan.ts';
import { condorFailure } from '../../condor/failures.ts';
import { databaseError } from '../../store/database-errors.ts';
import { commit, type Context } from '../step/context.ts';
import { claimGuard, readOutcome, type SubmitOutcome } from './guard.ts';
import { readRemoteText } from '../../transport/remote-files.ts';
import { removeRoot } from '../step/root.ts';

/** After this long, a condor_submit that left no outcome is taken to have died. */
const SUBMIT_LIFETIME_MS = 15 * 60_000;

export const UNKNOWN_OUTCOME: Failure = {
  code: 'outcome-unknown',
  message:
    "It isn't known yet whether the pool took these jobs. Don't submit them again: Perch finds out when it is connected.",
};

export const INTERRUPTED: Failure = {
  code: 'interrupted',
  message: 'Sending was interrupted, and nothing reached the pool. Retry to send it again.',
};

export async function declareNotSent(context: Context, failure: Failure): Promise<void> {
  commit(context, () => context.submissions.setState(context.record.id, 'not-sent', failure));
  // Where the line is lost, Retry removes the folder.
  await removeRoot(context.session.transport, context.record.root).catch(() => {});
}

/** For a failure once condor_submit has been started. Whatever comes of it, the user must not be told to try again. */
export function declareUnknown(context: Context, cause: unknown): void {
  const { submissions, record, host } = context;
  const failure = { ...UNKNOWN_OUTCOME, detail: toFailure(databaseError(cause, host.home)).message };
  try {
    commit(context, () => submissions.setState(record.id, 'unknown', failure));
  } catch (error) {
    if (error instanceof PerchError) throw error;
    throw new PerchError(
      UNKNOWN_OUTCOME.code,
      `The pool may have taken these jobs, but Perch can't write that in its history. Don't submit them again: free some space on the disk that holds ${host.home}, and Perch finds out.`,
      toFailure(error).message,
    );
  }
}

function refusal({ record: { connection } }: Context, output: string): PerchError {
  const place = connection.kind === 'ssh' ? connection.host : 'this computer';
  // A line number would be one of the generated file, which the user has never seen.
  const stderr = output.replace(/ on Line \d+ of submit file:/g, '');
  return condorFailure('condor_submit', { status: 1, stdout: '', stderr }, place);
}

async function clusterInLog({ session, record }: Context): Promise<number | undefined> {
  return parseEvents((await readRemoteText(session.transport, `${record.root}/${EVENT_LOG}`)) ?? '')[0]?.cluster;
}

/** The queue comes first, so that a job that ends between the two questions is found by the second. */
async function clusterInPool({ session, record }: Context): Promise<number | undefined> {
  const question = ['-constraint', `PerchToken == "${record.token}"`, '-af', 'ClusterId'];
  for (const [tool, ...limit] of [
    ['condor_q', '-limit', '1'],
    ['condor_history', '-match', '1'],
  ] as const) {
    const cluster = /^\d+/m.exec((await session.condor(tool, [...limit, ...question])).stdout)?.[0];
    if (cluster) return Number(cluster);
  }
  return undefined;
}

/** The cluster that the jobs became, why they did not, or undefined while condor_submit may still be running. */
async function findOutcome(context: Context, heard?: SubmitOutcome): Promise<number | Failure | undefined> {
  const { session, record } = context;
  if (record.sentAt === null) return INTERRUPTED;
  const outcome = heard ?? (await readOutcome(session, record.root));
  const printed = outcome && /^(\d+)\.\d+ - \d+\.\d+\s*$/m.exec(outcome.output)?.[1];
  if (outcome?.status === 0 && printed) return Number(printed);
  // The scheduler may have taken the jobs although its answer never reached condor_submit.
  if (outcome?.status === 1) return (await clusterInLog(context)) ?? toFailure(refusal(context, outcome.output));
  if (!outcome && (await session.transport.stat(record.root)) && (await claimGuard(session, record.root))) {
    return INTERRUPTED;
  }
  const hasEnded = outcome !== undefined || Date.now() - record.sentAt > SUBMIT_LIFETIME_MS;
  const cluster = (await clusterInLog(context)) ?? (await clusterInPool(context));
  return cluster ?? (hasEnded ? { ...INTERRUPTED, detail: outcome?.output } : undefined);
}

/** Finds out whether the pool has the jobs. It says "not sent" only when they can no longer arrive. */
export async function settle(context: Context, heard?: SubmitOutcome): Promise<void> {
  const { submissions, record } = context;
  const outcome = await findOutcome(context, heard);
  if (typeof outcome === 'number') commit(context, () => submissions.markSubmitted(record.id, outcome));
  else if (outcome) await declareNotSent(context, outcome);
  else commit(context, () => submissions.setState(record.id, 'unknown', UNKNOWN_OUTCOME));
}
