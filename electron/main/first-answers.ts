import type Sqlite from 'better-sqlite3';
import { createRequire } from 'node:module';
import { PoolSnapshots } from '../engine/connections/pool-snapshots.ts';
import { readSiteFile, siteFilePath } from '../engine/presets/read.ts';
import { ConnectionStore } from '../engine/store/connection-store.ts';
import { databaseFile } from '../engine/store/database-errors.ts';
import { formatOf, MIGRATIONS } from '../engine/store/migrate.ts';
import { rememberedCalls } from '../engine/store/remembered.ts';

/**
 * What the first screen asks of the engine, by call and payload, read straight from disk so that the screen
 * need not wait for another process to start. Empty when the database is missing, busy, damaged or of another version:
 * the engine deals with all of those.
 */
export async function firstAnswers(home: string): Promise<Map<string, unknown>> {
  const Database: typeof Sqlite = createRequire(import.meta.url)('better-sqlite3');
  let database: Sqlite.Database | undefined;
  try {
    database = new Database(databaseFile(home), { readonly: true, timeout: 0 });
    if (formatOf(database) !== MIGRATIONS.length) return new Map();
    const store = new ConnectionStore(database);
    const snapshots = new PoolSnapshots(database, store, home);
    const connections = store.list();
    const siteFile = await readSiteFile(siteFilePath(process.platform, process.env));
    const adopted = new Set(store.siteEntries().map(({ preset }) => preset.name));
    // The engine is about to add or rename one.
    if (siteFile.presets.connections.some(({ name }) => !adopted.has(name))) return new Map();
    return new Map<string, unknown>([
      [question('recall'), await rememberedCalls(database).recall()],
      [question('siteFile'), siteFile],
      [question('listConnections'), connections],
      ...connections.map(({ name }) => [question('lastPool', name), snapshots.last(name)] as const),
    ]);
  } catch {
    return new Map();
  } finally {
    database?.close();
  }
}

export const question = (call: string, payload?: unknown): string =>
  typeof payload === 'string' ? `${call} ${payload}` : call;
