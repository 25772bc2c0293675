import { commit, type Context } from '../step/context.ts';
import { move } from '../step/states.ts';
import { fetchResults } from '../results/fetch.ts';
import { follow } from './follow.ts';
import { judgeJobs } from './judge.ts';
import { removeRootIfFetched } from '../results/left-on-pool.ts';
import { followIfThere, reconcile, takeTurnToReconcile } from './reconcile.ts';
import { RerunStore } from '../../store/rerun-store.ts';
import { tell } from '../step/queue.ts';
import { requireRoom } from './room.ts';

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
    await (record.fetchPaused ? Promise.resolve() : fetchResults(context)).finally(() => removeReplaced(context));
    if (!isAllHome(context)) await requireRoom(context);
  }
  if (isAllHome(context)) {
    await removeRootIfFetched(context);
    commit(context, () => move(context.database, record.id, 'all home'));
  } else if (record.failure) {
    commit(context, () => submissions.setFailure(record.id, null));
  }
}
