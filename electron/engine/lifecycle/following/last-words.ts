import { createReadStream, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Database } from 'better-sqlite3';
import type { HeldGroup } from '../../../../core/api/holds.ts';
import type { PlannedJob } from '../../../../core/plan/plan.ts';
import type { Platform } from '../../../../core/submit/world.ts';
import { homeOf } from '../../../../core/plan/results.ts';
import { ResultLedger } from '../../store/submission-results.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';

const TAIL_BYTES = 4000;
const LINES = 6;

/** The end of a job's fetched standard error, or else of its output, where many solvers put their errors. */
export async function lastWordsOf(
  database: Database,
  record: SubmissionRecord,
  job: PlannedJob,
): Promise<HeldGroup['example']['lastWords']> {
  const ledger = new ResultLedger(database, record.file);
  for (const stream of ['stderr', 'stdout'] as const) {
    const staged = job[stream];
    const path = staged && homeOf(job, staged, process.platform as Platform)?.to;
    if (!path) continue;
    const stats = statSync(path, { throwIfNoEntry: false });
    // A file of that name may be another job's, or left from an earlier run.
    if (!stats || ledger.current(path, stats)?.origin !== `${record.root}/${staged}`) continue;
    const tail = await text(createReadStream(path, { start: Math.max(0, stats.size - TAIL_BYTES) }));
    const lines = tail.split(/\r?\n/).filter((line) => line.trim());
    if (lines.length) return { stream, text: lines.slice(-LINES).join('\n') };
  }
  return undefined;
}
