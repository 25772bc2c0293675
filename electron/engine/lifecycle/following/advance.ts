import { PerchError, toFailure } from '../../../../core/errors.ts';
import { RerunStore } from '../../store/rerun-store.ts';
import { fetchResults } from '../results/fetch.ts';
import { removeRootIfFetched } from '../results/left-on-pool.ts';
import { mayBeFull } from '../sending/input-store.ts';
import { commit, perSession, type Context } from '../step/context.ts';
import { tell } from '../step/queue.ts';
import { move } from '../step/states.ts';
import { follow } from './follow.ts';
import { judgeJobs } from './judge.ts';
import { followIfThere, reconcile, takeTurnToReconcile } from './reconcile.ts';

/** On a full disk HTCondor can write neither results nor the event log, so jobs would seem to run for ever. */
const NO_ROOM = 'access-point-full';
const PROBE_PAUSE_MS = 60_000;
/** More than a file system keeps in a file's own entry. */
const PROBE_BYTES = 4096;

/** When each submission's folder was last found to have room. */
const probed = perSession<number, number>();

async function hasRoom({ session: { transport }, record }: Context): Promise<boolean> {
  const probe = `${record.root}/room`;
  try {
    await transport.write(probe, 'x'.repeat(PROBE_BYTES));
    return true;
  } catch (error) {
    if (transport.kind === 'ssh' ? mayBeFull(error) : toFailure(error).code === 'disk-full') return false;
    throw error;
  } finally {
    await transport.remove(probe).catch(() => {});
  }
}

/** Throws while the submission's folder has no room. The scheduler is asked when that begins, and when it ends. */
async function requireRoom(context: Context): Promise<void> {
  const { session, record } = context;
  const times = probed(session);
  const wasFull = record.failure?.code === NO_ROOM;
  if (!wasFull && Date.now() - (times.get(record.id) ?? 0) < PROBE_PAUSE_MS) return;

  const isFull = !(await hasRoom(context));
  if (isFull !== wasFull) await reconcile(context).catch(() => {});
  if (!isFull) return void times.set(record.id, Date.now());
  throw new PerchError(
    NO_ROOM,
    `The disk or your quota on ${context.session.place} is full, so HTCondor can’t save these jobs’ results or report on them. Free some space there, then release any jobs that were held.`,
    `Perch could not write a small file in ${record.root}.`,
  );
}

function isAllHome({ jobs, record }: Context): boolean {
  const { counts, unfetched } = jobs.tally(record.id);
  return counts.idle + counts.running + counts.held + unfetched === 0;
}

/** Jobs that were all removed owe nothing, so their submission can finish without its folder. */
function owesNothing({ jobs, record }: Context): boolean {
  const { idle, running, held } = jobs.tally(record.id).counts;
  return !(idle + running + held) && jobs.unfetched(record.id).every(({ progress }) => progress.state === 'removed');
}

/** Removes held jobs once the pool has their reruns. Removing twice does no harm, so a crash only delays it. */
async function removeReplaced(context: Context): Promise<void> {
  const due = new RerunStore(context.database).removalsDue(context.record.id);
  if (due.length) await tell(context, 'remove', due, 'Resubmitted');
}

async function bringHome(context: Context): Promise<void> {
  const { jobs, values, record, lease } = context;
  const hasNews = jobs.tally(record.id).unfetched > 0;
  await fetchResults(context).finally(() => hasNews && !lease.signal.aborted && values.takeIn(record));
}

/** One round for a submission that the pool has: read the log, fetch what is due, and finish when all is home. */
export async function advance(context: Context): Promise<void> {
  const { submissions, record } = context;
  if (!isAllHome(context)) {
    const news = await (owesNothing(context) ? followIfThere : follow)(context);
    // A scheduler that won't answer is no reason to stop following the log.
    if (news && takeTurnToReconcile(context, news)) await reconcile(context).catch(() => {});
    await judgeJobs(context);
    context.announce();
    // Neither may hold up the other.
    await (record.fetchPaused ? Promise.resolve() : bringHome(context)).finally(() => removeReplaced(context));
    if (!isAllHome(context)) await requireRoom(context);
  }
  if (isAllHome(context)) {
    // A crash may have come between the last fetch and its values.
    await context.values.takeIn(record);
    await removeRootIfFetched(context);
    commit(context, () => move(context.database, record.id, 'all home'));
  } else if (record.failure) {
    commit(context, () => submissions.setFailure(record.id, null));
  }
}
