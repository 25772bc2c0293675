import type { Connection } from '../../../core/api/connections.ts';
import { PerchError } from '../../../core/errors.ts';
import { listInWords } from '../../../core/words.ts';
import type { Database } from './database.ts';

/** The saved connections. Their names ignore letter case. */
export class ConnectionStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  list(): Connection[] {
    const select = this.#database.prepare<[], string>('SELECT connection_json FROM connections ORDER BY name');
    return select
      .pluck()
      .all()
      .map((json) => JSON.parse(json));
  }

  find(name: string): Connection | undefined {
    const select = this.#database.prepare<[string], string>('SELECT connection_json FROM connections WHERE name = ?');
    const json = select.pluck().get(name);
    return json === undefined ? undefined : JSON.parse(json);
  }

  /** Like `find`, but a missing one is an error. */
  get(name: string): Connection {
    const connection = this.find(name);
    if (connection) return connection;
    const names = this.list().map((saved) => `“${saved.name}”`);
    const advice = names.length ? `Use ${listInWords(names, 'or')}, or add it` : 'Add it';
    throw new PerchError('unknown-connection', `There is no connection called “${name}”. ${advice} in Settings.`);
  }

  save(connection: Connection, replaces?: string): void {
    const { name } = connection;
    const json = JSON.stringify(connection);
    const save = this.#database.transaction(() => {
      const old = replaces === undefined ? undefined : this.find(replaces);
      const namesake = this.find(name);
      if (namesake && namesake.name !== old?.name) {
        throw new PerchError('name-taken', `A connection is already called “${namesake.name}”. Choose another name.`);
      }
      if (old) {
        this.#database
          .prepare('UPDATE connections SET name = ?, connection_json = ? WHERE name = ?')
          .run(name, json, old.name);
      } else this.#database.prepare('INSERT INTO connections (name, connection_json) VALUES (?, ?)').run(name, json);
    });
    save.immediate();
  }

  remove(name: string): void {
    this.#database.prepare('DELETE FROM connections WHERE name = ?').run(name);
  }
}
