import type { WorkspaceCalls } from '../../../core/api/workspace.ts';
import type { Database } from './database.ts';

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

  get(name: string): string | undefined {
    return this.#database.prepare<[string], string>('SELECT json FROM remembered WHERE name = ?').pluck().get(name);
  }

  set(name: string, json: string): void {
    this.#database.prepare('INSERT OR REPLACE INTO remembered (name, json) VALUES (?, ?)').run(name, json);
  }
}

export function rememberedCalls(database: Database): Pick<WorkspaceCalls, 'recall' | 'remember'> {
  const remembered = new Remembered(database);
  return {
    recall: async () => remembered.all(),
    remember: async ({ name, json }) => remembered.set(name, json),
  };
}
