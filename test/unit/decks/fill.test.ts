import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { defaultSubmitter } from '../../../core/submit/world.ts';
import { fillFile } from '../../../electron/engine/lifecycle/fill-file.ts';
import { openDatabase } from '../../../electron/engine/store/database.ts';
import { planChosenJob } from '../../../electron/engine/trial/chosen-job.ts';
import { tryHere } from '../../../electron/engine/trial/try-here.ts';
import { worldFor } from '../../../electron/engine/workspace/world.ts';

const submitter = defaultSubmitter('linux', 'x64', 'alice');
const isPosix = process.platform !== 'win32';

function study(files) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'perch-fill-'));
  const database = openDatabase(join(folder, 'home'));
  onTestFinished(() => (database.close(), fs.rmSync(folder, { recursive: true })));
  const path = (name) => join(folder, name);
  const write = (name, content) => (
    fs.mkdirSync(dirname(path(name)), { recursive: true }),
    fs.writeFileSync(path(name), content)
  );
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    path,
    write,
    read: (name) => fs.readFileSync(path(name), 'utf8'),
    list: (name = '') => fs.readdirSync(path(name)).sort(),
    fill: (text) => fillFile(text, worldFor(path('study.sub'), submitter), { database }),
  };
}

const sub = (rows, lines = 'input = deck.inp\n# perch-fill: deck.inp') =>
  `executable = solve\ninitialdir = runs/$(case)\noutput = job.out\n${lines}\nqueue case, t from (\n${rows}\n)\n`;

test('cells arrive as typed, and only the file’s own names are filled', async () => {
  const { fill, read, path, list } = study({
    'templates/deck.inp': '$(T)|$(unit)|$(Process)|$(Cluster)|$(NIL)|$$(t)|$ENV(t)|$Fn(case)\r\n',
  });
  fs.chmodSync(path('templates/deck.inp'), 0o751);
  const lines = 'unit = m$(cellComma)s\ncellComma = ,\ninput = deck.inp\n# perch-fill: templates\\deck.inp';
  expect(await fill(sub('a.1, 1$(cellComma)5\nb, $(DOLLAR)(case) $&', lines))).toMatchObject({ files: 2 });
  expect(read('runs/a.1/deck.inp')).toBe('1,5|m,s|0|$(Cluster)|$(NIL)|$$(t)|$ENV(t)|a\r\n');
  expect(read('runs/b/deck.inp')).toMatch(/^\$\(case\) \$&\|m,s\|1\|/);
  expect(list('runs/b')).toEqual(['deck.inp']);
  if (isPosix) expect(fs.statSync(path('runs/b/deck.inp')).mode & 0o777).toBe(0o751);
});

test('nothing is written while one row does not fit', async () => {
  const { fill, list } = study({ 'deck.inp': '$INT(t,%2d)' });
  await expect(fill(sub('A, 1\nB, 100'))).rejects.toThrow('Row 2 (B)');
  await expect(
    fill(
      sub('A, 1', 'n = $(Cluster)\ninput = deck.inp\n# perch-fill: deck.inp')
        .replace('case, t', 'case, x')
        .replace('n =', 't ='),
    ),
  ).rejects.toThrow('cluster');
  expect(list()).toEqual(['deck.inp', 'home']);
});

test('a sweep without a deck gets its folders', async () => {
  const { fill, list } = study({});
  expect(await fill(sub('A, 1\nB, 2', 'arguments = $(t)'))).toMatchObject({ files: 0, folders: 2 });
  expect(list('runs')).toEqual(['A', 'B']);
});

test('another deck takes a folder only once the old one and its results have left', async () => {
  const { fill, read, write, list, path } = study({ 'deck.inp': '$(t)', 'runs/B/older.txt': 'mine' });
  await fill(sub('A, 1\nB, 2\nC, 3'));
  const later = new Date(Date.now() + 1000);
  for (const name of ['A/job.out', 'B/job.out', 'B/result.lis', 'C/notes.txt']) {
    write(`runs/${name}`, 'made');
    fs.utimesSync(path(`runs/${name}`), later, later);
  }
  write('runs/C/deck.inp', 'edited');
  const { setAside } = await fill(sub('A, 1\nB, 5\nC, 3'));
  expect(['A', 'B', 'C'].map((name) => list(`runs/${name}`))).toEqual([
    ['deck.inp', 'job.out'],
    ['deck.inp', 'older.txt'],
    ['deck.inp', 'notes.txt'],
  ]);
  expect(['B', 'C'].map((name) => read(`runs/${name}/deck.inp`))).toEqual(['5', '3']);
  expect(fs.readdirSync(join(setAside[0], 'runs/B')).sort()).toEqual(['deck.inp', 'job.out', 'result.lis']);
  expect(fs.readFileSync(join(setAside[0], 'runs/C/deck.inp'), 'utf8')).toBe('edited');
});

test('a deck too large to keep in memory is filled across its pieces, and an edit of it is noticed', async () => {
  const block = `${'x'.repeat(2 ** 20 - 2)}$(t)`;
  const { fill, read, write } = study({ 'deck.inp': block.repeat(18) });
  await fill(sub('A, 12345\nB, 6'));
  expect(read('runs/A/deck.inp') === block.replace('$(t)', '12345').repeat(18)).toBe(true);
  write('deck.inp', 'now $(t)');
  await fill(sub('A, 12345\nB, 6'));
  expect(read('runs/B/deck.inp')).toBe('now 6');
});

test('a job is shown, and tried, with a fresh deck and no folder', async () => {
  const { path, list } = study({ 'deck.inp': 'Maß $(t)', solve: '#!/bin/sh\ncat >&2\n', 'runs/B/deck.inp': 'stale' });
  const chosen = { file: path('study.sub'), text: sub('A, 1\nB, 25'), index: 1, submitter };
  expect((await planChosenJob(chosen)).view.entries).toContainEqual({ path: 'deck.inp', kind: 'file', bytes: 7 });
  if (!isPosix) return;
  const watching = { signal: new AbortController().signal, onOutput() {} };
  for (const [index, stderr] of ['Maß 1', 'Maß 25'].entries())
    expect(await tryHere({ ...chosen, index, limitSeconds: 20 }, watching)).toMatchObject({ stderr, missing: [] });
  expect(list('runs')).toEqual(['B']);
});
