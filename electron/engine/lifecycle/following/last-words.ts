import { createReadStream, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Database } from 'better-sqlite3';
import type { HeldGroup } from '../../../../core/api/holds.ts';
import { Ledger } from '../../store/ledger.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';

const TAIL_BYTES = 4000;
const LINES = 6;

/** The end of a job's fetched standard error, or else of its output, where many solvers put their errors. */
export async function lastWordsOf(
  database: Database,
  record: SubmissionRecord,
  { proc, plan }: JobRecord,
): Promise<HeldGroup['example']['lastWords']> {
  const ledger = new Ledger(database);
  for (const stream of ['stderr', 'stdout'] as const) {
    const path = ledger.streamOf(record.id, proc, plan[stream]);
    if (!path) continue;
    const tail = await text(createReadStream(path, { start: Math.max(0, statSync(path).size - TAIL_BYTES) }));
    const lines = tail.split(/\r?\n/).filter((line) => line.trim());
    if (lines.length) return { stream, text: lines.slice(-LINES).join('\n') };
  }
  return undefined;
}
