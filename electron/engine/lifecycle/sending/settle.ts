import { PerchError, toFailure, type Failure } from '../../../../core/errors.ts';
import type { Plan } from '../../../../core/study/plan/plan.ts';
import { inCodePage } from '../../../../core/study/plan/windows-letters.ts';
import type { Clusters } from '../../../../core/study/clusters.ts';
import { trueCause } from '../../condor/credential.ts';
import { databaseError } from '../../store/database-errors.ts';
import { stopIfCancelled } from '../../transport/failures.ts';
import { moveEarlierAside } from '../results/earlier.ts';
import { failureToReport } from '../results/fetch.ts';
import { discardWaiting, waitingFolder } from '../results/filled.ts';
import { discardRoot } from '../results/leftovers.ts';
import { commit, type Context } from '../step/context.ts';
import { hideRoot } from '../step/hide.ts';
import { makeFolders, SUBMIT_FILE } from '../step/root.ts';
import { move } from '../step/states.ts';
import { fillDecks, placeDecksNow } from './decks.ts';
import { claimGuard, readOutcome, runGuarded, type SubmitOutcome } from './guard.ts';
import { condorSubmit, type Launcher } from './launcher.ts';
import { upload } from './upload.ts';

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

async function declareNotSent(context: Context, failure: Failure): Promise<void> {
  discardWaiting(waitingFolder(context.record));
  commit(context, () => move(context.database, context.record.id, 'refused', failure));
  // Where the line is lost, Retry removes the folder.
  await discardRoot(context.database, context.session.transport, context.record).catch(() => {});
}

/** For a failure once condor_submit has been started. Whatever comes of it, the user must not be told to try again. */
function declareUnknown(context: Context, cause: unknown): void {
  const { database, record, host } = context;
  const failure = { ...UNKNOWN_OUTCOME, detail: toFailure(databaseError(cause, host.home)).message };
  try {
    commit(context, () => move(database, record.id, 'lost touch', failure));
  } catch (error) {
    if (error instanceof PerchError) throw error;
    throw new PerchError(
      UNKNOWN_OUTCOME.code,
      `The pool may have taken these jobs, but Perch can't write that in its history. Don't submit them again: free some space on the disk that holds ${host.home}, and Perch finds out.`,
      toFailure(error).message,
    );
  }
}

function refusal({ session }: Context, { tool }: Launcher, output: string): PerchError {
  // A line number would be one of the generated file, which the user has never seen.
  const stderr = output.replace(/ on Line \d+ of submit file:/g, '');
  return session.explain(tool, { status: 1, stdout: '', stderr });
}

/** The clusters that the jobs became, why they did not, or undefined while that can't be said. */
async function findOutcome(
  context: Context,
  launcher: Launcher,
  heard?: SubmitOutcome,
): Promise<Clusters | Failure | undefined> {
  const { session, record } = context;
  if (record.sentAt === null) return INTERRUPTED;
  const outcome = heard ?? (await readOutcome(session, record.root));
  const printed = outcome?.status === 0 ? launcher.clustersIn(outcome.output) : [];
  if (printed.length) return printed;
  if (!outcome && (await session.transport.stat(record.root)) && (await claimGuard(session, record.root))) {
    return INTERRUPTED;
  }
  const isOverdue = Date.now() - record.sentAt > SUBMIT_LIFETIME_MS;
  // The scheduler may have taken the jobs although its answer never reached the tool.
  const logged = await launcher.traceInFolder(context);
  if (!logged && outcome?.status === 1)
    return toFailure(await trueCause(session, refusal(context, launcher, outcome.output)));
  const trace = Array.isArray(logged) ? logged : ((await launcher.traceInPool(context)) ?? logged);
  if (trace === 'some' && isOverdue) {
    throw new PerchError(UNKNOWN_OUTCOME.code, 'The pool took these jobs, but no longer has a trace of all of them.');
  }
  if (trace) return trace === 'some' ? undefined : trace;
  return outcome || isOverdue ? { ...INTERRUPTED, detail: outcome?.output } : undefined;
}

/** Finds out whether the pool has the jobs. It says "not sent" only when they can no longer arrive. */
export async function settle(context: Context, launcher: Launcher, heard?: SubmitOutcome): Promise<void> {
  const { database, submissions, record } = context;
  const outcome = await findOutcome(context, launcher, heard);
  context.setLive(true);
  if (!outcome) return commit(context, () => move(database, record.id, 'lost touch', UNKNOWN_OUTCOME));
  if (!Array.isArray(outcome)) return declareNotSent(context, outcome);
  commit(context, () => {
    submissions.setClusters(record.id, outcome);
    move(database, record.id, 'accepted');
  });
  try {
    const failure = failureToReport(
      context,
      (await moveEarlierAside(context)).map((each) => each.failure),
    );
    // A command that doesn't wait must say so too, or the old file would pass for the new run's.
    if (failure?.openFile) commit(context, () => submissions.setFailure(record.id, toFailure(failure)));
  } catch {
    // The jobs are sent all the same, and the next round tries again.
  }
}

const STOPPED: Failure = {
  code: 'cancelled',
  message: 'Sending was stopped, and no job reached the pool. Retry carries on from where it got to.',
};

/** Takes a stored plan to `submitted` or `not-sent`, or else to `unknown` when the line is cut at the last step. */
export async function send(context: Context, plan: Plan, submitText: string): Promise<void> {
  const { session, submissions, record } = context;
  try {
    const uploads = await fillDecks(context, plan, waitingFolder(record));
    await makeFolders(context, plan.folders);
    await hideRoot(context);
    await upload(context, uploads);
    await session.transport.write(
      `${record.root}/${SUBMIT_FILE}`,
      plan.codePage ? inCodePage(submitText, plan.codePage) : submitText,
    );
    stopIfCancelled(context.lease.signal);
    // A job that is sent no files needs its folder and decks before it is queued.
    if (plan.jobs.some(({ decks, mirror }) => decks && !mirror)) {
      const inPlace = context.jobs.page(record.id, 0, plan.jobs.length).filter((job) => !job.plan.mirror);
      await placeDecksNow(context, inPlace, waitingFolder(record));
    }
    commit(context, () => submissions.markLaunched(record.id));
  } catch (error) {
    const failure = toFailure(error);
    return declareNotSent(context, failure.code === 'cancelled' ? STOPPED : failure);
  }
  try {
    const outcome = await runGuarded(session, record.root, condorSubmit);
    await settle({ ...context, record: submissions.find(record.id)! }, condorSubmit, outcome);
  } catch (error) {
    declareUnknown(context, error);
  }
}
