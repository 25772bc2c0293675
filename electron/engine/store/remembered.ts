import type * as v from 'valibot';
import type { WorkspaceCalls } from '../../../core/api/workspace.ts';
import type { Database } from './database.ts';
import { readStored, unlessUnreadable } from './stored.ts';

/** Settings and the draft, as JSON text by name. */
export class Remembered {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  all(): Record<string, string> {
    const select = this.#database.prepare<[], [string, string]>('SELECT name, json FROM remembered');
    return Object.fromEntries(select.raw().all());
  }

  /** Undefined too for a value that does not fit. */
  get<Schema extends v.GenericSchema>(name: string, schema: Schema): v.InferOutput<Schema> | undefined {
    const json = this.#database
      .prepare<[string], string>('SELECT json FROM remembered WHERE name = ?')
      .pluck()
      .get(name);
    return json === undefined ? undefined : unlessUnreadable(() => readStored(schema, json, name));
  }

  /** `null` forgets it. */
  set(name: string, json: string): void {
    if (json === 'null') this.#database.prepare('DELETE FROM remembered WHERE name = ?').run(name);
    else this.#database.prepare('INSERT OR REPLACE INTO remembered (name, json) VALUES (?, ?)').run(name, json);
  }
}

export function rememberedCalls(database: Database): Pick<WorkspaceCalls, 'recall' | 'remember'> {
  const remembered = new Remembered(database);
  return {
    recall: async () => remembered.all(),
    remember: async ({ name, json }) => remembered.set(name, json),
  };
}
