import { posix } from 'node:path';
import type { Database } from 'better-sqlite3';
import { accessPointKey, type Connection } from '../../../core/connection.ts';
import { isOpen } from '../../../core/study/submission.ts';
import { KeptInputs } from '../store/kept-inputs.ts';
import { LeftStore } from '../store/left-results.ts';
import { SubmissionStore, type SubmissionRecord } from '../store/submission-store.ts';
import { inputStoreOf } from '../lifecycle/step/root.ts';
import { transferAll, type Transport } from '../transport/transport.ts';

/** Perch's places on an access point, sorted by what may be done with them. */
export interface Inventory {
  active: string[];
  waiting: SubmissionRecord[];
  unknown: string[];
  /** Folders of submissions that were not sent, or whose results are all home. */
  spent: string[];
  /** Files in the store of inputs. */
  kept: string[];
  /** The store itself, whose other files count as unknown. */
  store?: string;
}

/** By then no other computer can still be sending it. */
const ABANDONED_MS = 7 * 86_400_000;

async function keptInputs(database: Database, connection: Connection, transport: Transport): Promise<string[]> {
  const store = inputStoreOf(transport);
  const own = new KeptInputs(database, accessPointKey(connection)).unusedSince(Infinity).map(({ stored }) => stored);
  const isOwn = new Set(own);
  return ((await transport.list(store)) ?? [])
    .filter(({ name, kind, modifiedMs }) => {
      const stored = /^([\da-f]{32})(?:\.part)?$/.exec(name)?.[1];
      return kind === 'file' && stored && (isOwn.has(stored) || Date.now() - modifiedMs > ABANDONED_MS);
    })
    .map(({ name }) => `${store}/${name}`);
}

export async function takeInventory(
  database: Database,
  connection: Connection,
  transport: Transport,
): Promise<Inventory> {
  const submissions = new SubmissionStore(database);
  const inventory: Inventory = { active: [], waiting: [], unknown: [], spent: [], kept: [] };
  const sort = (record: SubmissionRecord): void => {
    if (isOpen(record.state)) inventory.active.push(record.root);
    else if (new LeftStore(database, record.id).tally().files) inventory.waiting.push(record);
    // Its jobs may still be in the pool, and nothing says that its results are home.
    else if (record.state === 'forgotten') inventory.unknown.push(record.root);
    else inventory.spent.push(record.root);
  };

  if (transport.kind === 'local') {
    const records = submissions.newestFirst(0, -1).filter((record) => record.connection.kind === 'local');
    // A folder on a drive that is not there now can be neither measured nor removed.
    await transferAll(records, async (record) => (await transport.stat(record.root).catch(() => {})) && sort(record));
    return inventory;
  }

  const store = inputStoreOf(transport);
  const top = posix.dirname(store);
  for (const { name } of (await transport.list(top)) ?? []) {
    const path = `${top}/${name}`;
    const record = submissions.withToken(name);
    if (path === store) inventory.store = store;
    else if (record?.root === path) sort(record);
    else inventory.unknown.push(path);
  }
  if (inventory.store) inventory.kept = await keptInputs(database, connection, transport);
  return inventory;
}
