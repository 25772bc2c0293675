import { MOST_OTHER_JOBS, type OtherJob, type OtherJobsAction } from '../../../core/api/history.ts';
import { procTests } from '../../../core/study/clusters.ts';
import { actOnQueue, askScheduler, machineOf, stateOf } from '../condor/queue.ts';
import type { Session } from '../condor/session.ts';
import type { SubmissionStore } from '../store/submission-store.ts';

/** Keeps a command line within what cmd.exe takes. */
const TOKENS_AT_ONCE = 50;

export async function listOtherJobs(session: Session, submissions: SubmissionStore): Promise<OtherJob[]> {
  const followed = submissions.unfinished().map(({ token }) => token);
  const constraint = `!stringListMember(PerchToken ?: "none", "${followed.slice(-TOKENS_AT_ONCE).join()}")`;
  const args = [session.submitter.owner, '-constraint', constraint, '-limit', String(MOST_OTHER_JOBS)];
  const byToken = Map.groupBy(await askScheduler(session, 'condor_q', args), ({ PerchToken }) => PerchToken);
  return [...byToken]
    .flatMap(([token, jobs]) =>
      (submissions.withToken(token ?? '')?.state ?? 'forgotten') === 'forgotten' ? jobs : [],
    )
    .sort((a, b) => b.ClusterId - a.ClusterId || a.ProcId - b.ProcId)
    .map((job) => ({
      id: `${job.ClusterId}.${job.ProcId}`,
      name: job.JobBatchName ?? `${job.Cmd?.split(/[\\/]/).at(-1) ?? ''} ${job.Arguments || job.Args || ''}`.trim(),
      state: stateOf(job),
      machine: machineOf(job.RemoteHost),
      submittedAt: job.QDate * 1000,
      holdReason: job.HoldReason ?? null,
    }));
}

/** The list may be old, so the time of submitting keeps off a job that has been given the same number since. */
export async function actOnOtherJobs(session: Session, { action, jobs }: OtherJobsAction): Promise<number> {
  const alike = Map.groupBy(
    jobs,
    ({ id, submittedAt }) => `ClusterId == ${parseInt(id)} && QDate == ${submittedAt / 1000}`,
  );
  const constraints = [...alike].flatMap(([cluster, own]) =>
    procTests(own.map(({ id }) => Number(id.split('.')[1]))).map((test) => `${cluster} && (${test})`),
  );
  return (await actOnQueue(session, action, constraints)).length;
}
