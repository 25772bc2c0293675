import { appendFileSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, expect, test, vi } from 'vitest';
import { readValueRules } from '../../../core/study/values/rules.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { Ledger, stampOf } from '../../../electron/engine/store/ledger.ts';
import { LeftStore } from '../../../electron/engine/store/left-results.ts';
import { migrate, MIGRATIONS } from '../../../electron/engine/store/migrate.ts';
import { testEngine } from '../../support/engine.ts';
import { finishedRuns } from '../../support/finished-runs.ts';

vi.setConfig({ testTimeout: 60_000 });
const engine = await testEngine({ home: mkdtempSync(join(tmpdir(), 'perch-')) });
const { database, history } = engine.submissions.tracker;
afterAll(() => engine.close());

const rulesOf = (...texts) =>
  readValueRules(parseDocument(texts.map((text, place) => `# perch-value: v${place} = ${text}\n`).join('')));
const read = async ({ runs }, ...texts) =>
  (await engine.values.read(rulesOf(...texts), runs)).flat().map(({ value, why }) => value ?? why);
const outputs = (...contents) =>
  finishedRuns(
    engine,
    contents.map((content) => ({ 'job.out': content })),
  );
const STRESS = String.raw`last /STRESS = *(\S+)$/ in output`;

test('a file gives the same value however it was saved, and wherever its pages break', async () => {
  const text = `STRESS = 1\n${'filler line\n'.repeat(30_000)}STRESS = 1.2D+03\n`;
  const utf16 = Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  const saved = [
    text,
    text.trimEnd(),
    `\uFEFF${text}`,
    text.replaceAll('\n', '\r\n'),
    text.replaceAll('\n', '\r'),
    text.replaceAll('\n', '\r\r\n'),
    utf16,
    Buffer.from(utf16).swap16(),
    utf16.subarray(2),
    Buffer.from(`Größe\n${text}`, 'latin1'),
    text.replace('STRESS = 1.2D+03', 'STR\x1b[1;31mESS = 1.2D+03\x1b[0m'),
    `${'x'.repeat(3_000_000)} STRESS = 1200`,
    ...[-9, -3, -1, 0, 1].map((shift) => `${'x'.repeat(128 * 1024 - 17 + shift)}\nSTRESS = 1.2D+03\r\nend\r\n`),
  ];
  expect(await read(outputs(...saved), STRESS)).toEqual(saved.map(() => 1200));
  const accented = outputs('Größe 5', Buffer.from('Größe 5', 'latin1'));
  expect(await read(accented, String.raw`last /Größe (\d)/ in output`)).toEqual([5, 5]);
});

test('1,234 is settled by the rest of its file, or by the rule, or not at all', async () => {
  const study = outputs('t 0,5\nSTRESS = 1,234', 'n 1,234,567\nSTRESS = 1,234', 'Solver 2.1\nSTRESS = 1,234');
  expect(await read(study, STRESS)).toEqual([1.234, 1234, expect.stringContaining('may be 1.234 or 1234')]);
  expect(await read(study, STRESS.replace(' in ', ' with decimal comma in '))).toEqual([1.234, 1.234, 1.234]);
});

test('FILE may have spaces, folders, backslashes, macros, another case, a star or a remapped name', async () => {
  const files = (proc) => ({
    'my out/a b.lis': 'v 1',
    [`c${proc}.dat`]: `v 2${proc}`,
    'r77.txt': 'v 3',
    'new.txt': 'v 4',
    'job.out': 'v 5',
    output: 'v 6',
    'short.txt': 'v 7',
  });
  const plan = { remaps: [['old.txt', 'new.txt']], listed: ['deep/short.txt'] };
  const study = finishedRuns(engine, [files(0), files(1)], { plan });
  const names = [
    'My Out\\A B.lis',
    '$(case).dat',
    'r$(Cluster).txt',
    'old.txt',
    'new.txt',
    'output',
    './output',
    '*/*.lis',
    'deep\\short.txt',
  ];
  expect(await read(study, ...names.map((name) => `last /v (.+)/ in ${name}`))).toEqual(
    [20, 21].flatMap((own) => [1, own, 3, 4, 4, 5, 6, 1, 7]),
  );
  expect((await read(study, 'last /v (.+)/ in *.txt'))[0]).toMatch(/fits several files/);
  expect((await read(study, 'last /v (.+)/ in error'))[0]).toMatch(/Standard error was not kept/);
});

