import { basename } from 'node:path';
import { MOST_OTHER_JOBS, type HistoryCalls, type OtherJob, type OtherJobsAction } from '../../../core/api/history.ts';
import { csvHeading, csvRows, parametersIn, type SentRow } from '../../../core/study/history/csv.ts';
import { renderSubmitFile } from '../../../core/study/plan/render.ts';
import { procTests } from '../../../core/study/clusters.ts';
import { actOnQueue, askScheduler, machineOf, stateOf } from '../condor/queue.ts';
import type { Session } from '../condor/session.ts';
import { reconcile } from '../lifecycle/following/reconcile.ts';
import { webLinkIn } from '../condor/tokens.ts';
import type { Records } from '../lifecycle/standings/records.ts';
import type { Tracker } from '../lifecycle/step/tracker.ts';
import type { SubmissionStore } from '../store/submission-store.ts';
import { saveFile } from '../workspace/text-file.ts';
import { submissionSearch } from './search.ts';

/** Keeps a command line within what cmd.exe takes. */
const TOKENS_AT_ONCE = 50;

async function listOtherJobs(session: Session, submissions: SubmissionStore): Promise<OtherJob[]> {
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
async function actOnOtherJobs(session: Session, { action, jobs }: OtherJobsAction): Promise<number> {
  const alike = Map.groupBy(
    jobs,
    ({ id, submittedAt }) => `ClusterId == ${parseInt(id)} && QDate == ${submittedAt / 1000}`,
  );
  const constraints = [...alike].flatMap(([cluster, own]) =>
    procTests(own.map(({ id }) => Number(id.split('.')[1]))).map((test) => `${cluster} && (${test})`),
  );
  return (await actOnQueue(session, action, constraints)).length;
}

const JOBS_AT_ONCE = 1000;

export function historyCalls(tracker: Tracker, records: Records): HistoryCalls {
  const { history } = tracker;
  const { database, sessions, connections } = tracker.parts;
  const { submissions, jobs } = history;
  const find = submissionSearch(database);
  const open = (name: string): Promise<Session> => sessions.open(connections.get(name));

  return {
    async listSubmissions({ offset, limit }) {
      const rows = submissions.newestFirst(offset, limit).map((record) => history.describe(record));
      return { total: submissions.count(), rows };
    },
    listJobs: async ({ submission, offset, limit, state }) => history.listJobs(submission, offset, limit, state),
    submissionText: async (id) => submissions.text(history.record(id).id),
    tokenLink: async (id) => webLinkIn(history.record(id).failure?.link ?? ''),

    // From the stored plans, since the scheduler's own history has only the ads that its rules already changed.
    sentJobs: async (limits) =>
      submissions.newestFirst(0, limits.submissions).flatMap((record) => {
        const { id, file, createdAt } = record;
        const planned = jobs.page(id, 0, limits.jobsEach).map(({ plan }) => plan);
        if (!planned.length) return [];
        const text = renderSubmitFile({ commands: submissions.commands(id), jobs: planned }, record);
        return { submission: id, fileName: basename(file), createdAt, text, labels: planned.map(({ label }) => label) };
      }),

    async searchSubmissions({ search, limit }) {
      const ids = find(search);
      return { total: ids.length, rows: ids.slice(0, limit).map((id) => history.submission(id)) };
    },

    async exportHistory({ path, search, separator }) {
      let written = 0;
      const sent = new Map<number, (SentRow | undefined)[]>();
      // A record that is damaged loses its parameters, and not the export.
      for (const id of find(search)) sent.set(id, await records.rowsOf(id).catch(() => []));
      const parameters = parametersIn(sent.values().flatMap((rows) => rows));
      function* text(): Generator<string> {
        yield csvHeading(separator, parameters);
        for (const [id, rows] of sent) {
          const submission = history.submission(id);
          for (let offset = 0; offset < submission.jobs; offset += JOBS_AT_ONCE) {
            yield csvRows(submission, history.listJobs(id, offset, JOBS_AT_ONCE), separator, parameters, rows);
          }
          written += submission.jobs;
        }
      }
      await saveFile(path, text());
      return written;
    },

    async reconcile({ submission, giveUp = false }) {
      const total = { corrected: 0, missing: 0 };
      for (const id of history.reruns.withLater(submission)) {
        if (history.record(id).state !== 'submitted') continue;
        const { corrected, missing } = await tracker.act(id, (context) => reconcile(context, () => giveUp));
        total.corrected += corrected;
        total.missing += missing;
      }
      return total;
    },
    listOtherJobs: async (name) => listOtherJobs(await open(name), submissions),
    actOnOtherJobs: async (request) => actOnOtherJobs(await open(request.connection), request),
  };
}
