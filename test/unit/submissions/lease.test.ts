import { spawnSync } from 'node:child_process';
import Sqlite from 'better-sqlite3';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { migrate } from '../../../electron/engine/store/migrate.ts';
import { takeLease } from '../../../electron/engine/lifecycle/step/lease.ts';

let database;
const take = () => takeLease(database, 1, new AbortController().signal);
const setHolder = (field, value) =>
  database.prepare('UPDATE leases SET holder_json = json_set(holder_json, ?, ?)').run(`$.${field}`, value);

beforeEach(() => {
  vi.useFakeTimers();
  database = new Sqlite(':memory:');
  migrate(database);
  database.pragma('foreign_keys = OFF');
});
afterEach(() => vi.useRealTimers());

test('a lease excludes others for as long as its holder works', () => {
  const lease = take();
  vi.advanceTimersByTime(600_000);
  expect(take()).toBeUndefined();
  lease.release();
  expect(take()).toBeDefined();
});

test('a holder that slept through its lease can neither write nor release the next', () => {
  const sleeper = take();
  vi.setSystemTime(Date.now() + 60_000);
  expect(take()).toBeDefined();
  expect(() => sleeper.confirm()).toThrow('taken over');
  vi.advanceTimersByTime(10_000);
  expect(sleeper.signal.aborted).toBe(true);
  sleeper.release();
  expect(take()).toBeUndefined();
});

test('the lease of a dead process is free at once, unless it is on another computer', () => {
  const { pid } = spawnSync(process.execPath, ['--version']);
  take();
  setHolder('pid', pid);
  expect(take()).toBeDefined();
  setHolder('pid', pid);
  setHolder('computer', 'elsewhere');
  expect(take()).toBeUndefined();
});
