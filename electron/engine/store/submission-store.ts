import * as v from 'valibot';
import { count } from '../../../core/amounts.ts';
import { connectionSchema, type Connection } from '../../../core/connection.ts';
import { toFailure, type Failure, type PerchError } from '../../../core/errors.ts';
import { filled, mapValues } from '../../../core/study/plan/late-values.ts';
import { storedPlan, type Plan, type StoredPlan } from '../../../core/study/plan/plan.ts';
import { clustersSchema, type Clusters } from '../../../core/study/clusters.ts';
import { openStates, stuckSchema, type Stuck, type SubmissionState } from '../../../core/study/submission.ts';
import { keyOf } from './ledger.ts';
import { readStored, Store, unlessUnreadable } from './store.ts';

/** What the user decided when submitting, which a rerun need not ask again. */
const choicesSchema = v.object({
  force: v.boolean(),
  allowCommands: v.boolean(),
  /**
   * What earlier runs put in the user's folders is `sent` like any file, or `left-out` of the folders that are sent,
   * or `undone`: left out of `queue matching` too, and with the originals of the inputs that it changed.
   */
  results: v.picklist(['sent', 'left-out', 'undone']),
  /** The places in the file of the only jobs to send. */
  jobs: v.optional(v.array(count)),
  /** For each of `jobs`, the `$(Process)` and `$(ItemIndex)` that it keeps, where rows have moved. */
  numbers: v.optional(v.array(v.tuple([count, count]))),
  /** Its jobs were picked by how their cases stood: the new, failed and out of date, all, or those with these keys. */
  due: v.optional(v.union([v.picklist(['changed', 'all']), v.array(v.string())])),
  /** What the user is told of failed cases that this rerun no longer found in the file. */
  casesGone: v.optional(v.string()),
  /** Those jobs are reruns of the `procs` of the submission that this one resubmits, with the rows that `rowsOf` had. */
  part: v.optional(v.object({ procs: v.array(count), isEdited: v.boolean(), freshRows: v.boolean(), rowsOf: count })),
  /** The digest of the submit file when an edit that it lacks was sent. While it still has it, it has no news. */
  editedFrom: v.optional(v.string()),
  /** Its runs came with an exported study, from someone else's pool. */
  isImported: v.optional(v.boolean()),
});
export type Choices = v.InferOutput<typeof choicesSchema>;

const optionalText = v.optional(v.string());
const failureFields = v.object({ code: v.string(), message: v.string(), detail: optionalText, link: optionalText });
const failureSchema = v.nullable(v.custom<Failure>((failure) => v.is(failureFields, failure)));

/** What is known of a submission before a byte is sent. */
export interface Intent {
  token: string;
  file: string;
  connection: Connection;
  choices: Choices;
  resubmits: number | null;
  root: string;
}

export interface SubmissionRecord extends Intent {
  id: number;
  createdAt: number;
  state: SubmissionState;
  sentAt: number | null;
  /** The first of `clusters`. */
  cluster: number | null;
  clusters: Clusters;
  logOffset: number;
  logZone: number | null;
  logBroken: 0 | 1;
  seenAt: number | null;
  stuck: Stuck | null;
  setAside: string | null;
  fetchPaused: 0 | 1;
  failure: Failure | null;
  name: string;
  note: string;
  archived: 0 | 1;
  /** It is out of the history, and kept only so that its files are still known for results. */
  deleted: 0 | 1;
  /** Its stored values are unreadable. It can be listed and forgotten, but must not be acted on. */
  damage?: PerchError;
}

type JsonField = 'connection' | 'choices' | 'clusters' | 'stuck' | 'failure';
type Row = Omit<SubmissionRecord, JsonField> & Record<JsonField, string>;

const SELECT = `
  SELECT id, token, file, connection_json AS connection, choices_json AS choices, created_at AS createdAt, state,
    resubmits, root, sent_at AS sentAt, cluster, clusters_json AS clusters, log_offset AS logOffset, log_zone AS logZone,
    log_broken AS logBroken, seen_at AS seenAt, stuck_json AS stuck, set_aside AS setAside, fetch_paused AS fetchPaused,
    coalesce(failure_json, 'null') AS failure, name, note, archived, deleted
  FROM submissions`;

function recordOf(row: Row): SubmissionRecord {
  const what = `submission ${row.id}`;
  return unlessUnreadable<SubmissionRecord, SubmissionRecord>(
    () => ({
      ...row,
      connection: readStored(connectionSchema, row.connection, what),
      choices: readStored(choicesSchema, row.choices, what),
      clusters: readStored(clustersSchema, row.clusters, what),
      stuck: readStored(v.nullable(stuckSchema), row.stuck, what),
      failure: readStored(failureSchema, row.failure, what),
    }),
    (damage) => ({
      ...row,
      connection: { kind: 'local', name: 'Unknown connection' },
      choices: { force: false, allowCommands: false, results: 'left-out' },
      clusters: [],
      stuck: null,
      failure: toFailure(damage),
      damage,
    }),
  );
}

