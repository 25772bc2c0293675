import type { Database } from 'better-sqlite3';
import { raisableLimits, type HoldCalls } from '../../../../core/api/holds.ts';
import { groupByCause } from '../../../../core/holds/groups.ts';
import type { Tracker } from '../step/tracker.ts';
import { act, among, jobsFor, raiseAndRelease } from './actions.ts';
import { lastWordsOf } from '../following/last-words.ts';
import { sendFilesAndRelease } from './send-files.ts';

export function holdCalls(tracker: Tracker, database: Database): HoldCalls {
  const { history } = tracker;
  return {
    async heldGroups(submission) {
      const record = history.record(submission);
      const held = history.jobs.page(submission, 0, Number.MAX_SAFE_INTEGER, 'held');
      const groups = groupByCause(held.map(({ proc, plan, progress }) => ({ ...progress, proc, label: plan.label })));
      for (const { procs, example } of groups) {
        const { plan, progress } = held.find(({ proc }) => proc === procs[0])!;
        if (progress.holdFacts?.failed !== undefined) example.lastWords = await lastWordsOf(database, record, plan);
      }
      return groups;
    },
    async raisesThatWorked(submission) {
      const most = database.prepare<[string, number], number | null>(
        "SELECT max(progress_json -> 'raised' ->> ?) FROM jobs WHERE submission = ? AND state = 'succeeded'",
      );
      return raisableLimits.flatMap((limit) => {
        const amount = most.pluck().get(limit, submission);
        return amount ? [{ limit, amount }] : [];
      });
    },
    async countInQueue({ submission, procs }) {
      const counts = { idle: 0, running: 0, held: 0 };
      for (const { progress } of among(history.jobs.active(submission), procs)) {
        counts[progress.state as keyof typeof counts]++;
      }
      return counts;
    },
    actOnJobs: ({ submission, procs, action }) =>
      tracker.act(submission, async (context) => act(context, action, await jobsFor(context, action, procs))),
    raiseAndRelease: (request) => tracker.act(request.submission, (context) => raiseAndRelease(context, request)),
    sendFilesAndRelease: ({ submission, procs }) =>
      tracker.act(submission, (context) => sendFilesAndRelease(context, procs)),
  };
}
