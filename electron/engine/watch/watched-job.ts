import type { JobName, JobSetup } from '../../../core/api/watch.ts';
import { PerchError } from '../../../core/errors.ts';
import { jobIdOf } from '../../../core/study/clusters.ts';
import type { Session } from '../condor/session.ts';
import type { Tracker } from '../lifecycle/step/tracker.ts';
import { Ledger } from '../store/ledger.ts';
import { resumes } from '../store/outlooks.ts';
import type { JobRecord } from '../store/submission-jobs.ts';
import type { SubmissionRecord } from '../store/submission-store.ts';

/** A job that the user is looking at. Looking changes nothing, so it takes no lease. */
export interface WatchedJob extends JobRecord {
  /** Such as "12.10". */
  id: string;
  record: SubmissionRecord;
  ledger: Ledger;
  /** Undefined while there is no connection. */
  session: Session | undefined;
  /** A submit command as it was sent for this job, or empty. */
  command(name: string): string;
}

export function watchedJob(tracker: Tracker, { submission, proc }: JobName): WatchedJob {
  const { history, database } = tracker;
  const record = history.record(submission);
  const job = history.jobs.at(submission, proc);
  if (!job || record.cluster === null) {
    throw new PerchError('unknown-job', `Submission ${submission} has no job ${proc} in the pool.`);
  }
  const commands = Object.entries({ ...history.submissions.commands(submission), ...job.plan.values });
  return {
    ...job,
    id: jobIdOf(record.clusters, proc)!,
    record,
    ledger: new Ledger(database),
    session: tracker.whereabouts.peek(record),
    command: (name) => commands.findLast(([each]) => each.toLowerCase() === name)?.[1] ?? '',
  };
}

export function setupOf({ command, plan }: WatchedJob): Pick<JobSetup, 'files' | 'resumes'> {
  return {
    files: (plan.listed ?? []).filter((name) => !/^(\.|.*\/)$/.test(name)),
    resumes: resumes(command),
  };
}
