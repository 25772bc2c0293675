import { MOST_OTHER_JOBS, type OtherJob, type OtherJobsAction } from '../../../core/api/history.ts';
import { askScheduler, machineOf, stateOf } from '../condor/queue.ts';
import type { Session } from '../condor/session.ts';
import type { SubmissionStore } from '../store/submission-store.ts';

/** Keeps a command line within what cmd.exe takes. */
const IDS_AT_ONCE = 400;

export async function listOtherJobs(session: Session, submissions: SubmissionStore): Promise<OtherJob[]> {
  const own = submissions.unfinished().filter(({ connection }) => connection.name === session.connection.name);
  const clusters = own.flatMap(({ cluster }) => cluster ?? []).slice(0, IDS_AT_ONCE);
  const constraint = `isUndefined(PerchToken) || !member(ClusterId, {${clusters.join()}})`;
  const args = [session.submitter.owner, '-constraint', constraint, '-limit', String(MOST_OTHER_JOBS)];
  const byToken = Map.groupBy(await askScheduler(session, 'condor_q', args), ({ PerchToken }) => PerchToken);
  return [...byToken]
    .flatMap(([token, jobs]) => (token && submissions.withToken(token) ? [] : jobs))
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

export async function actOnOtherJobs(session: Session, { action, ids }: OtherJobsAction): Promise<void> {
  const tool = { hold: 'condor_hold', release: 'condor_release', remove: 'condor_rm' }[action];
  for (let start = 0; start < ids.length; start += IDS_AT_ONCE) {
    await session.condor(tool, ids.slice(start, start + IDS_AT_ONCE));
  }
}
