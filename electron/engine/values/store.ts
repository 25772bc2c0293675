import type { CaseRun } from '../../../core/api/values.ts';
import type { LateText } from '../../../core/submit/late.ts';
import type { Fate } from '../../../core/study/result-files.ts';
import type { Run } from '../../../core/study/standing.ts';
import type { JobState } from '../../../core/study/submission.ts';
import type { Reading } from '../../../core/study/values/value.ts';
import { FOLDER, isDeck, keyOf } from '../store/ledger.ts';
import { Store } from '../store/store.ts';

export interface StoredRun {
  proc: number;
  state: JobState;
  unfetched: number;
  /** Null where its record is damaged. */
  plan:
    | [
        index: number,
        folder: string,
        mirror: string | null,
        stdout: LateText | null,
        stderr: LateText | null,
        remaps: [LateText, LateText][] | null,
        listed: LateText[] | null,
      ]
    | null;
}

export interface StoredFile {
  proc: number;
  origin: string;
  home: string;
  path: string | null;
  stamp: string;
  fate: Fate;
}

export interface Verdict {
  proc: number;
  fault: string | undefined;
  /** No reading behind it can change. */
  isFinal: boolean;
}

const CHOSEN = 'submission = ? AND proc IN (SELECT value FROM json_each(?))';
const PLAN = `json_extract(plan_json, '$.index', '$.folder', '$.mirror', '$.stdout', '$.stderr', '$.remaps', '$.listed')`;
const IS_HOME = "state IN ('succeeded', 'failed', 'removed') AND NOT unfetched";

/** Its exit code and the other rules have passed it, and the user has not marked it. */
const IS_OPEN_TO_LIMITS = `NOT unfetched AND json_valid(progress_json) AND progress_json ->> 'isMarked' IS NULL
  AND (state = 'succeeded' OR state = 'failed' AND progress_json ->> 'failedBecause' = verdicts.fault)`;

/** What was read from each run, what it is read from, and how it fared against the limits. Rules are known by a digest. */
export class ValueStore extends Store {
  readings(submission: number, procs: number[], rule: string): Map<number, Reading> {
    const rows = this.rows<{ proc: number; value: number | string | null; note: string }>(
      `SELECT proc, value, note FROM readings WHERE rule = ? AND ${CHOSEN}`,
      rule,
      submission,
      JSON.stringify(procs),
    );
    return new Map(
      rows.map(({ proc, value, note }) => [proc, value === null ? { value, why: note } : { value, line: note }]),
    );
  }

  keep(submission: number, readings: [proc: number, rule: string, Reading][]): void {
    if (!readings.length) return;
    this.write(() => {
      // It may have been deleted while its files were read.
      if (!this.value('SELECT 1 FROM submissions WHERE id = ?', submission)) return;
      for (const [proc, rule, reading] of readings) {
        const note = reading.value === null ? reading.why : reading.line;
        this.run('REPLACE INTO readings VALUES (?, ?, ?, ?, ?)', submission, rule, proc, reading.value, note);
      }
    });
  }

  unread(submission: number, rule: string): number[] {
    const read = 'SELECT proc FROM readings WHERE submission = @submission AND rule = @rule';
    const query = `SELECT proc FROM jobs WHERE submission = @submission AND ${IS_HOME} AND proc NOT IN (${read})`;
    return this.column(query, { submission, rule });
  }

  runs(submission: number, procs: number[]): StoredRun[] {
    const query = `SELECT proc, state, unfetched, iif(json_valid(plan_json), ${PLAN}, 'null') AS plan FROM jobs WHERE ${CHOSEN}`;
    const rows = this.rows<Omit<StoredRun, 'plan'> & { plan: string }>(query, submission, JSON.stringify(procs));
    return rows.map(({ proc, state, unfetched, plan }) => ({ proc, state, unfetched, plan: JSON.parse(plan) }));
  }

  /** What the runs returned. A filled deck is an input. */
  files(submission: number, procs: number[]): Map<number, StoredFile[]> {
    const query = `SELECT proc, origin, home, path, stamp, fate FROM files INDEXED BY files_by_job
      WHERE ${CHOSEN} AND stamp != '${FOLDER}'`;
    const files = this.rows<StoredFile>(query, submission, JSON.stringify(procs)).filter((file) => !isDeck(file));
    return Map.groupBy(files, ({ proc }) => proc);
  }

  /** What a run has left on the access point. An origin starts with the submission's folder there. */
  left(submission: number, proc: number): { origin: string; home: string; reason: string }[] {
    const query = `SELECT result_json ->> 'origin' AS origin, result_json ->> 'to' AS home, reason FROM left_results
      WHERE submission = ? AND proc = ? AND json_valid(result_json)`;
    return this.rows(query, submission, proc);
  }

  caseRun({ submission, proc }: Run): CaseRun | undefined {
    return this.row(
      `SELECT submission, proc, state, iif(json_valid(plan_json), plan_json ->> 'label', '') AS label FROM jobs WHERE submission = ? AND proc = ?`,
      submission,
      proc,
    );
  }

  /** Oldest first. */
  submissionsOf(file: string): number[] {
    return this.column(`SELECT id FROM submissions WHERE deleted = 0 AND study = ? ORDER BY id`, keyOf(file));
  }

  /** The runs that these limits have yet to judge for good. With no limits, those that any have judged. */
  unjudged(submission: number, limits: string | undefined): number[] {
    if (!limits) return this.column('SELECT proc FROM verdicts WHERE submission = ?', submission);
    const query = `SELECT proc FROM jobs LEFT JOIN verdicts USING (submission, proc)
      WHERE submission = ? AND state IN ('succeeded', 'failed') AND limits IS NOT ? AND ${IS_OPEN_TO_LIMITS}`;
    return this.column(query, submission, limits);
  }

  /** Gives whether any run's state or reason has changed. */
  judge(submission: number, limits: string | undefined, verdicts: Verdict[]): boolean {
    const earlier = `SELECT iif(state = 'failed', fault, NULL) AS fault FROM jobs LEFT JOIN verdicts USING (submission, proc)
      WHERE submission = ? AND proc = ? AND ${IS_OPEN_TO_LIMITS}`;
    const change = `UPDATE jobs SET state = @state,
        progress_json = json_patch(progress_json, json_object('state', @state, 'failedBecause', @fault))
      WHERE submission = @submission AND proc = @proc`;
    let hasChanged = false;
    this.write(() => {
      for (const { proc, fault = null, isFinal } of verdicts) {
        const was = this.row<{ fault: string | null }>(earlier, submission, proc);
        if (was && was.fault !== fault) {
          this.run(change, { submission, proc, fault, state: fault ? 'failed' : 'succeeded' });
          hasChanged = true;
        }
        if (!limits || !was) this.run('DELETE FROM verdicts WHERE submission = ? AND proc = ?', submission, proc);
        else this.run('REPLACE INTO verdicts VALUES (?, ?, ?, ?)', submission, proc, isFinal ? limits : null, fault);
      }
    });
    return hasChanged;
  }
}
