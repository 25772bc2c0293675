import type { EarlierUsage, RerunCalls } from '../../../../core/api/reruns.ts';
import { SAME_FILE } from '../../store/rerun-store.ts';
import type { Tracker } from '../step/tracker.ts';
import { fileChanges } from './file-changes.ts';

/** Older runs say less of what the job needs today. */
const SUBMISSIONS_CONSULTED = 5;

export function rerunCalls(tracker: Tracker): RerunCalls {
  const { history, database } = tracker;
  return {
    fileChanges: (request) => fileChanges(tracker, request),

    async markJobs({ submission, procs, as }) {
      const mark = database.prepare(
        `UPDATE jobs SET state = @as, progress_json = json_patch(progress_json, @patch)
         WHERE submission = @submission AND proc = @proc AND state IN ('succeeded', 'failed') AND state != @as`,
      );
      const patch = JSON.stringify({
        state: as,
        isJudged: true,
        isMarked: true,
        failedBecause: as === 'failed' ? 'Marked as failed' : null,
      });
      const markAll = database.transaction(() => {
        const reruns = history.reruns.latest(submission);
        const runs = [...new Set(procs)].map((proc) => reruns.get(proc) ?? { submission, proc });
        return runs.filter((run) => mark.run({ submission: run.submission, proc: run.proc, as, patch }).changes);
      });
      const marked = markAll.immediate();
      for (const id of new Set(marked.map((run) => run.submission))) history.announce(id);
      return marked.length;
    },

    // Where nothing succeeded, the jobs may all have ended before they needed much.
    async earlierUsage(file) {
      const succeeded = "jobs.submission = submissions.id AND jobs.state = 'succeeded'";
      return database
        .prepare<[string, number], EarlierUsage>(
          `SELECT count(*) AS jobs, max(progress_json ->> 'memoryMb') AS memoryMb, max(progress_json ->> 'diskKb') AS diskKb
           FROM jobs WHERE progress_json ->> 'diskKb' IS NOT NULL AND submission IN (
             SELECT id FROM submissions
             WHERE ${SAME_FILE} AND NOT deleted AND EXISTS (SELECT 1 FROM jobs WHERE ${succeeded})
             ORDER BY id DESC LIMIT ?)`,
        )
        .get(file, SUBMISSIONS_CONSULTED)!;
    },
  };
}
