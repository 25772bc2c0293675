import type { TransferCalls } from '../../../core/api/transfers.ts';
import { toFailure } from '../../../core/errors.ts';
import type { Sessions } from '../connections/sessions.ts';
import type { Tracker } from './step/tracker.ts';

export function transferCalls(tracker: Tracker, sessions: Sessions): TransferCalls {
  const { history } = tracker;
  return {
    async cancelTransfer({ submission: id, direction }) {
      // Otherwise the next round would start the same fetch again.
      if (direction === 'down' && history.jobs.tally(id).unfetched) history.submissions.pauseFetching(id, true);
      tracker.interrupt(id);
      history.announce(id);
    },
    async resumeFetching(id) {
      const session = await sessions.open(tracker.connectionOf(history.record(id)));
      history.submissions.pauseFetching(id, false);
      history.announce(id);
      await tracker.round(id, session).catch((error: unknown) => {
        if (toFailure(error).code !== 'cancelled') throw error;
      });
    },
  };
}
