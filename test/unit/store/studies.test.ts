import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { changeInWords, pairNames } from '../../../core/study/provenance/two-runs.ts';
import { excerptsOf } from '../../../core/study/provenance/excerpts.ts';
import { identityInWords } from '../../../core/study/origin.ts';
import { createEngine } from '../../../electron/engine/engine.ts';
import { finishedRuns } from '../../support/finished-runs.ts';
import { filesUnder, format1, OLD } from '../../support/format-1.ts';
import { testHost } from '../../support/host.ts';

async function open(old) {
  const engine = await createEngine(testHost(old));
  const base = old ? dirname(old.home) : mkdtempSync(join(tmpdir(), 'perch-studies-'));
  onTestFinished(() => engine.close().then(() => rmSync(base, { recursive: true })));
  const submit = (name, runs) => {
    mkdirSync(join(base, name), { recursive: true });
    return finishedRuns(engine, runs, { folder: join(base, name) });
  };
  const list = async (filter) =>
    (await engine.calls.listStudies({ search: '', withArchived: false, limit: 99, ...filter })).rows;
  return { ...engine, base, submit, list };
}

describe('the list of studies', () => {
  test('tells namesakes apart, finds names and notes, and hides what is archived until it is submitted again', async () => {
    const { calls, submit, list } = await open();
    const [lift, drag] = ['lift/run', 'drag/run'].map((name) => submit(name, [{}]));
    expect((await list()).map(({ place }) => place)).toEqual([`drag${sep}…`, `lift${sep}…`]);

    await calls.labelEntry({ entry: lift.file, label: { name: ' Flügel\n2 ', note: 'For Friday', isArchived: true } });
    await calls.labelEntry({ entry: drag.submission, label: { name: 'Baseline', isArchived: true } });
    const files = async (filter) => (await list(filter)).map(({ file }) => file);
    expect(await files()).toEqual([drag.file]);
    expect(await files({ withArchived: true })).toEqual([drag.file, lift.file]);
    expect(await files({ search: 'FLÜGEL friday' })).toEqual([lift.file]);
    const unfolded = (search) => calls.submissionsOfStudy({ file: drag.file, search, withArchived: false });
    expect([await unfolded(''), await unfolded('baseline')]).toEqual([[], [drag.submission]]);

    submit('lift/run', [{}]);
    expect((await list())[0]).toMatchObject({
      name: 'Flügel 2',
      note: 'For Friday',
      isArchived: false,
      submissions: 2,
    });
    await expect(calls.labelEntry({ entry: lift.file, label: { name: 'x'.repeat(121) } })).rejects.toThrow('up to 120');
  });

  test('counts each case by its latest run, and a deleted one as not run', async () => {
    const old = format1();
    const { calls } = await open(old);
    const everything = () => filesUnder(old.path('')).map((file) => [file, readFileSync(file, 'utf8')]);
    const before = everything();
    expect((await calls.studyOf(OLD.wing)).counts).toMatchObject({ succeeded: 3, failed: 0 });

    expect(await calls.deleteEntry(OLD.wingRerun)).toEqual({ submissions: 1, cases: 1 });
    const { counts, latest } = await calls.studyOf(OLD.wing);
    expect(counts).toMatchObject({ succeeded: 2, failed: 0 });
    expect(latest).toMatchObject({ id: OLD.wing, reruns: undefined, counts: { failed: 1 } });
    await expect(calls.listJobs({ submission: OLD.wingRerun, offset: 0, limit: 9 })).rejects.toThrow(
      'has been deleted',
    );
    expect((await calls.searchSubmissions({ search: 'wing.sub', limit: 9 })).total).toBe(1);

    await calls.deleteEntry(OLD.local);
    expect(everything()).toEqual(before);
  });

  test.for([
    ['running', 'has 3 jobs in the pool. Let it finish, or remove its jobs'],
    ['unknown', 'may still reach the pool'],
    ['left', 'has left 1 result on the access point. Fetch or delete'],
  ])('does not delete what is %s', async ([name, words]) => {
    const { calls } = await open(format1());
    const { file } = await calls.studyOf(OLD[name]);
    for (const entry of [file, OLD[name]]) await expect(calls.deleteEntry(entry)).rejects.toThrow(words);
    expect(await calls.studyOf(file)).toBeDefined();
  });
});

