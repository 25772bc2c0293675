import { RerunStore } from '../../store/rerun-store.ts';
import { commit, type Context } from '../step/context.ts';
import { tell } from '../step/queue.ts';

/** Removes held jobs once the pool has their reruns. Removing twice does no harm, so a crash only delays it. */
export async function removeReplaced(context: Context): Promise<void> {
  const reruns = new RerunStore(context.database);
  const due = reruns.removalsDue(context.record.id);
  if (!due.length) return;
  await tell(context, 'remove', due, 'Resubmitted');
  commit(context, () => reruns.markRemoved(context.record.id, due));
}
