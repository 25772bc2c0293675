import type { Database, Statement } from 'better-sqlite3';

/** A file on the user's computer, as it is at one moment. */
export interface InputVersion {
  source: string;
  mode: number;
  /** Changes whenever the file does. */
  version: string;
  name: string;
  bytes: number;
}

export interface KeptInput extends InputVersion {
  /** Its name in the store. Equal files share one. */
  stored: string;
  /** The stored file's own time, in milliseconds. Null while it is still arriving. */
  storedAt: number | null;
}

const SELECT = 'SELECT source, mode, version, name, bytes, stored, stored_at AS storedAt FROM kept_inputs';

/** What Perch has left in one account's store of inputs. The store itself has the last word. */
export class KeptInputs {
  readonly #database: Database;
  readonly #account: string;
  readonly #find: Statement<[string, string, number], KeptInput>;

  constructor(database: Database, account: string) {
    this.#database = database;
    this.#account = account;
    this.#find = database.prepare(`${SELECT} WHERE account = ? AND source = ? AND mode = ?`);
  }

  /** The last version that was sent from this path. */
  find({ source, mode }: InputVersion): KeptInput | undefined {
    return this.#find.get(this.#account, source, mode);
  }

  /** The likeliest to be equal: one of the same name and size, from the same path or else the last used. */
  alike(input: InputVersion): KeptInput | undefined {
    return this.#database
      .prepare<[InputVersion & { account: string }], KeptInput>(
        `${SELECT} WHERE account = @account AND name = @name AND bytes = @bytes AND mode = @mode
         AND stored_at IS NOT NULL ORDER BY source = @source DESC, used_at DESC LIMIT 1`,
      )
      .get({ ...input, account: this.#account });
  }

  unusedSince(time: number): KeptInput[] {
    const query = `${SELECT} WHERE account = ? AND used_at < ?`;
    return this.#database.prepare<[string, number], KeptInput>(query).all(this.#account, time);
  }

  save(inputs: KeptInput[]): void {
    const insert = this.#database.prepare(
      'REPLACE INTO kept_inputs VALUES (@account, @source, @mode, @version, @name, @bytes, @stored, @storedAt, @now)',
    );
    const common = { account: this.#account, now: Date.now() };
    this.#database.transaction(() => inputs.forEach((input) => insert.run({ ...input, ...common }))).immediate();
  }

  /** Gives those that no other path shares, whose stored files can go. */
  forget(inputs: KeptInput[]): KeptInput[] {
    const drop = this.#database.prepare('DELETE FROM kept_inputs WHERE account = ? AND source = ? AND mode = ?');
    const sharer = this.#database.prepare('SELECT 1 FROM kept_inputs WHERE account = ? AND stored = ?');
    const forget = this.#database.transaction(() => {
      for (const { source, mode } of inputs) drop.run(this.#account, source, mode);
      return inputs.filter(({ stored }) => !sharer.get(this.#account, stored));
    });
    return forget.immediate();
  }
}