describe('where a file came from', () => {
  async function traced() {
    const engine = await open();
    const results = [{ 'tip.dat': '1.5', 'e.txt': '' }, { 'tip.dat': '2.5' }, { 'tip.dat': '2.5', tip_dat: 'x' }];
    const study = engine.submit('beam', results);
    async function trace(path) {
      const words = identityInWords('It', await engine.calls.identifyFile(path));
      const origins = await engine.calls.listOrigins({ sought: { path }, offset: 0, limit: 9 });
      return [words, ...origins.map(({ evidence, label }) => `${evidence} ${label}`)];
    }
    const elsewhere = (name, text) => (writeFileSync(join(engine.base, name), text), join(engine.base, name));
    return { ...engine, study, trace, elsewhere, result: (proc) => join(study.folder, 'runs', `c${proc}`, 'tip.dat') };
  }

  test('is told by its place, or else by its bytes, and never by its name', async () => {
    const { trace, result, elsewhere, calls, study, base } = await traced();
    expect(await trace(result(1))).toEqual(['It is as this run left it.', 'itself c1']);
    expect(await trace(elsewhere('mailed', '2.5'))).toEqual([
      'It is identical to 2 results, and may be any of them.',
      'identical c1',
      'identical c2',
    ]);
    expect(await trace(elsewhere('tip.dat', '3.5'))).toEqual([expect.stringMatching(/doesn’t know.*3 have its name/)]);
    expect(await trace(elsewhere('e.txt', ''))).toEqual([expect.stringContaining('It is empty')]);
    await expect(calls.identifyFile(base)).rejects.toThrow('is a folder');

    writeFileSync(result(1), '9.75');
    expect(await trace(result(1))).toEqual([expect.stringContaining('has been changed since'), 'edited c1']);
    expect(await trace(elsewhere('mailed', '9.75'))).toHaveLength(1);
    copyFileSync(result(2), result(1));
    expect((await trace(result(1))).slice(1)).toContain('identical c2');

    renameSync(result(0), join(base, 'kept.dat'));
    expect(await trace(join(base, 'kept.dat'))).toEqual([expect.stringContaining('may be a result'), 'likely c0']);

    renameSync(result(2), join(base, 'moved.dat'));
    expect((await trace(join(base, 'moved.dat'))).slice(1)).toContain('likely c2');
    renameSync(join(base, 'moved.dat'), result(2));

    await calls.deleteEntry(study.file);
    expect(await trace(result(2))).toEqual([expect.stringContaining('deleted from the history')]);
  });

  test('is searched by name, in any letter case and with its folder', async () => {
    const { calls, list } = await traced();
    const names = ['TIP.dat', 'c1/tip.dat', 'c1\\tip.dat', 'tip_dat', 'ip.dat', '%'];
    expect(await Promise.all(names.map(calls.countResultsNamed))).toEqual([3, 1, 1, 1, 0, 0]);
    for (const search of ['tip.d', 'c1/tip.dat']) expect(await list({ search })).toHaveLength(1);
  });

  test('shows what the plan of an old run knows', async () => {
    const { calls } = await open(format1());
    const facts = await calls.runFacts({ submission: OLD.wingRerun, proc: 0 });
    expect(facts).toMatchObject({
      row: [['case', 'b']],
      command: 'run.sh b',
      job: { machine: 'node-01.example.test' },
    });
    expect(facts.inputs.map(({ path }) => path)).toEqual(['run.sh', 'b/load.txt', 'mesh.dat']);
    const { changes } = await calls.compareRuns([0, 2].map((proc) => ({ submission: OLD.wing, proc })));
    expect(changes).toContain('a/load.txt and c/load.txt may differ: Perch has no record of the contents.');
    expect(changes.join()).not.toContain('mesh.dat');
  });
});

test('files of two cases pair by name, or by what is left of it without the case', () => {
  const first = {
    names: ['a.dat', 'LC01.f06', 'out-0.txt', 'p1.png', 'p2.png', 'gust.log'],
    cells: ['LC01', 'gust', 'a'],
  };
  const second = { names: ['a.dat', 'LC02.f06', 'out-11.txt', 'p3.png', 'calm.log'], cells: ['LC02', 'calm', 'b'] };
  expect(pairNames(first, second).map((pair) => pair.join('|'))).toEqual([
    ...['a.dat|a.dat', 'LC01.f06|LC02.f06', 'out-0.txt|out-11.txt'],
    ...['p1.png|', 'p2.png|', 'gust.log|calm.log', '|p3.png'],
  ]);
});

test('long files are cut down to the first lines that differ, with those around them', () => {
  const nodes = Array.from({ length: 50_000 }, (_, node) => `node ${node}`);
  const deck = (...lines) => [lines[0], ...nodes, ...lines.slice(1), 'end'].join('\n');
  const shown = (...lines) =>
    [lines[0], 'node 0', 'node 1', '⋯ line 50,000 of B ⋯', 'node 49998', 'node 49999', ...lines.slice(1), 'end'].join(
      '\n',
    );
  expect(excerptsOf(deck('a', 'x'), deck('b', 'y', 'z'))).toEqual({
    texts: [shown('a', 'x'), shown('b', 'y', 'z')],
    isCut: false,
  });
  expect(excerptsOf('a', 'a\nb')).toEqual({ texts: ['a', 'a\nb'], isCut: false });
  expect(excerptsOf('a\nb', 'a')).toEqual({ texts: ['a\nb', 'a'], isCut: false });

  const { texts, isCut } = excerptsOf(nodes.join('\n'), nodes.toReversed().join('\n'));
  expect([isCut, texts[0].split('\n').length]).toEqual([true, 200]);
  const long = excerptsOf(`${'0'.repeat(1e6)}1`, `${'0'.repeat(1e6)}2`).texts;
  expect(long).toEqual([1, 2].map((end) => `…${'0'.repeat(150)}${end}`));
});

test.for([
  [0.1, 0.3, '+0.2 (+200 %)'],
  [-4, -5, '-1 (-25 %)'],
  [0, 2e-9, '+2e-9'],
  [5, 5, ''],
  [5, null, ''],
  ['steel', 7, 'Differs'],
])('from %s to %s is "%s"', ([from, to, words]) => expect(changeInWords(from, to)).toBe(words));
