import { existsSync, lstatSync, type Stats } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Database, Statement } from 'better-sqlite3';
import type { Fate, FileState } from '../../../core/study/result-files.ts';

/** A file or folder that belongs to one run. */
export interface Delivered {
  submission: number;
  /** Its path in the submission's folder on the access point. */
  origin: string;
  /** Null for what several jobs share, such as a log. */
  proc: number | null;
  /** Changes when the file on the access point does. */
  version: string;
  stamp: string;
  /** Where HTCondor would have put it. */
  home: string;
  /** Where it is now. Null if it never came, or another file has taken its place since it was deleted. */
  path: string | null;
  fate: Fate;
  /** Where the user's own file of that name was set aside. */
  original: string | null;
  /** The later submission that it made way for. */
  movedBy: number | null;
}

/** `file` is what the ledger says once the move is made. A file of the user's has none. */
export interface Move {
  from: string;
  to: string;
  file?: Omit<Delivered, 'path'>;
}

export const FOLDER = 'folder';

/** Starts the origin of a filled deck, which is its run's file although no job has returned it. */
export const DECKS = 'filled/';
export const isDeck = ({ origin }: Pick<Delivered, 'origin'>): boolean => origin.startsWith(DECKS);
const IS_DECK = `origin GLOB '${DECKS}*'`;

/** The version of a file whose job has since returned another, which could not take its place yet. */
export const OUTDATED = 'outdated';

/** Tells a file from an edited one. A folder's own time changes with its contents, so it has none. */
export const stampOf = (stats: Stats): string => (stats.isDirectory() ? FOLDER : `${stats.size} ${stats.mtimeMs}`);

export const keyOf = (path: string): string => (process.platform === 'linux' ? path : path.toLowerCase());

/** Undefined too where a file stands in the place of one of its folders, or a drive is away. */
export function lookAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function stateOf({ path, stamp }: Pick<Delivered, 'path' | 'stamp'>): FileState {
  const stats = path === null ? undefined : lookAt(path);
  return !stats ? 'gone' : stampOf(stats) === stamp ? 'intact' : 'edited';
}

const COLUMNS = 'submission, origin, proc, version, stamp, home, path, fate, original, moved_by';
const VALUES = '@submission, @origin, @proc, @version, @stamp, @home, @path, @fate, @original, @movedBy';
export const SELECT_FILES = `SELECT ${COLUMNS} AS movedBy FROM files`;

/** Every file that a run has put on the user's computer, and where it is now. */
export class Ledger {
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(database: Database) {
    this.#database = database;
    if (this.#sql('SELECT 1 FROM moves').get()) this.#write(() => {});
  }

  find(submission: number, origin: string): Delivered | undefined {
    return this.#select('submission = ? AND origin = ?', submission, origin)[0];
  }

  /** The result that was put at `path`. The user may have edited or deleted it since. */
  at(path: string): Delivered | undefined {
    return this.#select('path_key = ?', keyOf(path))[0];
  }

  /** Without folders. An earlier attempt's file does not pass for the result that waits to replace it. */
  filesOf(submission: number, proc?: number): Delivered[] {
    const files = `stamp != '${FOLDER}' ORDER BY proc, home`;
    const found =
      proc === undefined
        ? this.#select(`submission = ? AND ${files}`, submission)
        : this.#select(`submission = ? AND proc = ? AND ${files}`, submission, proc);
    return found.map((file) => (file.version === OUTDATED ? { ...file, fate: 'unsaved', path: null } : file));
  }

  deckAt(submission: number, home: string): Delivered | undefined {
    return this.#select(`home_key = ? AND +submission = ? AND ${IS_DECK}`, keyOf(home), submission)[0];
  }

  /** Whether a deck of the job's has made way for another. */
  hasLostDeck(submission: number, proc: number): boolean {
    const origins = [`${DECKS}${proc}/`, `${DECKS}${proc}0`];
    return (
      this.#select(`submission = ? AND origin > ? AND origin < ? AND fate = 'rerun'`, submission, ...origins).length > 0
    );
  }

  /** One of the submission's other files that has the same home, and one of these fates. */
  namesake({ submission, origin, home }: Omit<Delivered, 'path'>, fates: Fate[]): Delivered | undefined {
    const clauses = `submission = ? AND fate IN (${fates.map(() => '?').join()}) AND home_key = ? AND origin != ?`;
    return this.#select(
      `${clauses} AND stamp != '${FOLDER}' AND NOT ${IS_DECK} LIMIT 1`,
      submission,
      ...fates,
      keyOf(home),
      origin,
    )[0];
  }