test('only a run’s own file counts, wherever it has moved, and a missing value says why', async () => {
  const own = { 'r.lis': 'v 1' };
  const study = finishedRuns(engine, [own, own, own, { 'job.out': '' }, {}, { 'r.lis': 'other' }, own]);
  const at = (proc) => join(study.folder, 'runs', `c${proc}`, 'r.lis');
  const ledger = new Ledger(database);
  const aside = join(study.folder, 'aside.lis');
  ledger.move(
    () => [{ from: at(0), to: aside, file: { ...ledger.at(at(0)), fate: 'rerun' } }],
    ({ from, to }) => renameSync(from, to),
  );
  writeFileSync(at(0), 'v 9');
  writeFileSync(at(3), 'v 9');
  ledger.record({
    ...ledger.at(at(1)),
    proc: 3,
    origin: 'filled/3/r.lis',
    home: at(3),
    path: at(3),
    stamp: stampOf(statSync(at(3))),
  });
  appendFileSync(at(1), '0');
  rmSync(at(2));
  const result = { kind: 'file', origin: '/root/out/4/r.lis', to: at(4), bytes: 3 };
  new LeftStore(database, study.submission).setForJob(4, [{ name: 'r.lis', reason: 'large', result }]);
  history.jobs.advance(study.submission, new Map([[6, 0]]), (job) => ({ ...job, state: 'running' }));
  expect(await read(study, 'last /v (.+)/ in r.lis')).toEqual([
    1,
    'r.lis was edited after it came back',
    'r.lis was deleted or moved after it came back',
    'r.lis did not come back',
    'r.lis is still on the access point. Fetch it',
    'No line of r.lis matches',
    'It has not ended',
  ]);
});

test('a reading outlives its file, and a passing failure is not kept', async () => {
  const study = outputs('STRESS = 1', 'STRESS = 2');
  const [first, second] = [0, 1].map((proc) => join(study.folder, 'runs', `c${proc}`, 'job.out'));
  renameSync(second, `${second}.away`);
  expect(await read(study, STRESS)).toEqual([1, expect.stringContaining('deleted or moved')]);
  renameSync(`${second}.away`, second);
  rmSync(first);
  expect(await read(study, STRESS)).toEqual([1, 2]);
});

test('a pattern that never ends is stopped once for all cases, while the engine and the other values go on', async () => {
  const study = outputs(...Array(1200).fill(`${'a'.repeat(60)}!\nSTRESS = 1`));
  let turns = 0;
  const timer = setInterval(() => turns++, 20);
  const found = await read(study, 'last /(a+)+$/ in output', STRESS);
  clearInterval(timer);
  expect(new Set(found)).toEqual(new Set([expect.stringContaining('takes too long'), 1]));
  expect(turns).toBeGreaterThan(20);
  // Each file alone would get through.
  const slowish = outputs(...Array(1200).fill(`${'b'.repeat(24)}!`));
  expect((await read(slowish, 'last /(b+)+$/ in output')).at(-1)).toMatch('takes too long');
});

test('limits judge finished runs again whenever they change, and leave other failures and marks alone', async () => {
  const contents = ['1e-6', '1e-3', 'NaN', 'fine', '1e-6', '1e-3'].map((value) => ({ 'job.out': `res ${value}` }));
  const study = finishedRuns(engine, [...contents, {}], { comments: '# perch-value: res = last /res (.+)/ in output' });
  const { submission, file } = study;
  const states = () =>
    history
      .listJobs(submission, 0, 10)
      .map(({ state }) => state[0])
      .join('');
  const withLimit = (bound) => `# perch-success-value: res < ${bound}\n${study.text}`;
  await engine.calls.markJobs({ submission, procs: [4], as: 'failed' });

  writeFileSync(file, withLimit('1e-5'));
  await engine.values.judge(file);
  expect(states()).toBe('sffffff');
  expect(history.listJobs(submission, 1, 1)[0].failedBecause).toBe('res is 0.001, not under 1e-5');
  expect(history.submission(submission).counts.failed).toBe(6);

  await engine.values.judge(file, withLimit('1'));
  await engine.values.judge(file);
  expect(states()).toBe('ssfffsf');
  await engine.values.judge(file, readFileSync(file, 'utf8'));
  expect(states()).toBe('sffffff');

  await engine.calls.markJobs({ submission, procs: [5], as: 'succeeded' });
  await engine.values.judge(file, withLimit('1e-9'));
  expect(states()).toBe('fffffsf');

  writeFileSync(file, study.text);
  await engine.values.judge(file);
  expect(states()).toBe('ssssfss');
});

