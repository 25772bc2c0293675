import fc from 'fast-check';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { dueIn, dueInWords } from '../../../core/study/provenance/due.ts';
import { differences } from '../../../core/study/provenance/made-from.ts';
import { pendingDigest } from '../../../electron/engine/lifecycle/standings/digests.ts';
import { Ledger, stampOf } from '../../../electron/engine/store/ledger.ts';
import { testEngine } from '../../support/engine.ts';
import { format1, OLD } from '../../support/format-1.ts';
import { storeRuns } from '../../support/stored-runs.ts';

let engine;
beforeAll(async () => void (engine = await testEngine()));
afterAll(() => engine.close());

const DECK_STUDY = `executable = solve.sh
arguments = -n $(load) deck.inp
initialdir = runs/$(case)
transfer_input_files = deck.inp, ../../mesh.dat
output = job.out
request_memory = 100
young = 210
# perch-fill: deck.inp
queue case, load from cases.txt
`;
const FILES = {
  'solve.sh': '#!/bin/sh\n',
  'deck.inp': 'LOAD $(load) E $(young)\n',
  'mesh.dat': 'mesh',
  'cases.txt': 'A, 100\nB, 200\nC, 300\n',
};

function study(text = DECK_STUDY, files = {}) {
  const folder = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'perch-standing-')));
  const path = (name) => join(folder, name);
  const file = path('study.sub');
  const write = (name, content) => {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries({ ...FILES, ...files, 'study.sub': text })) write(name, content);
  const standing = (unsaved?) => engine.standings.of(file, unsaved);
  return {
    ...{ folder, file, path, write, standing },
    edit(from, to, name = 'study.sub') {
      const before = fs.readFileSync(path(name), 'utf8');
      expect(before.replace(from, to)).not.toBe(before);
      write(name, before.replace(from, to));
    },
    run: (options?) => storeRuns(engine, file, options),
    /** For each case, what has changed, or else its state. */
    news: async (unsaved?) =>
      (await standing(unsaved)).cases.map(
        ({ state, changes }) => changes.map(({ words }) => words).join('; ') || state,
      ),
    /** As the run returns a file, setting aside the user's own. */
    deliver(submission, proc, name, content) {
      const ledger = new Ledger(engine.submissions.tracker.database);
      const original = fs.existsSync(path(name)) ? join(fs.mkdtempSync(join(tmpdir(), 'perch-')), 'original') : null;
      const earlier = ledger.at(path(name));
      if (original) fs.renameSync(path(name), original);
      if (earlier) ledger.record({ ...earlier, path: original, fate: 'newer' });
      write(name, content);
      const place = { home: path(name), path: path(name), stamp: stampOf(fs.statSync(path(name))) };
      ledger.record({ submission, proc, origin: name, version: '1', ...place, fate: 'home', original, movedBy: null });
    },
  };
}

const OK = 'succeeded';
const all = (news) => [news, news, news];

test('joins today’s rows to their latest runs, and runs only the rest', async () => {
  const { run, news, write, standing, path } = study();
  expect(await news()).toEqual(all('not-run'));
  const first = await run({ stateOf: (label) => (label.startsWith('C') ? 'removed' : OK) });
  expect(await news()).toEqual([OK, OK, 'failed']);
  expect(await standing()).toBe(await standing());

  write('cases.txt', 'D, 400\r\nC,300\r\nB,   200\r\nA, 120');
  expect(await news()).toEqual(['not-run', 'failed', OK, 'load changed from 100 to 120']);
  const due = dueIn(await standing());
  expect(dueInWords(due)).toBe('1 new, 1 failed, 1 out of date');
  expect(due.reasons).toEqual(['D: new', 'C: failed', 'A: load changed from 100 to 120']);

  await run({ due: 'changed', isSent: false });
  expect((await standing()).cases.map(({ state }) => state)).toEqual(['not-run', 'failed', OK, 'out-of-date']);
  const second = await run({ due: 'changed' });
  const { columns, cases } = await standing();
  expect(columns).toEqual(['case', 'load']);
  expect(cases[2]).toMatchObject({
    cells: ['B', '200'],
    folder: path('runs/B'),
    run: { submission: first.id, proc: 1 },
  });
  expect(cases[3]).toMatchObject({ state: OK, run: { submission: second.id, proc: 2 } });
  expect(engine.submissions.tracker.history.submission(first.id).reruns.counts).toMatchObject({ succeeded: 3 });
  await expect(run({ due: 'changed' })).rejects.toMatchObject({ due: { cases: 4, outOfDate: 0 } });

  write('cases.txt', 'A, 100');
  expect(await news()).toEqual(['load changed from 120 to 100']);
  write('cases.txt', 'A, 120');
  expect(await news()).toEqual([OK]);
});

