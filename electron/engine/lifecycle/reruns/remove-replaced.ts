import { RerunStore } from '../../store/rerun-store.ts';
import type { Context } from '../step/context.ts';
import { tell } from '../step/queue.ts';

/** Removes held jobs once the pool has their reruns. Removing twice does no harm, so a crash only delays it. */
export async function removeReplaced(context: Context): Promise<void> {
  const due = new RerunStore(context.database).removalsDue(context.record.id);
  if (due.length) await tell(context, 'remove', due, 'Resubmitted');
}
