import type { Stats } from 'node:fs';
import type { Database, Statement } from 'better-sqlite3';

export interface ResultRecord {
  stamp: string;
  /** Its path on the access point. */
  origin: string;
  /** Changes when that file does. */
  version: string;
  /** Where the user's own file of that name was set aside. */
  original: string | null;
}

/** Tells a file from an edited one. A folder's own time changes with its contents, so it has none. */
export function stampOf(stats: Stats): string {
  return stats.isDirectory() ? 'folder' : `${stats.size} ${stats.mtimeMs}`;
}

const keyOf = (path: string): string => (process.platform === 'linux' ? path : path.toLowerCase());

/** What the runs of one submit file have put on the user's computer. */
export class ResultLedger {
  readonly #database: Database;
  readonly #file: string;
  readonly #select: Statement<[string, string], ResultRecord>;
  readonly #insert: Statement;
  readonly #delete: Statement;

  constructor(database: Database, submitFile: string) {
    this.#database = database;
    this.#file = keyOf(submitFile);
    this.#select = database.prepare('SELECT stamp, origin, version, original FROM results WHERE file = ? AND path = ?');
    this.#insert = database.prepare('REPLACE INTO results VALUES (@file, @path, @stamp, @origin, @version, @original)');
    this.#delete = database.prepare('DELETE FROM results WHERE file = ? AND path = ? AND stamp != ?');
  }

  /** More than one only where a delivery was interrupted. */
  at(path: string): ResultRecord[] {
    return this.#select.all(this.#file, keyOf(path));
  }

  /** The delivery that is still at `path`, untouched. */
  current(path: string, stats: Stats | undefined): ResultRecord | undefined {
    return stats && this.at(path).find(({ stamp }) => stamp === stampOf(stats));
  }

  /** The files that came from a folder of the access point, by their paths in it. `folder` ends in a slash. */
  filesFrom(folder: string): { path: string; bytes: number }[] {
    return this.#database
      .prepare<[string, string], ResultRecord>(
        "SELECT * FROM results WHERE file = ? AND instr(origin, ?) = 1 AND stamp != 'folder' ORDER BY origin",
      )
      .all(this.#file, folder)
      .map(({ origin, stamp }) => ({ path: origin.slice(folder.length), bytes: parseInt(stamp) }));
  }

  /** Records a delivery before `deliver` makes it, so that a crash never leaves a result that passes for an input. */
  record(path: string, result: ResultRecord, deliver: () => void): void {
    this.#insert.run({ ...result, file: this.#file, path: keyOf(path) });
    deliver();
    this.#delete.run(this.#file, keyOf(path), result.stamp);
  }
}
