import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, mkdirSync } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as v from 'valibot';
import type { PoolSnapshot } from '../../../core/api/connections.ts';
import type { WorkspaceCalls } from '../../../core/api/workspace.ts';
import { accessPointKey } from '../../../core/connection.ts';
import { remembered } from '../../../core/remember.ts';
import { submitterSchema } from '../../../core/submit/world.ts';
import type { Session } from '../condor/session.ts';
import type { ConnectionStore } from '../store/connection-store.ts';
import type { Database } from '../store/database.ts';
import { readStored, Store, unlessUnreadable } from '../store/store.ts';
import { cancelled, explainFor } from '../transport/failures.ts';
import { decoded } from '../workspace/encodings.ts';
import { fileError } from '../workspace/file-errors.ts';

const snapshotSchema: v.GenericSchema<PoolSnapshot> = v.object({
  file: v.pipe(v.string(), v.regex(/^[\w-]+\.ads$/)),
  takenAt: v.number(),
  submitter: submitterSchema,
});

/** Each connection's last `condor_status` reply, as a file. The database names one only once it is whole. */
export class PoolSnapshots extends Store {
  readonly #connections: ConnectionStore;
  readonly #folder: string;
  readonly #underWay = new Map<Session, Promise<PoolSnapshot>>();

  constructor(database: Database, connections: ConnectionStore, home: string) {
    super(database);
    this.#connections = connections;
    this.#folder = join(home, 'pools');
  }

  last(name: string): PoolSnapshot | undefined {
    const json = this.value<string>('SELECT snapshot_json FROM pool_snapshots WHERE connection = ?', name);
    const snapshot = json ? unlessUnreadable(() => readStored(snapshotSchema, json, 'a pool')) : undefined;
    return snapshot && existsSync(join(this.#folder, snapshot.file)) ? snapshot : undefined;
  }

  /** Calls that overlap share one query. */
  take(session: Session): Promise<PoolSnapshot> {
    return remembered(this.#underWay, session, () => this.#take(session).finally(() => this.#underWay.delete(session)));
  }

  async discard(name: string): Promise<void> {
    const snapshot = this.last(name);
    this.run('DELETE FROM pool_snapshots WHERE connection = ?', name);
    await this.#removeFile(snapshot?.file);
  }

  async #take({ connection, submitter, condor, rereadRules }: Session): Promise<PoolSnapshot> {
    // A new name each time, since Windows won't replace a file that is being read.
    const snapshot = { file: `${randomUUID()}.ads`, takenAt: Date.now(), submitter };
    const path = join(this.#folder, snapshot.file);
    mkdirSync(this.#folder, { recursive: true });
    const stdout = createWriteStream(path, { flush: true });
    const closed = new Promise<void>((resolve) => stdout.on('error', () => {}).on('close', resolve));
    let obsolete: string | undefined = snapshot.file;
    try {
      await Promise.all([condor('condor_status', ['-long'], { stdout }).catch(explainFor(path)), rereadRules()]);
      const saved = this.#connections.find(connection.name);
      if (!saved || accessPointKey(saved) !== accessPointKey(connection))
        throw cancelled('The connection was changed.');
      const previous = this.last(saved.name);
      const insert = 'INSERT OR REPLACE INTO pool_snapshots (connection, snapshot_json) VALUES (?, ?)';
      this.run(insert, saved.name, JSON.stringify(snapshot));
      obsolete = previous?.file;
      return snapshot;
    } finally {
      stdout.destroy();
      await closed;
      await this.#removeFile(obsolete);
    }
  }

  async #removeFile(file: string | undefined): Promise<void> {
    if (file) await rm(join(this.#folder, file), { force: true }).catch(() => {});
  }
}

const PREFIX = 'opened-';

/** The window can read only the pools folder, so a file that the user opens is copied there, as UTF-8. */
export function poolCopyCalls(home: string): Pick<WorkspaceCalls, 'copyPoolFile' | 'discardPoolCopies'> {
  const folder = join(home, 'pools');
  return {
    async copyPoolFile(path) {
      const file = `${PREFIX}${randomUUID()}.ads`;
      const copy = join(folder, file);
      try {
        const { mtimeMs } = await stat(path);
        await mkdir(folder, { recursive: true });
        await pipeline(decoded(createReadStream(path)), createWriteStream(copy));
        return { path, file, savedAt: mtimeMs };
      } catch (error) {
        await rm(copy, { force: true });
        throw fileError(error, path, 'read');
      }
    },
    async discardPoolCopies({ except }) {
      for (const file of await readdir(folder).catch(() => [])) {
        if (file.startsWith(PREFIX) && file !== except) await rm(join(folder, file)).catch(() => {});
      }
    },
  };
}
