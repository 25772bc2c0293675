import { closeSync, existsSync, mkdtempSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { rmSync, statSync, truncateSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ConnectionStore } from '../../../electron/engine/store/connection-store.ts';
import { databaseError } from '../../../electron/engine/store/database-errors.ts';
import { openDatabase } from '../../../electron/engine/store/database.ts';
import { SubmissionStore } from '../../../electron/engine/store/submission-store.ts';

const PAGE = 4096;
const SUBMISSIONS = 40;
const JOBS = 10;
const lab = { kind: 'local', name: 'Lab' };

function filledHome(padding = 200) {
  const home = mkdtempSync(join(tmpdir(), 'perch-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const database = openDatabase(home);
  new ConnectionStore(database).save(lab);
  const addJob = database.prepare(
    `INSERT INTO jobs (submission, proc, state, success_exit_code, progress_json, plan_json) VALUES (?, ?, 'idle', 0, '{}', ?)`,
  );
  database.transaction(() => {
    for (let made = 0; made < SUBMISSIONS; made++) {
      const intent = { token: `t${made}`, file: 'a.sub', connection: lab, choices: {}, resubmits: null, root: 'r' };
      const id = new SubmissionStore(database).add(intent, 'queue', {});
      for (let proc = 0; proc < JOBS; proc++) addJob.run(id, proc, JSON.stringify('x'.repeat(padding)));
    }
  })();
  const leaves = "SELECT pageno FROM dbstat WHERE name = 'jobs' AND pagetype = 'leaf' LIMIT 1 OFFSET 5";
  const jobsPage = database.prepare(leaves).pluck().get();
  database.close();
  return { home, file: join(home, 'perch.db'), jobsPage };
}

function scribble(file, page) {
  const handle = openSync(file, 'r+');
  writeSync(handle, 'damaged '.repeat(PAGE / 8), (page - 1) * PAGE);
  closeSync(handle);
}

/** Opens it again, and checks what must hold after any damage. */
function reopen({ home, file }) {
  const damaged = readFileSync(file);
  let news;
  const database = openDatabase(home, (told) => (news = told));
  onTestFinished(() => database.close());
  const all = (query) => database.prepare(query).pluck().all();
  expect(readFileSync(join(news.folder, 'perch.db')).equals(damaged)).toBe(true);
  expect(all("SELECT json FROM remembered WHERE name = 'damagedHistory'")).toEqual([JSON.stringify(news)]);
  expect(all('SELECT (SELECT count(*) FROM jobs WHERE submission = id) FROM submissions')).toEqual(
    Array(news.rescued).fill(JOBS),
  );
  expect(database.pragma('integrity_check', { simple: true })).toBe('ok');
  return { ...news, database, connections: all('SELECT name FROM connections') };
}

test('a file that is no database is set aside, each time in a folder of its own', () => {
  const place = filledHome();
  const folders = ['first', 'second'].map((word) => {
    writeFileSync(place.file, word.repeat(999));
    const { database, folder, rescued } = reopen(place);
    database.close();
    expect(rescued).toBe(0);
    return folder;
  });
  expect(folders.map((folder) => readFileSync(join(folder, 'perch.db'), 'utf8').slice(0, 5))).toEqual([
    'first',
    'secon',
  ]);
});

test('one bad page costs only the submissions on it', () => {
  const place = filledHome();
  scribble(place.file, place.jobsPage);
  const { rescued, connections, database } = reopen(place);
  expect(connections).toEqual(['Lab']);
  expect(rescued).toBeGreaterThanOrEqual(SUBMISSIONS - 3);
  expect(rescued).toBeLessThan(SUBMISSIONS);
  // Nothing that was rescued passes for "never started" without asking the access point.
  expect(new SubmissionStore(database).find(1).sentAt).not.toBeNull();
});

test('a file that has lost its end gives up its beginning', () => {
  const place = filledHome(3000);
  truncateSync(place.file, statSync(place.file).size - 3 * PAGE);
  const { rescued, connections } = reopen(place);
  expect(connections).toEqual(['Lab']);
  expect(rescued).toBeGreaterThan(SUBMISSIONS / 2);
});

test('whichever page is bad, Perch starts with whole submissions and keeps the file', () => {
  const place = filledHome(10);
  const sound = readFileSync(place.file);
  for (let page = 1; page <= sound.length / PAGE; page++) {
    writeFileSync(place.file, sound);
    scribble(place.file, page);
    reopen(place).database.close();
  }
});

test('damage in a large file is met in use, and set aside once no Perch has the file open', () => {
  const place = filledHome(25_000);
  scribble(place.file, place.jobsPage);
  const window = openDatabase(place.home);
  const read = () => {
    try {
      window.prepare('SELECT plan_json FROM jobs').all();
    } catch (error) {
      throw databaseError(error, place.home);
    }
  };
  expect(read).toThrow('is damaged. Close Perch and start it again');
  expect(() => openDatabase(place.home)).toThrow('another Perch has it open');
  expect(readdirSync(place.home).filter((name) => name.startsWith('Damaged'))).toEqual([]);
  window.close();
  expect(reopen(place).rescued).toBeGreaterThanOrEqual(SUBMISSIONS - 2);
  expect(existsSync(`${place.file}-suspect`)).toBe(false);
});
