import * as v from 'valibot';
import { withInputs, type Commands, type Provenance } from '../../../core/study/provenance/made-from.ts';
import type { JobState } from '../../../core/study/submission.ts';
import { submitterSchema } from '../../../core/submit/world.ts';
import { keyOf } from './ledger.ts';
import { readStored, Store } from './store.ts';

export interface Recorded {
  provenance: Provenance;
  commands: Commands;
}

/** Looking at each of 100,000 entries would take longer than all the rest. */
const listOf = <Entry>(): v.GenericSchema<Entry[]> => v.custom<Entry[]>(Array.isArray);

const provenanceSchema = v.object({
  submitter: submitterSchema,
  basis: v.optional(v.string()),
  deckMacros: v.array(v.string()),
  sources: listOf<Provenance['sources'][number]>(),
  groups: listOf<Provenance['groups'][number]>(),
  statements: listOf<Provenance['statements'][number]>(),
  runs: listOf<Provenance['runs'][number]>(),
  doubt: v.optional(v.object({ kind: v.literal('command'), words: v.string() })),
});
const commandsSchema = v.object({ common: v.record(v.string(), v.string()), runs: listOf<Commands['runs'][number]>() });

export interface JobStanding {
  state: JobState;
  unfetched: 0 | 1;
}

/** A submission of a study that the pool has, or may yet get. */
export interface Counted {
  id: number;
  deleted: 0 | 1;
  /** Changes with its record. */
  version: string;
}

/** What each submission's runs were made from, and the digests of the user's files. */
export class ProvenanceStore extends Store {
  save(submission: number, { provenance, commands }: Recorded): void {
    this.run(
      `INSERT INTO made_from VALUES (?, 1, ?, ?) ON CONFLICT DO UPDATE
         SET revision = revision + 1, record_json = excluded.record_json, commands_json = excluded.commands_json`,
      submission,
      JSON.stringify(provenance),
      JSON.stringify(commands),
    );
  }

  /** For held jobs that were sent their files again. `fresh` has just those. */
  setInputs(submission: number, procs: number[], fresh: Provenance): void {
    const whole = this.provenance(submission);
    if (whole)
      this.save(submission, { provenance: withInputs(whole, procs, fresh), commands: this.commands(submission) });
  }

  /** Undefined for a submission of an earlier release. */
  provenance(submission: number): Provenance | undefined {
    const json = this.value<string>('SELECT record_json FROM made_from WHERE submission = ?', submission);
    return json === undefined
      ? undefined
      : (readStored(provenanceSchema, json, `submission ${submission}`) as Provenance);
  }

  commands(submission: number): Commands {
    const json = this.value<string>('SELECT commands_json FROM made_from WHERE submission = ?', submission);
    return readStored(commandsSchema, json ?? '', `submission ${submission}`);
  }

  /** Newest first. */
  submissionsOf(file: string): Counted[] {
    return this.#counted("deleted IN (0, 1) AND study = ? AND state != 'not-sent' ORDER BY id DESC", keyOf(file));
  }

  /** Sent or not. */
  newestOf(file: string): number | undefined {
    return this.value('SELECT id FROM submissions WHERE deleted = 0 AND study = ? ORDER BY id DESC', keyOf(file));
  }

  submission(id: number): Counted | undefined {
    return this.#counted('id = ?', id)[0];
  }

  /** By `proc`. */
  caseIds(submission: number): number[] {
    const query = 'SELECT json_group_array(case_id) FROM (SELECT case_id FROM runs WHERE submission = ? ORDER BY proc)';
    return JSON.parse(this.value(query, submission)!);
  }

  /** By `proc`. Most jobs stand alike, and only the others are read. */
  states(submission: number): JobStanding[] {
    const read = this.database.transaction(() => {
      const [commonest, ...others] = this.rows<JobStanding & { jobs: number }>(
        'SELECT state, unfetched, count(*) AS jobs FROM jobs WHERE submission = ? GROUP BY 1, 2 ORDER BY 3 DESC',
        submission,
      );
      if (!commonest) return [];
      const states = new Array<JobStanding>(others.reduce((sum, { jobs }) => sum + jobs, commonest.jobs)).fill(
        commonest,
      );
      const query =
        'SELECT proc FROM jobs INDEXED BY jobs_by_state WHERE submission = ? AND state = ? AND unfetched = ?';
      for (const group of others) {
        for (const proc of this.column<number>(query, submission, group.state, group.unfetched)) states[proc] = group;
      }
      return states;
    });
    return read();
  }

  /** Changes when any process writes to the history. */
  revision(): string {
    return this.value("SELECT total_changes() || ' ' || data_version FROM pragma_data_version")!;
  }

  digest(path: string, stamp: string): string | undefined {
    return this.value('SELECT digest FROM digests WHERE path_key = ? AND stamp = ?', keyOf(path), stamp);
  }

  saveDigests(digests: { path: string; stamp: string; digest: string }[]): void {
    const replace = 'REPLACE INTO digests VALUES (?, ?, ?)';
    this.write(() => digests.forEach(({ path, stamp, digest }) => this.run(replace, keyOf(path), stamp, digest)));
  }

  #counted(clauses: string, value: string | number): Counted[] {
    return this.rows(
      `SELECT id, deleted, token || ' ' || coalesce(revision, file) AS version
         FROM submissions LEFT JOIN made_from ON submission = id WHERE ${clauses}`,
      value,
    );
  }
}
