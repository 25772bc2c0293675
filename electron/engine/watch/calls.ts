import type { WatchCalls } from '../../../core/api/watch.ts';
import { usageChart, type Run } from '../../../core/study/log/usage-chart.ts';
import { constraintsFor } from '../lifecycle/step/queue.ts';
import type { Tracker } from '../lifecycle/step/tracker.ts';
import { jobCurve } from './job-curve.ts';
import { jobOutput } from './job-output.ts';
import type { Looks } from './looks.ts';
import { setupOf, watchedJob, type WatchedJob } from './watched-job.ts';

/** The latest attempt of each job that has started and is not waiting to start again. */
const RUNS = `
  SELECT proc, state,
    max(0, coalesce(progress_json ->> 'endedAt', @now) - (progress_json ->> 'startedAt')) / 1000.0 AS seconds,
    progress_json ->> 'memoryMb' AS memoryMb, progress_json ->> 'requestedMemoryMb' AS requestedMemoryMb
  FROM jobs WHERE submission = @submission AND state != 'idle' AND progress_json ->> 'startedAt' ORDER BY proc`;

async function queuedAd({ proc, session, record, command }: WatchedJob): ReturnType<WatchCalls['queuedJobAd']> {
  if (!session) return { absent: `Connect to ${record.connection.name} to see why it waits.` };
  const { stdout } = await session.condor('condor_q', ['-long', '-constraint', ...constraintsFor(record, [proc])]);
  if (stdout.trim()) return { ad: stdout };
  return {
    absent:
      command('max_idle') || command('max_materialize')
        ? 'The jobs are fed to the queue a few at a time, and this one’s turn has not come.'
        : 'The scheduler no longer has this job.',
  };
}

export function watchCalls(tracker: Tracker, looks: Looks): WatchCalls {
  return {
    jobOutput: async (request) => jobOutput(watchedJob(tracker, request), request.source, looks.look),
    jobCurve: async (request) => jobCurve(tracker, looks, watchedJob(tracker, request), request.value),
    async jobSetup(name) {
      const job = watchedJob(tracker, name);
      const { values, progress, unreadable } = await looks.rulesOf(job.record, name.text);
      const { state, attempts } = job.progress;
      const pace =
        state === 'running' ? tracker.history.outlooks.pace(name.submission, name.proc, attempts) : undefined;
      return {
        ...setupOf(job),
        values: values.map(({ name }) => name),
        hasProgress: Boolean(progress ?? unreadable),
        fraction: pace?.last.fraction,
        progressTrouble:
          state === 'running' && !pace ? (unreadable ?? (progress && looks.troubleWith(job, progress))) : undefined,
      };
    },
    queuedJobAd: async (job) => queuedAd(watchedJob(tracker, job)),
    async usageChart(submission) {
      const now = tracker.history.submission(submission).asOf ?? Date.now();
      return usageChart(tracker.database.prepare<object, Run>(RUNS).all({ submission, now }));
    },
  };
}