  /** What jobs of other submissions, from `first` on, have at the same home or apart by job. Those at home come first. */
  ofOtherRuns({ submission, home }: Pick<Delivered, 'submission' | 'home'>, first: number): Delivered[] {
    const clauses = `home_key = ? AND submission >= ? AND submission != ? AND fate IN ('home', 'shared-name')`;
    return this.#select(
      `${clauses} AND proc NOT NULL AND stamp != '${FOLDER}' AND NOT ${IS_DECK} ORDER BY fate`,
      keyOf(home),
      first,
      submission,
    );
  }

  /** Whether a later submission has returned a file with the same home, which an older one must not pass for. */
  hasNewer({ submission, home }: Pick<Delivered, 'submission' | 'home'>): boolean {
    const clauses = `home_key = ? AND submission > ? AND fate IN ('home', 'shared-name') AND stamp != '${FOLDER}' LIMIT 1`;
    return this.#select(clauses, keyOf(home), submission).length > 0;
  }

  /** For each run whose results have made way for this submission, newest first, the path of one of them. */
  movedBy(submission: number): string[] {
    const query =
      'SELECT path FROM files WHERE moved_by = ? AND path NOT NULL GROUP BY submission ORDER BY submission DESC';
    return this.#sql(query).pluck().all(submission) as string[];
  }

  /** How many of a submission's files have each fate, with the first of them. */
  fates(submission: number): (Pick<Delivered, 'fate' | 'path' | 'home'> & { files: number })[] {
    const query = `SELECT fate, count(*) AS files, min(home) AS home, path FROM files
      WHERE submission = ? AND stamp != '${FOLDER}' GROUP BY fate`;
    return this.#sql(query).all(submission) as ReturnType<Ledger['fates']>;
  }

  hasResultsOf(submitFile: string): boolean {
    const query = 'SELECT DISTINCT file FROM submissions WHERE EXISTS (SELECT 1 FROM files WHERE submission = id)';
    return (this.#sql(query).pluck().all() as string[]).map(keyOf).includes(keyOf(submitFile));
  }

  /** Whether a submission is one of this submit file's. */
  isFrom(submission: number, submitFile: string): boolean {
    const file = this.#sql('SELECT file FROM submissions WHERE id = ?').pluck().get(submission) as string;
    return keyOf(file) === keyOf(submitFile);
  }

  record(file: Delivered): void {
    const keys = { homeKey: keyOf(file.home), pathKey: file.path && keyOf(file.path) };
    this.#sql('UPDATE files SET path = NULL, path_key = NULL WHERE path_key = ?').run(keys.pathKey);
    const replace = `REPLACE INTO files (${COLUMNS}, home_key, path_key) VALUES (${VALUES}, @homeKey, @pathKey)`;
    this.#sql(replace).run({ ...file, ...keys });
  }

  forget({ submission, origin }: Delivered): void {
    this.#sql('DELETE FROM files WHERE submission = ? AND origin = ?').run(submission, origin);
  }

  /**
   * Moves files so that no crash leaves the ledger wrong, and two processes take turns. The moves that `decide` gives
   * are stored first, and are made under the history's lock if it then gives the same again.
   */
  move(decide: () => Move[], make: (move: Move) => void): void {
    const intend = this.#sql(`INSERT INTO moves (${COLUMNS}, source) VALUES (${VALUES}, @source)`);
    let intended: Move[] = [];
    const step = (): boolean => {
      const moves = decide();
      if (moves.length && !isDeepStrictEqual(moves, intended)) {
        for (const { from, to, file } of (intended = moves)) if (file) intend.run({ ...file, path: to, source: from });
        return false;
      }
      for (const { from, to, file } of moves) {
        const isIntact = file && stateOf({ ...file, path: from }) === 'intact';
        make({ from, to, file });
        // Another drive may keep its time less exactly.
        if (file) this.record({ ...file, path: to, stamp: isIntact ? stampOf(lstatSync(to)) : file.stamp });
      }
      return true;
    };
    try {
      while (!this.#write(step));
    } catch (error) {
      this.#write(() => {});
      throw error;
    }
  }

  /** First records those stored moves that were made before a crash or a failure, and drops the rest. */
  #write<Outcome>(work: () => Outcome): Outcome {
    const settleAndWork = this.#database.transaction(() => {
      const moves = this.#sql(`SELECT source, ${COLUMNS} AS movedBy FROM moves ORDER BY rowid`).all();
      for (const { source, ...file } of moves as (Delivered & { source: string })[]) {
        if (stateOf(file) === 'intact' && (!existsSync(source) || stateOf({ ...file, path: source }) !== 'intact'))
          this.record(file);
      }
      if (moves.length) this.#sql('DELETE FROM moves').run();
      return work();
    });
    return settleAndWork.immediate();
  }

  #select(clauses: string, ...values: (string | number)[]): Delivered[] {
    return this.#sql(`${SELECT_FILES} WHERE ${clauses}`).all(...values) as Delivered[];
  }

  #sql(text: string): Statement {
    if (!this.#statements.has(text)) this.#statements.set(text, this.#database.prepare(text));
    return this.#statements.get(text)!;
  }
}