describe('an edit of the submit file', () => {
  let made;
  beforeAll(async () => {
    made = study(DECK_STUDY, { 'other/mesh.dat': 'mesh', 'more.dat': '', 'turned.txt': '100 A\n200 B\n300 C' });
    await made.run();
  });

  test.each([
    ['request_memory = 100', 'request_memory = 4 GB\nrank = Mips\nrequirements = Memory > 1\npriority = 3'],
    ['young', 'max_retries = 3\nperiodic_release = true\n+Project = "x"\nlog = job.log\nunused = 1\nyoung'],
    ['young', '# perch-value: s = last /S (\\S+)/ in output\n# a note\n\nuniverse = vanilla\nyoung'],
    ['arguments = -n $(load) deck.inp', 'Arguments="-n    $(load)  deck.inp"'],
    ['deck.inp, ../../mesh.dat', '../../other/mesh.dat,deck.inp'],
    ['case, load from cases.txt', 'load, case from turned.txt'],
    ['from cases.txt', 'from (\nA, 100\nB, 200\nC, 300\n)'],
    [/\n/g, '\r\n'],
  ])('outdates nothing: %s to %j', async (from, to) => {
    expect(await made.news(DECK_STUDY.replace(from, to))).toEqual(all(OK));
  });

  test.each([
    ['-n', '-m', 'command', 'the arguments changed from “-n 100 deck.inp” to “-m 100 deck.inp”'],
    ['young', 'environment = "A=1"\nyoung', 'command', 'the environment changed from nothing to A=1'],
    ['young', 'container_image = docker://x\nyoung', 'command', 'universe changed from vanilla to container'],
    ['young', 'transfer_output_files = a\nyoung', 'command', 'transfer_output_files changed from nothing to a'],
    ['young', 'input = ../../more.dat\nyoung', 'command', 'input changed from nothing to more.dat'],
    ['runs/', 'others/', 'command', 'the folder changed from runs/A to others/A'],
    ['young = 210', 'young = 70', 'deck', 'in the deck, young changed from 210 to 70'],
    ['mesh.dat', 'mesh.dat, ../../more.dat', 'input', 'more.dat was added'],
    [', ../../mesh.dat', '', 'input', 'mesh.dat was removed'],
    ['solve.sh', 'more.dat', 'program', 'the program changed from solve.sh to more.dat'],
  ])('outdates the cases: %s to %j', async (from, to, kind, words) => {
    const { cases } = await made.standing(DECK_STUDY.replace(from, to));
    expect(cases.map(({ state }) => state)).toEqual(all('out-of-date'));
    expect(cases[0].changes[0]).toEqual({ kind, words });
  });
});

test('a file counts by its content', async () => {
  const { run, news, write, path, folder } = study(DECK_STUDY, { 'mesh.dat': Buffer.alloc(9_000_000) });
  await run();
  fs.cpSync(folder, `${folder} copy`, { recursive: true });
  fs.rmSync(folder, { recursive: true });
  fs.renameSync(`${folder} copy`, folder);
  for (const [name, offset] of [
    ['mesh.dat', 8_999_999],
    ['solve.sh', 0],
    ['deck.inp', 0],
  ]) {
    fs.utimesSync(path(name), 1e9, 1e9);
    await sleep(25);
    expect(await news()).toEqual(all(OK));
    const before = fs.readFileSync(path(name));
    write(name, Buffer.from(before).fill('x', offset, offset + 1));
    fs.utimesSync(path(name), 1e9, 1e9);
    expect(await news()).toEqual(all(`${name} changed`));
    write(name, before);
  }
  expect(await news()).toEqual(all(OK));
});

