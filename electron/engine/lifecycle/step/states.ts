import type { Database } from 'better-sqlite3';
import type { SubmissionState } from '../../../../core/study/submission.ts';
import type { Failure } from '../../../../core/errors.ts';

export type Happening = 'accepted' | 'refused' | 'lost touch' | 'retry' | 'all home' | 'forget';

/** Every change of a submission's state. It starts as `sending`. A test holds docs/lifecycle.md to this table. */
export const transitions: Record<SubmissionState, Partial<Record<Happening, SubmissionState>>> = {
  sending: { accepted: 'submitted', refused: 'not-sent', 'lost touch': 'unknown' },
  unknown: { accepted: 'submitted', refused: 'not-sent', 'lost touch': 'unknown', forget: 'forgotten' },
  'not-sent': { retry: 'sending' },
  submitted: { 'all home': 'finished', forget: 'forgotten' },
  finished: {},
  forgotten: {},
};

/** The only way to change a state. Call it in a transaction, with the lease. It throws for what the table lacks. */
export function move(database: Database, id: number, happening: Happening, failure?: Failure): void {
  const from = database
    .prepare<[number], SubmissionState>('SELECT state FROM submissions WHERE id = ?')
    .pluck()
    .get(id);
  const to = from && transitions[from][happening];
  if (!to) throw new Error(`"${happening}" can't happen to submission ${id}, which is ${from}.`);
  database
    .prepare("UPDATE submissions SET state = ?, failure_json = ?, stuck_json = 'null' WHERE id = ?")
    .run(to, failure ? JSON.stringify(failure) : null, id);
}
