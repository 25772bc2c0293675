import type { Database } from 'better-sqlite3';
import type { TrialCalls } from '../../../core/api/trial.ts';
import { PerchError } from '../../../core/errors.ts';
import { below } from '../../../core/study/plan/results.ts';
import type { Submitter } from '../../../core/submit/world.ts';
import type { TrialResult } from '../../../core/study/trial/result.ts';
import type { Host } from '../connections/host.ts';
import { Ledger } from '../store/ledger.ts';
import { JobStore } from '../store/submission-jobs.ts';
import { SubmissionStore } from '../store/submission-store.ts';
import { printedBy } from '../watch/job-output.ts';
import type { TextReader } from '../workspace/text-file.ts';
import { leftOutResults, missingInputs, planChosenJob } from './chosen-job.ts';
import { tryHere } from './try-here.ts';

/** What the event log and the fetched files say of a submission's first job. */
async function poolTrialResult(
  database: Database,
  id: number,
  submitter: Submitter,
  read: TextReader,
): Promise<TrialResult> {
  const submissions = new SubmissionStore(database);
  const record = submissions.find(id);
  const job = new JobStore(database).at(id, 0);
  if (!record || !job || job.progress.state === 'idle' || job.progress.state === 'running') {
    throw new PerchError('not-ended', `Submission ${id} has not ended. Wait for it on the Jobs screen.`);
  }
  const { plan, progress } = job;
  const ledger = new Ledger(database);
  const fetched = { ...job, record, ledger };
  const [stdout, stderr] = await Promise.all([printedBy(fetched, 'stdout'), printedBy(fetched, 'stderr')]);
  const made = ledger.filesOf(id, job.proc).flatMap(({ origin, stamp, fate }) => {
    const path =
      plan.mirror && fate !== 'lost' && ![plan.stdout, plan.stderr].includes(origin) && below(plan.mirror, origin);
    return path ? { path, bytes: parseInt(stamp), kind: 'file' as const } : [];
  });
  const trial = await planChosenJob(
    { file: record.file, text: submissions.text(id), index: plan.index, submitter },
    { read },
  );
  const { startedAt, endedAt, exitCode, signal, holdReason, memoryMb, diskKb } = progress;
  const ending = job.progress.state === 'removed' ? 'stopped' : job.progress.state;
  return {
    ending,
    exitCode,
    reason: holdReason ?? (signal === null ? null : `signal ${signal}`),
    seconds: startedAt && endedAt && (endedAt - startedAt) / 1000,
    stderr: plan.stderr ? stderr : null,
    made,
    missing: await missingInputs(trial, made, { stdout, stderr, failed: ending === 'failed' || ending === 'held' }),
    memoryMb,
    diskKb,
  };
}

/** One try runs on this computer at a time: a new one ends the last. */
export function trialCalls(database: Database, host: Host, read: TextReader): TrialCalls {
  let current: { stopping: AbortController; result: Promise<unknown> } | undefined;
  return {
    viewJob: async (job) => (await planChosenJob(job, { read, database })).view,
    leftOutResults: (job) => leftOutResults(job, { read, database }),
    tryHere(request) {
      current?.stopping.abort();
      const stopping = new AbortController();
      const result = tryHere(request, {
        signal: stopping.signal,
        read,
        database,
        onOutput: (text) => host.emit('trialOutput', text),
      });
      current = { stopping, result };
      return result;
    },
    async stopTrial() {
      current?.stopping.abort();
      await Promise.allSettled([current?.result]);
    },
    poolTrialResult: ({ submission, submitter }) => poolTrialResult(database, submission, submitter, read),
  };
}