test('an input that is edited while it is being sent is never taken for what was sent', async () => {
  const { run, news, write } = study();
  await run({ whileSending: async () => write('mesh.dat', 'other') });
  expect(await news()).toEqual(all('mesh.dat changed'));
  write('mesh.dat', 'mesh');
  expect(await news()).toEqual(all('mesh.dat changed'));
});

test('a large input that had yet to be read counts by its stamp, and then by its content', async () => {
  const { run, news, path } = study(DECK_STUDY, { 'mesh.dat': Buffer.alloc(70_000_000) });
  const { id } = await run();
  const { records, digests } = engine.standings;
  const recorded = await records.of(id);
  const pending = pendingDigest(fs.statSync(path('mesh.dat'), { bigint: true }));
  recorded.provenance.sources.at(-1).contents[0][2] = pending;
  records.store.save(id, recorded);
  engine.submissions.tracker.database.exec('DELETE FROM digests');
  await sleep(25);
  expect(await news()).toEqual(all(OK));
  await expect.poll(() => digests.resolved(pending), { timeout: 20_000 }).not.toBe(pending);
  fs.utimesSync(path('mesh.dat'), 1e9, 1e9);
  expect(await news()).toEqual(all(OK));
});

test('a case whose latest run was deleted from the history has not run', async () => {
  const { run, news } = study();
  await run();
  const { id } = await run({ jobs: [1] });
  engine.submissions.tracker.database.prepare('UPDATE submissions SET deleted = 1 WHERE id = ?').run(id);
  expect(await news()).toEqual([OK, 'not-run', OK]);
});

test('a case’s own folder outdates it alone, and results and litter outdate nothing', async () => {
  const text = 'executable = solve.sh\ninitialdir = $(d)\ntransfer_input_files = ./\nqueue d in (a b c)';
  const { run, news, write, path, deliver } = study(text, { 'a/in': '1', 'b/in': '2', 'c/deep/in': '3', 'c/x': '' });
  const { id } = await run();
  deliver(id, 0, 'a/result', 'new');
  deliver(id, 1, 'b/in', 'rewritten by its run');
  write('a/~$book.xlsx', '');
  fs.utimesSync(path('a/result'), 1e9, 1e9);
  expect(await news()).toEqual(all(OK));
  write('a/extra', '');
  write('b/in', 'by hand');
  fs.rmSync(path('c/deep'), { recursive: true });
  expect(await news()).toEqual(['a/extra was added', 'b/in changed', 'c/deep/in was removed']);
});

test('a later run’s rewriting of a shared input hides no edit of it', async () => {
  const { run, news, write, deliver } = study();
  await run();
  deliver((await run({ jobs: [0] })).id, 0, 'mesh.dat', 'refined');
  expect(await news()).toEqual(all(OK));
  write('mesh.dat', 'edited');
  deliver((await run({ jobs: [1] })).id, 0, 'mesh.dat', 'refined again');
  expect(await news()).toEqual(['mesh.dat changed', OK, 'mesh.dat changed']);
});

test('in a study that sends its own folder, a new row outdates no other', async () => {
  const { run, news, edit } = study(
    'executable = solve.sh\ntransfer_input_files = ./\nqueue case, load from cases.txt',
  );
  await run();
  edit('A,', 'Z, 1\nA,', 'cases.txt');
  edit('queue', 'rank = Mips\nqueue');
  expect(await news()).toEqual(['not-run', ...all(OK)]);
});

test('a column counts unless only a request is made from it', async () => {
  const rows = (cells) => `executable = solve.sh\nrequest_memory = $(mem)\nqueue case, mem, note from (\nA ${cells}\n)`;
  const { run, news } = study(rows('100 x'));
  await run();
  expect(await news(rows('200 x'))).toEqual([OK]);
  expect(await news(rows('100 y'))).toEqual(['note changed from x to y']);
});

