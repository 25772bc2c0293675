import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { analyze } from '../../../core/analysis/analyze.ts';
import { readKept } from '../../../core/forms/decks/kept.ts';
import { readInputs } from '../../../core/forms/files.ts';
import { readRuns } from '../../../core/forms/runs.ts';
import { withCases } from '../../../core/forms/runs/case-folders.ts';
import { moveStudy } from '../../../core/forms/runs/move-study.ts';
import { writeRuns } from '../../../core/forms/runs/write-runs.ts';
import { withoutColumn } from '../../../core/forms/sweep/table.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { commandValue, edited } from '../../../core/submit/edit.ts';
import { defaultSubmitter, noFacts, withFacts } from '../../../core/submit/world.ts';
import { varyCalls } from '../../../electron/engine/vary/calls.ts';
import { findFacts } from '../../../electron/engine/workspace/facts.ts';

const root = mkdtempSync(join(tmpdir(), 'perch-vary-'));
afterAll(() => rmSync(root, { recursive: true }));
const calls = varyCalls();
const { platform } = process;

function folderWith(files) {
  const folder = mkdtempSync(join(root, 'study-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return { folder, file: join(folder, 'beam.sub'), inUse: [] };
}

const BEAM = '** Träger\n*NODE\n1, 0., 0.\n2, 100., 0.\n*BEAM SECTION\n20., 30.\n*CLOAD\n2, 2, 100.\n*END STEP';
const height = { line: 6, from: 5, was: '30.', now: '$(h)' };
const load = { line: 8, from: 6, was: '100.', now: '$(load)' };
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

describe('a template', () => {
  test.each([
    ['UTF-8', (text) => Buffer.from(text)],
    ['UTF-8 with a mark, and CRLF', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`)],
    ['ANSI', (text) => Buffer.from(text, 'latin1')],
    ['UTF-16', utf16],
    ['UTF-16, big end first', (text) => utf16(text).swap16()],
  ])('in %s differs from its original only in the ties', async (_, saved) => {
    const text = BEAM.replace('Träger', 'Träger 7');
    const study = folderWith({ 'beam.inp': saved(text) });
    const original = { path: join(study.folder, 'beam.inp'), isKept: false };
    const page = await calls.readDeck({ ...original, line: 1, count: 100 });
    expect([page.total, page.lines[0].replaceAll('\u200B', '')]).toEqual([9, '** Träger 7']);
    const word = { line: 1, from: 3, was: page.lines[0].slice(3, -2), now: '$(w)' };
    const number = { line: 1, from: page.lines[0].length - 1, was: '7', now: '$(n)' };
    const deck = await calls.newTemplate({ study, original: 'beam.inp', ties: [word, number, load] });
    const path = join(study.folder, deck.template);
    expect(readFileSync(path)).toEqual(
      saved(text.replace('Träger 7', '$(w) $(n)').replace('2, 2, 100.', '2, 2, $(load)')),
    );
    expect(await calls.readDeck({ path, isKept: true, line: 1, count: 100 })).toEqual(page);
    expect(await calls.searchDeck({ path, isKept: true, text: 'TRÄGER', line: 5, from: 0 })).toEqual({
      line: 1,
      from: 3,
    });

    await calls.keepTemplate({ study, deck: { ...deck, ties: [height] }, mayCopy: false });
    expect(readFileSync(path)).toEqual(saved(text.replace('30.', '$(h)')));
    expect(readFileSync(original.path)).toEqual(saved(text));
  });

  test('is read and changed at any line of a long deck, also beyond a very long line', async () => {
    const lines = Array.from({ length: 60_000 }, (_, index) => `${index + 1}, ${'1.5, '.repeat(index % 7)}0.`);
    lines[30_000] = '9, '.repeat(700_000);
    const study = folderWith({ 'mesh.inp': lines.join('\r\n') });
    const source = { path: join(study.folder, 'mesh.inp'), isKept: false };
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 60_001 }), async (line) => {
      const page = await calls.readDeck({ ...source, line, count: 3 });
      expect(page).toEqual({
        total: 60_000,
        lines: lines.slice(line - 1, line + 2).map((each) => each.slice(0, 10_000)),
      });
    });
    await fc.assert(property, { seed: 14, numRuns: 30, examples: [[30_000], [30_001], [30_002], [60_000], [60_001]] });
    expect(await calls.searchDeck({ ...source, text: '59999,', line: 1, from: 0 })).toEqual({ line: 59_999, from: 0 });
    expect(await calls.searchDeck({ ...source, text: '.*', line: 9, from: 0 })).toBeNull();
    const ties = [30_001, 45_000].map((line) => ({ line, from: 0, was: lines[line - 1][0], now: '$(x)' }));
    const { template } = await calls.newTemplate({ study, original: 'mesh.inp', ties });
    for (const { line } of ties) lines[line - 1] = `$(x)${lines[line - 1].slice(1)}`;
    expect(readFileSync(join(study.folder, template), 'latin1') === lines.join('\r\n')).toBe(true);
  });

  test('offers the other places with the same number, and refuses a binary file', async () => {
    const { folder } = folderWith({ 'beam.inp': `${BEAM}\n1100., 100.5`, 'a.bin': 'a\0b' });
    const { places } = await calls.alikeInDeck({ path: join(folder, 'beam.inp'), isKept: false, value: '100.' });
    expect(places.map(({ line, piece }) => [line, piece.from])).toEqual([
      [4, 3],
      [8, 6],
    ]);
    await expect(calls.readDeck({ path: join(folder, 'a.bin'), isKept: false, line: 1, count: 1 })).rejects.toThrow(
      'not plain text',
    );
  });

  test('is never changed under another study, nor written over a file of the user’s', async () => {
    const study = folderWith({ 'beam.inp': BEAM });
    const read = (path) => readFileSync(join(study.folder, path), 'utf8');
    const deck = await calls.newTemplate({ study, original: 'beam.inp', ties: [load] });
    writeFileSync(study.file, `# perch-fill: ${deck.template}\n`);
    const other = { ...study, file: join(study.folder, 'other.sub') };
    const changed = { ...deck, ties: [height] };
    expect(await calls.keepTemplate({ study: other, deck: changed, mayCopy: false })).toBe('templates/beam.inp');
    mkdirSync(join(study.folder, 'templates/other'));
    writeFileSync(join(study.folder, 'templates/other/beam.inp'), 'mine');
    expect(await calls.keepTemplate({ study: other, deck: changed, mayCopy: true })).toBe('templates/other-2/beam.inp');
    expect(
      ['', 'other/', 'other-2/'].map((each) => /\$\(\w+\)|mine/.exec(read(`templates/${each}beam.inp`))[0]),
    ).toEqual(['$(load)', 'mine', '$(h)']);
    await calls.keepTemplate({ study, deck: { ...changed, template: 'beam.inp' }, mayCopy: true });
    expect(read('beam.inp')).toBe(BEAM);
  });

  test('that was edited by hand keeps the edit, or says that its ties have moved', async () => {
    const study = folderWith({ 'beam.inp': BEAM });
    const deck = await calls.newTemplate({ study, original: 'beam.inp', ties: [load] });
    const path = join(study.folder, deck.template);
    writeFileSync(path, readFileSync(path, 'utf8').replace('*NODE', '*NODE, NSET=A'));
    await calls.keepTemplate({ study, deck: { ...deck, ties: [height] }, mayCopy: true });
    expect(readFileSync(path, 'utf8')).toMatch(/NSET=A[^]*\$\(h\)/);
    writeFileSync(path, `** new\n${readFileSync(path, 'utf8')}`);
    await expect(calls.keepTemplate({ study, deck, mayCopy: true })).rejects.toThrow('edited outside Perch');
    await expect(calls.readDeck({ path, isKept: true, line: 1, count: 1 })).rejects.toThrow('edited outside Perch');
    expect((await calls.newTemplate({ study, original: 'beam.inp', ties: [load] })).template).toBe(
      'templates/beam/beam.inp',
    );
  });
});

describe('a study with a varied deck', () => {
  const worldOf = ({ folder }) => ({
    platform,
    folder,
    fileName: 'beam.sub',
    submitter: defaultSubmitter(platform, 'x64', 'ann'),
    facts: noFacts(),
    fileChecks: true,
    now: 0,
    seed: 1,
  });
  const errorsOf = async (study, { text }) =>
    (await withFacts(worldOf(study), (world) => analyze(text, world), findFacts)).diagnostics.filter(
      ({ severity }) => severity === 'error',
    );
  const write = ({ folder }, doc, runs) =>
    edited(doc, writeRuns(doc, withCases(doc, { mode: 'table', count: '', ...runs }, true), { folder, platform }));

  async function varied() {
    const study = folderWith({ 'beam.inp': BEAM, 'mesh.dat': '1', 'solve.exe': 'MZ' });
    const start = parseDocument(
      'executable = solve.exe\nshould_transfer_files = YES\ntransfer_input_files = beam.inp, mesh.dat\nqueue\n',
    );
    const deck = await calls.newTemplate({ study, original: 'beam.inp', ties: [height, load] });
    return {
      study,
      deck,
      doc: write(study, start, { table: { columns: ['h', 'load'], rows: [['30', '100']] }, decks: [deck] }),
    };
  }

  test('lists the filled copy, and its ties follow a renamed or removed column', async () => {
    const { study, deck, doc } = await varied();
    expect([readKept(doc), readInputs(doc)]).toEqual([[deck], ['beam.inp', '../../mesh.dat']]);
    expect(doc.text).toContain('# perch-fill: templates/beam.inp\n');
    expect(await errorsOf(study, doc)).toEqual([]);

    const table = { ...readRuns(doc).table, columns: ['case', 'h', 'force'] };
    const renamed = write(study, doc, { table, renamed: ['load', 'force'] });
    expect((await errorsOf(study, renamed)).map(({ rule }) => rule)).toContain('template-out-of-step');
    await calls.keepTemplate({ study, deck: readKept(renamed)[0], mayCopy: true });
    expect(await errorsOf(study, renamed)).toEqual([]);
    expect(readKept(write(study, renamed, { table: withoutColumn(table, 1) }))[0].ties).toEqual([
      { ...load, now: '$(force)' },
    ]);
    const none = write(study, doc, { table: { columns: ['case', 'other'], rows: [['case01', '1']] } });
    expect([none.text.includes('perch-fill'), readInputs(none)]).toEqual([false, ['../../beam.inp', '../../mesh.dat']]);
  });

  test('refuses a gap or a decimal comma where a number stood', async () => {
    const { study, doc } = await varied();
    const { columns, rows } = readRuns(doc).table;
    const worse = write(study, doc, { table: { columns, rows: [...rows, ['', '1,5', '200'], ['', '30', '']] } });
    expect((await errorsOf(study, worse)).map(({ message }) => message)).toEqual([
      'Row 2 (case02): for line 6 of beam.inp, h has a comma where the deck has a plain number.',
      'Row 3 (case03): for line 8 of beam.inp, load is empty.',
    ]);
  });

  test('can’t run once the original has changed, until the template is kept', async () => {
    const { study, doc } = await varied();
    writeFileSync(join(study.folder, 'beam.inp'), `${BEAM}\n`);
    const [error, ...others] = await errorsOf(study, doc);
    expect([error.rule, error.fileFix.kind, others]).toEqual(['original-changed', 'take-original', []]);
    const kept = edited(doc, error.fixes[0].edits);
    expect(await errorsOf(study, kept)).toEqual([]);
    writeFileSync(join(study.folder, 'beam.inp'), `${BEAM}\n\n`);
    expect(await errorsOf(study, kept)).toMatchObject([{ rule: 'original-changed' }]);
  });

  test.each([
    [
      'a finer mesh',
      (text) => text.replace('*BEAM', '3, 50., 0.\n*BEAM'),
      [
        [7, 5],
        [9, 6],
      ],
    ],
    [
      'a renumbered node',
      (text) => text.replace('2, 2, 100.', '81, 2, 100.'),
      [
        [6, 5],
        [8, 7],
      ],
    ],
    ['another value', (text) => text.replace('20., 30.', '20., 35.'), [[8, 6]]],
    [
      'a second such line',
      (text) => `${text}\n*CLOAD\n2, 2, 100.\n*END STEP`.replace('20., 30.', '20., 30.\n**'),
      [[6, 5]],
    ],
    ['the same numbers under another keyword', (text) => text.replace('*CLOAD', '*DLOAD'), [[6, 5]]],
  ])('carries only the certain ties over to %s', async (_, change, places) => {
    const { study, deck } = await varied();
    writeFileSync(join(study.folder, 'beam.inp'), change(BEAM));
    const { ties, lost } = await calls.carryTies({ folder: study.folder, deck });
    expect([ties.map(({ line, from }) => [line, from]), lost.length]).toEqual([places, 2 - places.length]);
    expect((await calls.newTemplate({ study, original: 'beam.inp', ties })).template).toBe('templates/beam/beam.inp');
  });

  test('saved elsewhere has its own folders and template, and the same files', async () => {
    const { study, doc } = await varied();
    const there = { folder: join(study.folder, 'copy'), inUse: [] };
    const move = await withFacts(worldOf(study), (world) => moveStudy(doc.text, world, there.folder), findFacts);
    const moved = parseDocument(move.text);
    expect([move.isSameJob, commandValue(moved, 'initialdir'), readInputs(moved)]).toEqual([
      true,
      'runs/$(case)',
      ['beam.inp', '../../../mesh.dat'],
    ]);
    const [deck] = readKept(moved);
    expect(deck.original).toBe('../beam.inp');
    await calls.keepTemplate({ study: there, deck, mayCopy: true, copyFrom: study.folder });
    expect(await errorsOf(there, moved)).toEqual([]);
  });

  test('written by hand and saved elsewhere changes only in the ways to its files', async () => {
    const study = folderWith({ 'deck.inp': '$(t)', 'mesh.dat': '1', 'solve.exe': 'MZ' });
    const lines = (up) => `# perch-fill: ${up}deck.inp
executable = ${up}solve.exe
initialdir = runs/$(t)
output = job-$(Process).out
log = ../../all.log
transfer_input_files = deck.inp, ../../${up}mesh.dat
queue t in (1, 2)
`;
    const move = await withFacts(
      worldOf(study),
      (world) => moveStudy(lines(''), world, join(study.folder, 'copy')),
      findFacts,
    );
    expect(move).toMatchObject({ text: lines('../'), isSameJob: true });
  });
});
