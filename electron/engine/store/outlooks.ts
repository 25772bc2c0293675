import { estimate, paceSchema, type Pace, type Standing } from '../../../core/study/progress/estimate.ts';
import type { Outlook } from '../../../core/study/progress/outlook.ts';
import type { JobState } from '../../../core/study/submission.ts';
import { SAME_FILE } from './rerun-store.ts';
import { readStored, Store, unlessUnreadable } from './store.ts';
import { SubmissionStore, type SubmissionRecord } from './submission-store.ts';

/** Its files are saved when it is evicted, so that it can go on where it was. */
export const resumes = (command: (name: string) => string): boolean =>
  /evict/i.test(command('when_to_transfer_output')) || command('checkpoint_exit_code') !== '';

/** So many of the latest jobs in each state stand for all. */
const LATEST = `SELECT rowid FROM jobs INDEXED BY jobs_by_state
  WHERE submission = @submission AND state = @state ORDER BY rowid DESC LIMIT 500`;
const FRESH_MS = 10_000;

const TIMES = `progress_json ->> 'startedAt' AS startedAt, progress_json ->> 'endedAt' AS endedAt,
  1000 * (progress_json ->> '$.earlierEvictions.seconds') AS carried`;
const HAS_STARTED = `iif(json_valid(progress_json), progress_json ->> 'startedAt', NULL)`;

type Times = Record<'startedAt' | 'endedAt' | 'carried', number>;

const paceIn = (json: string | null | undefined): Pace | undefined =>
  json ? unlessUnreadable(() => readStored(paceSchema, json, 'a job’s progress')) : undefined;

/** Jobs' progress numbers, and what they and the run times say of when a submission will end. */
export class Outlooks extends Store {
  readonly #known = new Map<number, { key: string; keepsWork: boolean; outlook: Outlook }>();

  /** `asOf` is for one that is not live, whose end can't be known. Undefined when no job runs or waits. */
  of(record: SubmissionRecord, counts: Record<JobState, number>, asOf: number | null): Outlook | undefined {
    const { id, state, stuck, damage } = record;
    if (state !== 'submitted' || damage || !(counts.running + counts.idle)) return void this.#known.delete(id);
    const now = asOf ?? Date.now();
    const sightings = this.value('SELECT total(seen_at) FROM paces WHERE submission = ?', id);
    const key = JSON.stringify([record.token, counts, sightings, Math.floor(now / FRESH_MS)]);
    let known = this.#known.get(id);
    if (known?.key !== key) {
      const keepsWork = known?.keepsWork ?? this.#keepsWork(id);
      known = { key, keepsWork, outlook: estimate(this.#standing(record, now, counts.idle, keepsWork)) };
      this.#known.set(id, known);
    }
    return asOf === null && !stuck ? known.outlook : { partDone: known.outlook.partDone };
  }

  pace(submission: number, proc: number, attempt: number): Pace | undefined {
    const query = 'SELECT pace_json FROM paces WHERE submission = ? AND proc = ? AND attempt = ?';
    return paceIn(this.value(query, submission, proc, attempt));
  }

  setPace(submission: number, proc: number, attempt: number, rule: string, pace: Pace | undefined): void {
    if (!pace) return void this.run('DELETE FROM paces WHERE submission = ? AND proc = ?', submission, proc);
    const values = [submission, proc, attempt, rule, pace.last.at, JSON.stringify(pace)];
    this.run('REPLACE INTO paces VALUES (?, ?, ?, ?, ?, ?)', ...values);
  }

  /** What another progress number said no longer holds. */
  keepOnly(submission: number, rule: string): void {
    const others = 'FROM paces WHERE submission = ? AND rule != ?';
    if (this.value(`SELECT 1 ${others}`, submission, rule)) this.run(`DELETE ${others}`, submission, rule);
  }

  #keepsWork(id: number): boolean {
    const commands = Object.entries(unlessUnreadable(() => new SubmissionStore(this.database).commands(id)) ?? {});
    return resumes((name) => commands.findLast(([each]) => each.toLowerCase() === name)?.[1] ?? '');
  }

  #standing({ id, file }: SubmissionRecord, now: number, waiting: number, keepsWork: boolean): Standing {
    const timesOf = <Row extends Times>(row: Row): Row => (keepsWork ? row : { ...row, carried: 0 });
    const ended = (submission: number, state: JobState): Standing['ended'] =>
      this.rows<Times>(`SELECT ${TIMES} FROM jobs WHERE rowid IN (${LATEST}) AND ${HAS_STARTED}`, {
        submission,
        state,
      }).flatMap((row) => (row.endedAt ? { ...timesOf(row), hasFailed: state === 'failed' } : []));
    const running = this.rows<Times & { pace: string | null }>(
      `SELECT ${TIMES}, iif(attempt = progress_json ->> 'attempts', pace_json, NULL) AS pace
         FROM jobs INDEXED BY jobs_by_state LEFT JOIN paces USING (submission, proc) WHERE submission = ? AND state = 'running' AND ${HAS_STARTED}`,
      id,
    );
    const succeeded = ended(id, 'succeeded');
    const earlier = succeeded.length
      ? undefined
      : this.value<number>(
          `SELECT id FROM submissions WHERE ${SAME_FILE} AND id < ?
             AND EXISTS (SELECT 1 FROM jobs WHERE submission = id AND state = 'succeeded') ORDER BY id DESC`,
          file,
          id,
        );
    return {
      now,
      waiting,
      ended: [...succeeded, ...ended(id, 'failed')],
      running: running.map((row) => ({ ...timesOf(row), pace: paceIn(row.pace) })),
      earlier: earlier ? ended(earlier, 'succeeded').map((job) => job.endedAt - job.startedAt + job.carried) : [],
    };
  }
}
