import type Sqlite from 'better-sqlite3';
import { createBirpc, type BirpcReturn } from 'birpc';
import { utilityProcess } from 'electron';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import type { PromptAnswer } from '../../core/api/connections.ts';
import { fromOutcome, type Outcome } from '../../core/api/outcome.ts';
import { PerchError } from '../../core/errors.ts';
import { PoolSnapshots } from '../engine/connections/pool-snapshots.ts';
import { readSiteFile, siteFilePath } from '../engine/presets/read.ts';
import { ConnectionStore } from '../engine/store/connection-store.ts';
import { databaseFile } from '../engine/store/database-errors.ts';
import { formatOf, MIGRATIONS } from '../engine/store/migrate.ts';
import { rememberedCalls } from '../engine/store/remembered.ts';
import type { Keychain } from '../engine/transport/ssh/secrets.ts';
import type { Log } from './log.ts';

/**
 * What the first screen asks of the engine, by call and payload, read straight from disk so that the screen
 * need not wait for another process to start. Empty when the database is missing, busy, damaged or of another version:
 * the engine deals with all of those.
 */
async function firstAnswers(home: string): Promise<Map<string, unknown>> {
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

const question = (call: string, payload?: unknown): string =>
  typeof payload === 'string' ? `${call} ${payload}` : call;

export interface EngineSide {
  call(name: string, payload: unknown): Promise<Outcome>;
  close(): Promise<void>;
}

export interface MainSide extends Keychain {
  emit(name: string, payload: unknown): void;
}

const CLOSING_LIMIT_MS = 3000;

/** The engine, in a process of its own so that no transfer slows the window. A call starts it when it is not running. */
export class EngineProcess {
  readonly #home: string;
  readonly #log: Log;
  readonly #services: MainSide;
  readonly #firstAnswers: Promise<Map<string, unknown>>;
  #link: BirpcReturn<EngineSide, MainSide> | undefined;

  constructor(home: string, keychain: Keychain, emit: MainSide['emit'], log: Log) {
    this.#home = home;
    this.#log = log;
    // The engine learns a secret in two ways, from the keychain and from a prompt, and the log is told of both.
    const get = async (name: string): Promise<string | undefined> => {
      const secret = await keychain.get(name);
      log.hide(secret);
      return secret;
    };
    this.#services = { ...keychain, get, emit };
    this.#firstAnswers = firstAnswers(home);
  }

  async call(name: string, payload: unknown): Promise<unknown> {
    if (name === 'answerPrompt') this.#log.hide((payload as { answer: PromptAnswer }).answer?.text);
    const known = await this.#firstAnswers;
    if (known.has(question(name, payload))) return known.get(question(name, payload));
    // From here on the database may change.
    known.clear();
    this.#link ??= this.#start();
    return fromOutcome(await this.#link.call(name, payload));
  }

  async close(): Promise<void> {
    await Promise.race([this.#link?.close(), setTimeout(CLOSING_LIMIT_MS)]);
  }

  #start(): BirpcReturn<EngineSide, MainSide> {
    const child = utilityProcess.fork(join(import.meta.dirname, 'engine.js'), [this.#home], {
      serviceName: 'Perch engine',
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    createInterface(child.stderr!).on('line', (line) => line.trim() && this.#log.write(`engine: ${line}`));
    const link = createBirpc<EngineSide, MainSide>(this.#services, {
      post: (message) => child.postMessage(message),
      on: (listener) => child.on('message', listener),
      timeout: -1,
    });
    child.once('exit', () => {
      this.#link = undefined;
      link.$close(
        new PerchError('engine-stopped', 'Perch’s engine stopped unexpectedly. Your work is kept: try again.'),
      );
    });
    return link;
  }
}