/** Only engine/lifecycle/step/states.ts changes a submission's state. */
export class SubmissionStore extends Store {
  /** Gives its id. A retry passes the id of the submission that it replaces. */
  add(
    intent: Intent,
    text: string,
    { jobs: _jobs, folders: _folders, decks: _decks, ...plan }: Plan,
    replaces?: number,
  ): number {
    const label = this.row<object>('DELETE FROM submissions WHERE id = ? RETURNING name, note', replaces ?? null);
    const study = keyOf(intent.file);
    this.run('UPDATE studies SET archived = 0 WHERE study = ?', study);
    const { lastInsertRowid } = this.run(
      `INSERT INTO submissions
           (id, token, file, study, name, note, connection_json, choices_json, created_at, state, resubmits, root)
         VALUES (@id, @token, @file, @study, @name, @note, @connection, @choices, @now, 'sending', @resubmits, @root)`,
      {
        ...intent,
        ...(label ?? { name: '', note: '' }),
        study,
        id: replaces ?? null,
        connection: JSON.stringify(intent.connection),
        choices: JSON.stringify(intent.choices),
        now: Date.now(),
      },
    );
    this.run('INSERT INTO plans VALUES (?, ?, ?)', lastInsertRowid, text, JSON.stringify(plan));
    return Number(lastInsertRowid);
  }

  find(id: number): SubmissionRecord | undefined {
    return this.#select('WHERE id = ?', id)[0];
  }

  withToken(token: string): SubmissionRecord | undefined {
    return this.#select('WHERE token = ?', token)[0];
  }

  unfinished(): SubmissionRecord[] {
    return this.#select(`WHERE state IN (${openStates.map(() => '?').join()})`, ...openStates);
  }

  newestFirst(offset: number, limit: number): SubmissionRecord[] {
    return this.#select('WHERE NOT deleted ORDER BY id DESC LIMIT ? OFFSET ?', limit, offset);
  }

  withDeleted(): SubmissionRecord[] {
    return this.#select('ORDER BY id DESC');
  }

  count(): number {
    return this.value('SELECT count(*) FROM submissions WHERE deleted = 0')!;
  }

  text(id: number): string {
    return this.value('SELECT text FROM plans WHERE submission = ?', id)!;
  }

  planPart<Part extends keyof StoredPlan>(id: number, part: Part): StoredPlan[Part] {
    const query = 'SELECT iif(json_valid(plan_json), plan_json -> ?, NULL) FROM plans WHERE submission = ?';
    const json = this.value<string>(query, part, id);
    return readStored(storedPlan[part], json ?? '', `submission ${id}`) as StoredPlan[Part];
  }

  /** As its first cluster has them. */
  commands(id: number): Record<string, string> {
    const { cluster, root } = this.find(id)!;
    return mapValues(this.planPart(id, 'commands'), (value) => filled(value, { cluster: cluster ?? 0, root }));
  }

  queue(id: number): Plan['queue'] {
    return this.planPart(id, 'queue');
  }

  addUploads(id: number, uploads: Plan['uploads']): void {
    this.run(
      "UPDATE plans SET plan_json = json_set(plan_json, '$.uploads', json(?)) WHERE submission = ?",
      JSON.stringify([...this.planPart(id, 'uploads'), ...uploads]),
      id,
    );
  }

  markLaunched(id: number): void {
    this.#update(id, 'sent_at = ?', Date.now());
  }

  setClusters(id: number, clusters: Clusters): void {
    this.#update(id, 'cluster = ?, clusters_json = ?', clusters[0]!.number, JSON.stringify(clusters));
  }

  markSeen(id: number, time: number): void {
    this.#update(id, 'seen_at = ?', time);
  }

  /** Whatever log there is now is read from its start. */
  markLogBroken(id: number): void {
    this.#update(id, 'log_broken = 1, log_offset = 0');
  }

  setStuck(id: number, stuck: Stuck | null): void {
    this.#update(id, 'stuck_json = ?', JSON.stringify(stuck));
  }

  setFailure(id: number, failure: Failure | null): void {
    this.#update(id, 'failure_json = ?', failure && JSON.stringify(failure));
  }

  setLogPlace(id: number, offset: number, zone: number | null): void {
    this.#update(id, 'log_offset = ?, log_zone = ?', offset, zone);
  }

  pauseFetching(id: number, isPaused: boolean): void {
    this.#update(id, 'fetch_paused = ?', Number(isPaused));
  }

  setDatedFolder(id: number, folder: string | null): void {
    this.#update(id, 'set_aside = ?', folder);
  }

  #update(id: number, assignments: string, ...values: (string | number | null)[]): void {
    this.run(`UPDATE submissions SET ${assignments} WHERE id = ?`, ...values, id);
  }

  #select(clauses: string, ...values: (string | number)[]): SubmissionRecord[] {
    return this.rows<Row>(`${SELECT} ${clauses}`, ...values).map(recordOf);
  }
}