test('the cluster, the date and random numbers are no change', async () => {
  const text = `executable = solve.sh\nseed = $RANDOM_INTEGER(1,99999)\narguments = $INT(seed) $(SUBMIT_TIME) $(case)
output = $(Cluster).$(Process).$INT(Cluster,%04d)\nqueue case, load from cases.txt`;
  const { run, news, write } = study(text);
  await run();
  write('cases.txt', 'C, 300\nB, 200\nA, 100');
  expect(await news(`unused = 1\n${text}`)).toEqual(all(OK));
  expect((await news(text.replace('99999', '9')))[0]).toMatch(/^the arguments changed/);
});

test('however rows come, go and move, each keeps its number, and no two ever share one', async () => {
  const text = (rows, rank) =>
    `executable = solve.sh\narguments = $(Process) $(ItemIndex)\ninitialdir = runs/$(Process)\nunused = ${rank}\nqueue 2 x in (${rows.join(' ')})`;
  const versions = fc.array(fc.shuffledSubarray([...'abcdef'], { minLength: 1 }), { minLength: 2, maxLength: 4 });
  const property = fc.asyncProperty(versions, async (lists) => {
    const { run, write, standing } = study();
    const folders = new Map();
    for (const [step, rows] of lists.entries()) {
      write('study.sub', text(rows, step));
      const { cases } = await standing();
      expect(cases.map(({ state }) => state)).toEqual(cases.map(({ key }) => (folders.has(key) ? OK : 'not-run')));
      const fresh = cases.filter(({ run }) => !run);
      const jobs = fresh.length ? (await run({ due: 'changed' })).plan.jobs : [];
      expect(jobs.map(({ folder }) => folder)).toEqual(fresh.map(({ folder }) => folder));
      for (const { key, folder } of cases) expect(folder).toBe(folders.set(key, folders.get(key) ?? folder).get(key));
      expect(new Set(folders.values()).size).toBe(folders.size);
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 15 });
});

test.each([
  ['a single job', 'queue', 'queue\narguments = 2\nqueue', [], [OK, 'not-run']],
  ['a count', 'arguments = $(Process)\nqueue 2', 'arguments = $(Process)\nqueue 3', [], [OK, OK, 'not-run']],
  [
    'repeats',
    'arguments = $(Step)\nqueue 2 x in (a)',
    'arguments = $(Step)\nqueue 3 x in (a)',
    ['x'],
    [OK, OK, 'not-run'],
  ],
  [
    'several statements',
    'arguments = one\nqueue\narguments = two\nqueue',
    'arguments = two\nqueue\narguments = three\nqueue\narguments = one\nqueue',
    [],
    [OK, 'not-run', OK],
  ],
  [
    'matching',
    'input = $(Item)\nqueue matching *.inp',
    'input = $(Item)\nqueue matching *.dat *.inp',
    ['Item'],
    ['not-run', OK],
  ],
  ['twins', 'queue n from (\nx\n)', 'queue n, n_quoted from (\nx x\ny y\n)', ['n'], [OK, 'not-run']],
])('%s', async (_, before, after, columns, expected) => {
  const { run, news, standing, write } = study(`executable = solve.sh\n${before}`);
  await run();
  expect(await news(`executable = solve.sh\n${after}`)).toEqual(expected);
  expect((await standing(`executable = solve.sh\n${after}`)).columns).toEqual(columns);
  write('study.sub', `executable = solve.sh\n${after}`);
  await run({ due: 'changed' });
  expect(await news()).toEqual(expected.map(() => OK));
});

test('a try of one repeat counts for that one, and a mended row for the case that it was', async () => {
  const repeats = study('executable = solve.sh\narguments = $(Step)\nqueue 3 x in (a)');
  await repeats.run({ jobs: [1] });
  expect(await repeats.news()).toEqual(['not-run', OK, 'not-run']);

  const { run, news, edit } = study('executable = solve.sh\nqueue case, load from cases.txt');
  await run();
  edit('100', '120', 'cases.txt');
  await run();
  edit('120', '100', 'cases.txt');
  expect(await news()).toEqual(['load changed from 120 to 100', OK, OK]);
});

test('a case in the pool is doubled by nothing, and replaced when held or changed', async () => {
  const { run, edit, standing } = study();
  const { id } = await run({ stateOf: (label) => ({ A: 'running', B: 'idle', C: 'held' })[label[0]] });
  edit('200', '250', 'cases.txt');
  expect(dueIn(await standing())).toMatchObject({ underWay: 1, outOfDate: 1, held: 1 });
  const [one, other] = await Promise.allSettled([run({ due: 'changed' }), run({ due: 'changed' })]);
  expect([one.status, other.status].sort()).toEqual(['fulfilled', 'rejected']);
  const { reruns, jobs } = engine.submissions.tracker.history;
  expect(reruns.removalsDue(id).sort()).toEqual([1, 2]);
  const keys = (await standing()).cases.map(({ key }) => key);
  expect((await run({ due: keys.slice(0, 2) })).plan.jobs.map(({ label }) => label)).toEqual(['B, 250']);

  jobs.advance(id, new Map([[0, null]]), (job) => ({ ...job, state: OK }));
  expect((await standing()).cases[0].state).toBe('running');
  jobs.markFetched(id, 0);
  expect((await standing()).cases[0].state).toBe(OK);
});

test('a file that can’t be read gives the cases that were last submitted, or its fault', async () => {
  const { run, standing, path, file } = study();
  const broken = DECK_STUDY.replace('cases.txt', 'lost.txt');
  await expect(standing(broken)).rejects.toMatchObject({ code: 'has-errors' });
  await expect(standing('executable = solve.sh\nqueue x from ls |')).rejects.toMatchObject({ code: 'runs-commands' });
  await run();
  expect((await standing(broken)).problem).toMatch(/^Line 9: .*lost\.txt.* last submitted\.$/);
  fs.rmSync(file);
  fs.rmSync(path('cases.txt'));
  expect(await standing()).toMatchObject({ text: DECK_STUDY, cases: all({ state: OK }), problem: expect.any(String) });
});

test('a record names no folder of this computer, and two can be compared', async () => {
  const { run, edit, folder } = study();
  const first = await run();
  edit('E ', 'YOUNG ', 'deck.inp');
  const second = await run();
  const { records } = engine.standings;
  const recorded = await records.of(first.id);
  expect(JSON.stringify(recorded)).not.toContain(folder.split(/[\\/]/).at(-1));
  expect(recorded.provenance.sources.map(({ path }) => path)).toEqual(['solve.sh', 'deck.inp', 'mesh.dat']);
  const [a, b] = await Promise.all([first, second].map(({ id }) => records.madeFrom({ submission: id, proc: 0 })));
  expect(a).toMatchObject({ cells: ['A', '100'], command: { arguments: '-n 100 deck.inp' }, macros: { young: '210' } });
  expect(differences(a, b)).toEqual([{ kind: 'deck', words: 'deck.inp changed' }]);
});

test('runs of an earlier release count until an input is written', async () => {
  const old = format1();
  const upgraded = await testEngine({ home: old.home, siteFile: old.siteFile });
  try {
    const { file } = upgraded.submissions.tracker.history.record(OLD.wing);
    const { cases } = await upgraded.standings.of(file);
    expect(cases.map(({ state, run }) => [state, run.submission])).toEqual([
      [OK, OLD.wing],
      [OK, OLD.wingRerun],
      [OK, OLD.wing],
    ]);
    const { files } = await upgraded.standings.records.madeFrom(cases[0].run);
    const program = join(dirname(file), files.find(({ kind }) => kind === 'program').path);
    fs.writeFileSync(program, fs.readFileSync(program));
    expect((await upgraded.standings.of(file)).cases.map(({ state }) => state)).toEqual(all('out-of-date'));
    for (const id of Object.values(OLD)) {
      const standing = await upgraded.standings.of(upgraded.submissions.tracker.history.record(id).file);
      expect(standing.cases.every(({ run }) => run)).toBe(id !== OLD.notSent);
    }
  } finally {
    await upgraded.close();
  }
});
