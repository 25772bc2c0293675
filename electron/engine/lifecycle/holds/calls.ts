// A call names jobs of one submission, and concerns the latest run of each, which may be in a later one.
import type { Database } from 'better-sqlite3';
import { raisableLimits } from '../../../../core/study/hold-facts.ts';
import type { HoldCalls, JobChoice } from '../../../../core/api/holds.ts';
import { groupByCause } from '../../../../core/study/holds/groups.ts';
import type { Context } from '../step/context.ts';
import type { Tracker } from '../step/tracker.ts';
import { act, among, heldUnmade, jobsFor, removeForgotten } from './actions.ts';
import { Ledger } from '../../store/ledger.ts';
import { lastWordsOf } from '../../watch/job-output.ts';
import { raiseAndRelease, sendFilesAndRelease } from './fixes.ts';

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

export function holdCalls(tracker: Tracker, database: Database): HoldCalls {
  const { history } = tracker;

  /** The chosen jobs that were not resubmitted, then the reruns of the others that may still be in the pool. */
  function latestRuns({ submission, procs }: JobChoice): JobChoice[] {
    const reruns = history.reruns.latest(submission);
    if (!reruns.size) return [{ submission, procs }];
    const own = procs?.filter((proc) => !reruns.has(proc));
    const hasOwn = own ? own.length : history.jobs.active(submission).some(({ proc }) => !reruns.has(proc));
    const later = [...new Set(procs ?? reruns.keys())]
      .flatMap((proc) => reruns.get(proc) ?? [])
      .filter(({ state }) => state === 'idle' || state === 'running' || state === 'held');
    return [
      ...(hasOwn ? [{ submission, procs: own }] : []),
      ...Map.groupBy(later, (run) => run.submission)
        .entries()
        .map(([id, runs]) => ({ submission: id, procs: runs.map(({ proc }) => proc) })),
    ];
  }

  async function actOnEach<Result>(
    choice: JobChoice,
    step: (context: Context, procs: number[] | undefined) => Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (const { submission, procs } of latestRuns(choice)) {
      results.push(await tracker.act(submission, (context) => step(context, procs)));
    }
    return results;
  }

  return {
    async heldGroups(submission) {
      const held = history.listJobs(submission, 0, Number.MAX_SAFE_INTEGER, 'held');
      const runs = new Map(held.map((job) => [job.proc, job.rerun ?? { ...job, submission }]));
      const groups = groupByCause(Array.from(runs, ([proc, run]) => ({ ...run, proc })));
      for (const { procs, example } of groups) {
        const run = runs.get(procs[0]!)!;
        if (run.holdFacts?.failed === undefined) continue;
        const job = history.jobs.page(run.submission, run.proc, 1)[0]!;
        example.lastWords = await lastWordsOf({
          ...job,
          record: history.record(run.submission),
          ledger: new Ledger(database),
        });
      }
      return groups;
    },
    async raisesThatWorked(submission) {
      const most = database.prepare<[string, string], number | null>(
        `SELECT max(progress_json -> 'raised' ->> ?) FROM jobs
         WHERE submission IN (SELECT value FROM json_each(?)) AND state = 'succeeded'`,
      );
      const ids = JSON.stringify([submission, ...history.reruns.laterThan(submission)]);
      return raisableLimits.flatMap((limit) => {
        const amount = most.pluck().get(limit, ids);
        return amount ? [{ limit, amount }] : [];
      });
    },
    async countInQueue(choice) {
      const counts = { idle: 0, running: 0, held: 0 };
      for (const { submission, procs } of latestRuns(choice)) {
        const replaced = new Set(history.reruns.removalsDue(submission));
        const { stuck, jobs } = history.submission(submission);
        const firstHeld = stuck?.isFeedHeld ? jobs - stuck.unmade : jobs;
        for (const { proc, progress } of among(history.jobs.active(submission), procs)) {
          if (!replaced.has(proc)) counts[proc >= firstHeld ? 'held' : (progress.state as keyof typeof counts)]++;
        }
      }
      return counts;
    },
    async actOnJobs({ action, ...choice }) {
      const { submission, procs: chosen } = choice;
      const isForgotten = action === 'remove' && !chosen && history.record(submission).state === 'forgotten';
      return sum([
        isForgotten ? await tracker.act(submission, removeForgotten) : 0,
        ...(await actOnEach(choice, async (context, procs) =>
          act(context, action, [
            ...(await jobsFor(context, action, procs)),
            ...(action === 'release' ? await heldUnmade(context, procs) : []),
          ]),
        )),
      ]);
    },
    raiseAndRelease: async ({ limit, amount, ...choice }) =>
      sum(await actOnEach(choice, (context, procs) => raiseAndRelease(context, procs, { limit, amount }))),
    async sendFilesAndRelease(choice) {
      const sent = await actOnEach(choice, sendFilesAndRelease);
      return {
        released: sum(sent.map(({ released }) => released)),
        changed: [...new Set(sent.flatMap(({ changed }) => changed))],
      };
    },
  };
}