test('the picker pages through a long table, and writes a rule that fits the other runs and their file names', async () => {
  const table = (title, scale) =>
    `${title}\n${Array.from({ length: 30_000 }, (_, node) => `${String(node + 1).padStart(70)} 0.5 ${(node + 1) * scale}.25\n`).join('')}`;
  const files = (proc) => ({
    'job.out': 'hello',
    [`c${proc}.dat`]:
      'the deck, echoed\n'.repeat(30_000) + table('node displacements', proc + 1) + table('node forces', 0),
  });
  const study = finishedRuns(engine, [files(0), files(1), { 'job.out': '' }]);
  const { calls } = engine;
  const [run] = study.runs;
  expect((await calls.filesToPickFrom(run)).map(({ name }) => name)).toEqual(['c0.dat', 'output']);
  const source = { run, name: 'c0.dat' };
  const spot = await calls.findInResult({ source, words: '29000.25', start: { page: 0, at: 0 }, isBackwards: false });
  const { text, firstLine } = await calls.resultPage({ source, page: spot.page });
  expect(spot.page).toBeGreaterThan(2);
  expect(firstLine + text.slice(0, spot.at).split('\n').length - 1).toBe(59_001);

  const target = { ...spot, text: '29000.25' };
  const { ways, file } = await calls.proposeValue({ source, target });
  const rule = { ...ways[0].search, pick: ways[0].picks[0], name: 'uy', file };
  expect(file).toBe('$(case).dat');
  expect((await calls.tryValue({ source, rule, target })).isTarget).toBe(true);
  expect((await calls.tryValue({ source, rule: { ...rule, under: undefined }, target })).isTarget).toBe(false);
  const { found, rows } = await calls.previewValue({ file: study.file, rule });
  expect([found, rows.map(({ reading }) => reading.value ?? reading.why)]).toEqual([
    2,
    ['c2.dat did not come back', 29000.25, 58000.25],
  ]);
});

test('a key that no other run prints is taken for a result', async () => {
  const study = outputs('NODE  MISES\n 4711  12.5', 'NODE  MISES\n 12  99.0');
  const source = { run: study.runs[0], name: 'output' };
  const { ways } = await engine.calls.proposeValue({ source, target: { page: 0, at: 19, text: '12.5' } });
  const [, [other]] = await engine.values.read(
    [{ ...ways[0].search, pick: 'last', name: 'v', file: 'output' }],
    study.runs,
  );
  expect(other.value).toBe(99);
});

test('a success that the user marked in an older history is known as their mark', () => {
  const old = new Database(':memory:');
  migrate(old, MIGRATIONS.slice(0, 8));
  old.pragma('foreign_keys = OFF');
  const jobs = [
    [{ exitCode: 0 }, {}],
    [{ exitCode: 1, isJudged: true }, {}],
    [{ exitCode: 0, isJudged: true }, { success: { text: 'done' } }],
  ];
  const insert = old.prepare(`INSERT INTO jobs (submission, proc, state, success_exit_code, progress_json, plan_json)
    VALUES (1, ?, 'succeeded', 0, ?, ?)`);
  for (const [proc, parts] of jobs.entries()) insert.run(proc, ...parts.map((part) => JSON.stringify(part)));
  migrate(old, MIGRATIONS.slice(0, 9));
  expect(old.prepare("SELECT progress_json ->> 'isMarked' FROM jobs").pluck().all()).toEqual([null, 1, null]);
});
