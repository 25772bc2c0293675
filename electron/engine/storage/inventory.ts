import { posix } from 'node:path';
import type { Database } from 'better-sqlite3';
import { accessPointKey, type Connection } from '../../../core/connection.ts';
import { remembered } from '../../../core/remember.ts';
import { isOpen } from '../../../core/study/submission.ts';
import type { Session } from '../condor/session.ts';
import { KeptInputs } from '../store/kept-inputs.ts';
import { LeftStore } from '../store/left-results.ts';
import { SubmissionStore, type SubmissionRecord } from '../store/submission-store.ts';
import { annexesOf, inputStoreIn, placesOf, usualPlaceOf } from '../lifecycle/step/places.ts';
import { unlessLost } from '../transport/failures.ts';
import { transferAll, type RemoteEntry } from '../transport/transport.ts';

/** Perch's files on an access point, sorted by what may be done with them. */
export interface Inventory {
  active: string[];
  waiting: { record: SubmissionRecord; folders: string[] }[];
  unknown: string[];
  /** Folders of submissions that were not sent, or whose results are all home. */
  spent: string[];
  /** Files in the stores of inputs. */
  kept: string[];
  /** The stores' other files. */
  strays: string[];
  /** Over SSH: those in use today, and earlier ones that still hold something. */
  places: string[];
}

/** By then no other computer can still be sending it. */
const ABANDONED_MS = 7 * 86_400_000;

function isRemovable({ name, kind, modifiedMs }: RemoteEntry, own: Set<string>): boolean {
  const stored = /^([\da-f]{32})(?:\.part)?$/.exec(name)?.[1];
  return kind === 'file' && !!stored && (own.has(stored) || Date.now() - modifiedMs > ABANDONED_MS);
}

export async function takeInventory(database: Database, connection: Connection, session: Session): Promise<Inventory> {
  const { transport } = session;
  const submissions = new SubmissionStore(database);
  const account = accessPointKey(connection);
  const inventory: Inventory = { active: [], waiting: [], unknown: [], spent: [], kept: [], strays: [], places: [] };
  const sort = (record: SubmissionRecord, folders: string[]): void => {
    if (isOpen(record.state)) inventory.active.push(...folders);
    else if (new LeftStore(database, record.id).tally().files) inventory.waiting.push({ record, folders });
    // Its jobs may still be in the pool, and nothing says that its results are home.
    else if (record.state === 'forgotten') inventory.unknown.push(...folders);
    else inventory.spent.push(...folders);
  };
  const records = submissions.withDeleted().filter((record) => record.connection.kind === transport.kind);

  if (transport.kind === 'local') {
    await transferAll(records, async (record) => {
      // A folder on a drive that is not there now can be neither measured nor removed.
      if (!(await transport.stat(record.root).catch(() => {}))) return;
      sort(record, [record.root, ...(await annexesOf(transport, record.root))]);
    });
    return inventory;
  }

  const stored = new KeptInputs(database, account).unusedSince(Infinity).map((input) => input.stored);
  const own = new Set(stored.map((path) => posix.basename(path)));
  const { main = usualPlaceOf(transport), large = main } = placesOf(database, session, connection);
  const roots = records.filter((record) => accessPointKey(record.connection) === account).map(({ root }) => root);
  const stores = stored.filter((path) => path.includes('/')).map(posix.dirname);
  // It grows while it is walked, as the roots tell of their annexes.
  const places = new Set([main, large, usualPlaceOf(transport), ...[...roots, ...stores].map(posix.dirname)]);
  const found = new Map<string, { record: SubmissionRecord; folders: string[] }>();
  for (const place of places) {
    const store = inputStoreIn(place);
    const names = ((await transport.list(place).catch(unlessLost)) ?? []).map(({ name }) => name);
    const inStore = (names.includes(posix.basename(store)) && (await transport.list(store))) || [];
    for (const entry of inStore) inventory[isRemovable(entry, own) ? 'kept' : 'strays'].push(`${store}/${entry.name}`);
    const others = names.filter((name) => `${place}/${name}` !== store);
    if (place === main || place === large || inStore.length || others.length) inventory.places.push(place);
    await transferAll(others, async (name) => {
      const path = `${place}/${name}`;
      const record = submissions.withToken(name);
      if (!record) return void inventory.unknown.push(path);
      remembered(found, name, () => ({ record, folders: [] })).folders.push(path);
      for (const annex of (await annexesOf(transport, path).catch(unlessLost)) ?? []) places.add(posix.dirname(annex));
    });
  }
  for (const { record, folders } of found.values()) sort(record, folders);
  return inventory;
}
