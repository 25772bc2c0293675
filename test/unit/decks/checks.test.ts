import { expect, test } from 'vitest';
import { analyze } from '../../../core/analysis/analyze.ts';
import { withFacts } from '../../../core/submit/world.ts';
import { diagnose, testRule } from '../../support/checks.ts';
import { diskOf, worldOf } from '../../support/world.ts';

const study = ({ lines = 'transfer_input_files = deck.inp', fill = 'deck.inp', rows = 'A, 1, 10\nB, 2, 20' } = {}) =>
  `executable = solve\ninitialdir = runs/$(case)\n${lines}\n${fill && `# perch-fill: ${fill}`}\nqueue case, t, load from (\n${rows}\n)`;
const disk = (deck = '*T\n$REAL(t,%8.3f)\n$(load)\n', more = {}) => ({
  solve: '#!/bin/sh\n',
  'deck.inp': deck,
  'mesh.dat': 'm',
  ...more,
});
const files = disk();
const many = (last) => [...Array.from({ length: 300 }, (_, n) => `c${n}, 1, ${n}`), last].join('\n');
const foam = { solve: '#!/bin/sh\n', 'system/controlDict': '$(t) $(load)', 'system/fvSchemes': 's' };
const script = { 'run.sh': '#!/bin/sh\necho $(date) $(t) $(load) $(cores)\n' };
const faults = async (text, options) => (await diagnose(text, options)).filter(({ severity }) => severity !== 'info');

test.each([
  [
    'a shared input',
    study({ lines: 'transfer_input_files = deck.inp, ../../mesh.dat\noutput = o\nlog = l', rows: many('z, 2, 2') }),
    files,
  ],
  ['the whole folder', study({ lines: 'transfer_input_files = ./' }), files],
  ['standard input', study({ lines: 'input = deck.inp' }), files],
  ['no transfer', study({ lines: 'should_transfer_files = NO' }), files],
  ['a script', study({ lines: 'cores = 2', fill: 'run.sh' }).replace('solve', 'runs/$(case)/run.sh'), script],
  ['no deck', study({ lines: 'arguments = $(t) $(load)\nlog = l', fill: '', rows: many('z, 2, 2') }), files],
])('a study with %s draws no notice, though no folder exists', async (_, text, files) => {
  const found = await diagnose(text, { files });
  expect(found.filter(({ severity, rule }) => severity !== 'info' || /folder|unused/.test(rule))).toEqual([]);
});

test('so too on Windows', async () => {
  const text = study({ lines: 'transfer_input_files = DECK.inp, ..\\..\\mesh.dat' }).replace('runs/', 'runs\\');
  expect(await faults(text, { files, platform: 'win32' })).toEqual([]);
});

