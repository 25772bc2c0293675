import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { HistoryCalls } from '../../../core/api/history.ts';
import { csvHeading, csvRows } from '../../../core/history/csv.ts';
import { renderSubmitFile } from '../../../core/plan/render.ts';
import type { Session } from '../condor/session.ts';
import { reconcile } from '../lifecycle/following/reconcile.ts';
import type { Parts, Tracker } from '../lifecycle/step/tracker.ts';
import { fileError } from '../workspace/file-errors.ts';
import { actOnOtherJobs, listOtherJobs } from './other-jobs.ts';
import { submissionSearch } from './search.ts';

const JOBS_AT_ONCE = 1000;
/** Without it, Excel takes the file for "ANSI". */
const BYTE_ORDER_MARK = '\uFEFF';

export function historyCalls(
  tracker: Tracker,
  { database, sessions, connections }: Pick<Parts, 'database' | 'sessions' | 'connections'>,
): HistoryCalls {
  const { history } = tracker;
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
      function* text(): Generator<string> {
        yield BYTE_ORDER_MARK + csvHeading(separator);
        for (const id of find(search)) {
          const submission = history.submission(id);
          for (let offset = 0; offset < submission.jobs; offset += JOBS_AT_ONCE) {
            yield csvRows(submission, history.listJobs(id, offset, JOBS_AT_ONCE), separator);
          }
          written += submission.jobs;
        }
      }
      const partial = `${path}.part`;
      try {
        await pipeline(text, createWriteStream(partial));
        await rename(partial, path);
      } catch (error) {
        await rm(partial, { force: true });
        throw fileError(error, path, 'save');
      }
      return written;
    },

    async reconcile({ submission, giveUp = false }) {
      const total = { corrected: 0, missing: 0 };
      for (const id of [submission, ...history.reruns.laterThan(submission)]) {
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