const listed = (rows) => ({
  text: study({ lines: 'transfer_input_files = deck.inp, ../../mesh.dat' }).replace(/\(\n.*/s, 'cases.txt'),
  files: { ...files, 'cases.txt': `${rows}\n` },
});

testRule('incomplete-row', {
  files,
  valid: [
    listed('A, 1\nB, 2'),
    listed('A, 1, 10\nB, 2, $(NIL)'),
    { text: study({ fill: '', rows: 'A, 1, 10\nB, 2' }) },
  ],
  invalid: [
    { ...listed('A, 1, 10\nB, 2'), says: 'Row 2 (B) has no value for load, so it would get 10 from an earlier row.' },
    { ...listed('A, 1, 10\nB, 2, 20\n'), says: 'Row 3 of the list is empty' },
  ],
});

test.each([
  ['A, 1, 10\n\nB, 2, 20', 'Row 2 of the list is empty'],
  ['case, t, load\nA, 1, 10', 'its heading becomes a job'],
  ['A; 1; 10\nB; 2; 20', 'semicolons separate nothing'],
  ['A, 1, 10\nB, 2 5, 20', 'a space splits “2 5”'],
])('a list that HTCondor misreads fills no deck, and one error names the cause: %j', async (rows, words) => {
  const { text, files } = listed(rows);
  expect(await faults(text, { files })).toMatchObject([{ severity: 'error', message: expect.stringContaining(words) }]);
});

test('what should be in a folder is still missed', async () => {
  const own = 'transfer_input_files = deck.inp, mesh.dat';
  expect(await faults(study({ lines: own }), { files })).toMatchObject([{ rule: 'missing-input' }]);
  const rules = (await faults(study({ lines: own, fill: '' }), { files })).map(({ rule }) => rule);
  expect(rules).toContain('missing-folder');
});

testRule('deck-value', {
  files,
  valid: [
    { text: study({ rows: 'A, 1, Maß' }) },
    { text: study({ lines: 'input = deck.inp\nw = $(t) * 2.5' }), files: disk('$REAL(w,%8.3f)') },
  ],
  invalid: [
    {
      text: study({ rows: many('z, 0.12345, 1') }),
      says: /^Row 301 \(z\): .*line 2 of deck.inp, t is 0.12345, which would be rounded to 0.123\.$/,
    },
    { text: study({ rows: 'A, 123456, 1\nB, x, 1' }), says: /needs 10 characters, and has 8\. 1 more row has/ },
    { text: study({ rows: 'A, 1, Maß' }), files: disk(Buffer.from('é $(load)', 'latin1')), says: 'encoding' },
  ],
});

testRule('case-folder', {
  files,
  valid: [study({ rows: 'A.1, 1, 1\nconsole, 2, 2' }), `base = ../all\n${study().replace('runs/', '$(base)/')}`],
  invalid: ['a:b', 'NUL', 'a.', '..', '../up', '$(NIL)', 'a'].map((name) => ({
    text: study({ rows: `A, 1, 1\n${name}, 2, 2` }),
    says: /^Row 2/,
  })),
});

testRule('deck-place', {
  files,
  valid: [study().replace('queue ', 'queue 2 ')],
  invalid: [
    { text: study().replace(/initialdir.*/, ''), says: 'folder of its own' },
    { text: `${study({ rows: 'A, 1, 1' })}\ninitialdir = ./runs/A\nqueue t, load from (\n2, 2\n)`, says: 'another' },
    { text: study({ rows: 'A, 1, 1\nA, 2, 2' }), says: 'Row 1 (A) and row 2 (A)' },
    { text: study({ fill: 'runs/A/deck.inp' }), files: { 'runs/A/deck.inp': '$(t)' }, says: 'replace its template' },
    { text: study({ fill: 'deck.inp, b/deck.inp' }), files: disk('$(t)', { 'b/deck.inp': '$(t)' }), says: 'both' },
  ],
});

testRule('deck-not-sent', {
  files,
  valid: [
    { text: study({ lines: 'transfer_input_files = ../../system, system', fill: 'system/controlDict' }), files: foam },
  ],
  invalid: [
    { text: study({ lines: 'transfer_input_files = ../../mesh.dat' }), fixed: '= ../../mesh.dat, deck.inp' },
    { text: study({ lines: 'transfer_input_files = ../../deck.inp' }), says: 'unfilled', fixed: 'files = deck.inp' },
    { text: study({ lines: 'input = ../../deck.inp' }), fixed: 'input = deck.inp' },
    {
      text: study({ lines: '', fill: 'run.sh' }).replace('solve', 'run.sh'),
      files: script,
      fixed: '= runs/$(case)/run.sh',
    },
    ...['../../system', 'system, ../../system'].map((list) => ({
      text: study({ lines: `transfer_input_files = ${list}`, fill: 'system/controlDict' }),
      files: foam,
      fixed: '= ../../system, system\n',
    })),
  ],
});

test('a missing template is one notice', async () =>
  expect(await faults(study(), { files: { solve: '#!/bin/sh\n' } })).toMatchObject([
    { rule: 'missing-template', line: 4 },
  ]));

test('UTF-16 without its mark is refused, and not sent unfilled', async () => {
  const found = await faults(study(), { files: disk(Buffer.from('$(t) $(load)', 'utf16le')) });
  expect(found).toMatchObject([{ rule: 'missing-template', message: expect.stringContaining('UTF-16') }]);
});

test('a misspelt column is one error', async () =>
  expect(await faults(study(), { files: disk('$(t)\n$(laod)') })).toMatchObject([
    { rule: 'misspelt-column', severity: 'error', message: expect.stringMatching(/line 2 of deck.inp.*mean load/) },
  ]));

testRule('misspelt-column', {
  valid: [{ text: study().replace('load', 'rate'), files: disk('#!/bin/sh\n$(t) $(date) $(whatever)') }],
  invalid: [
    { text: study(), files: disk('$(t) $(load) $(laod)'), severity: 'warning' },
    { text: study(), files: disk('$(t) $(load) $REAL(gone,%8.3f)'), severity: 'warning' },
    { text: study(), files: disk('$(t) $(load) $(other)'), severity: 'info' },
  ],
});

testRule('unused-column', {
  files: disk('$(t)'),
  valid: ['arguments = $INT(load)', '# perch-success-file: $(load).dat', 'output = $(LOAD).out'].map((line) =>
    study({ lines: `input = deck.inp\n${line}` }),
  ),
  invalid: [{ text: study(), says: 'the column load,' }],
});

testRule('nothing-to-fill', { files, valid: [study()], invalid: [{ text: study(), files: disk('1.0') }] });

testRule('unfilled-file', {
  files,
  valid: [study()],
  invalid: [
    {
      text: study({ lines: 'transfer_input_files = ../../deck.inp', fill: '' }),
      says: 'line 2',
      fixed: 'files = deck.inp',
    },
  ],
});

testRule('identical-cases', {
  files,
  valid: [
    study().replace('queue ', 'queue 3 '),
    study({ lines: 'input = deck.inp\narguments = $(case)', rows: 'A, 1, 1\nB, 1, 1' }),
    study({ lines: 'transfer_input_files = ./', fill: '', rows: 'A, 1, 1\nB, 1, 1' }),
  ],
  invalid: [
    {
      text: study({ lines: 'input = deck.inp\noutput = $(case).out', rows: many('z, 1.0, 7') }),
      says: 'Rows 8 (c7) and 301 (z)',
    },
    { text: study({ lines: 'arguments = $(t) $(load)', fill: '', rows: 'A, 1, 1\nB, 1, 1' }) },
  ],
});

test('a long sweep is gone through only once, when the disk has given every answer', async () => {
  const rows = many('c0, 2, 2');
  const text = `executable = solve\narguments = $(t) $(load)\noutput = $(case).out\nqueue case, t, load from (\n${rows}\n)`;
  const world = worldOf('linux');
  const rounds = [];
  await withFacts(world, (known) => (rounds[rounds.length] = analyze(text, known)), diskOf(world, files));
  const thorough = rounds.filter(({ diagnostics }) =>
    diagnostics.some(({ message }) => message.startsWith('Jobs 0 and 300')),
  );
  expect(thorough).toHaveLength(1);
});
