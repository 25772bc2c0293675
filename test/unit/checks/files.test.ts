import { expect, test } from 'vitest';
import { Fingerprints } from '../../../core/checks/files/fingerprints.ts';
import { diagnose, testRule } from '../../support/checks.ts';

const cases = (count) => Array.from({ length: count }, (_, index) => `cases/${index}.inp`);
const rows = (count) => Array.from({ length: count }, (_, index) => `r${index}`).join('\n');

testRule('shared-output', {
  valid: [
    'output = a.out\nerror = a.out',
    'output = a.$(Process)\nerror = a.$(Process)\nlog = all.log\nqueue 5',
    'output = /dev/null\nerror = NUL\nqueue 5',
    'output = a.out\ntransfer_output_files = r.csv\ninitialdir = run$(Process)\nqueue 5',
    'output = a.$$([ProcId])\nqueue 5',
    'output = $(n).out\nqueue n in (a, A)',
    'transfer_output_files = results/\nqueue 5',
    'arguments = a.inp --out r$(Process).csv\nqueue 5',
    'transfer_output_files = sub/r.csv\ntransfer_output_remaps = "r.csv = r$(Process).csv"\nqueue 5',
    'transfer_output_files = r.csv\noutput_destination = osdf://store/$(Process)\nqueue 5',
    'output = a.$(Cluster)\nexecutable = a\nqueue\nexecutable = b\nqueue',
  ],
  invalid: [
    {
      text: 'output = a.out\nqueue 5',
      says: 'All 5 jobs write to a.out',
      fixed: 'a.$(Process).out',
      severity: 'warning',
    },
    { text: 'error = a.$(Cluster).err\nqueue 2', says: 'Both jobs' },
    { text: 'output = $(n).out\nqueue 2 n in (a, b)', says: 'Jobs 0 and 1' },
    { text: 'output = $(n).out\nqueue n in (a, A)', platform: 'win32' },
    { text: 'output = ../a.out\ninitialdir = run$(Process)\nqueue 3', says: 'write to a.out' },
    { text: `output = $(n).out\nqueue n from (\n${rows(300)}\nr7\n)`, says: 'Jobs 7 and 300' },
    { text: 'transfer_output_files = r.tar.gz\nqueue 3', fixed: '"r.tar.gz = r.$(Process).tar.gz"' },
    { text: 'transfer_output_files = results\nqueue 3', severity: 'info' },
    { text: 'transfer_output_files = run_v1.2\nqueue 3', severity: 'info' },
    { text: 'arguments = $(Process) --out=r.csv\nqueue 3', severity: 'info', fixed: '--out=r.$(Process).csv' },
    { text: 'transfer_output_remaps = "r.csv = out/r.csv"\nqueue 3', fixed: 'out/r.$(Process).csv"' },
    { text: 'transfer_output_files = a/r.csv, b/r.csv', says: 'Two of' },
  ],
});

testRule('overwrites-input', {
  valid: ['input = /dev/null\noutput = /dev/null', 'transfer_input_files = data\ntransfer_output_files = data'],
  invalid: [
    { text: 'input = a.txt\noutput = ./a.txt', says: 'standard input', line: 2 },
    { text: 'output = solve', says: 'the program' },
    { text: 'log = wing.sub', says: 'submit file' },
    { text: 'log = a.log\nerror = a.log', says: 'the log' },
    { text: 'transfer_input_files = $(n)\noutput = $(n)\nqueue n in (a.inp, b.inp)', severity: 'warning' },
    { text: 'transfer_input_files = a.db\ntransfer_output_files = a.db', severity: 'info' },
  ],
});

testRule('missing-input', {
  files: ['solve', 'mesh.dat', 'Loads.csv', ...cases(300)],
  valid: ['transfer_input_files = cases/$(Process).inp, loads.csv, cases/, ./, https://example.test/a\nqueue 300'],
  invalid: [
    {
      text: 'transfer_input_files = cases/$(Process).inp\nqueue 303',
      says: /job 300 needs.*2 others.*Correct/,
      severity: 'error',
    },
    {
      text: 'transfer_input_files = Loads.csv, mseh.dat',
      says: 'Did you mean mesh.dat?',
      fixed: 'Loads.csv, mesh.dat',
    },
    { text: 'input = mesh', fixed: 'mesh.dat' },
  ],
});

test('each missing input is reported once', async () => {
  const text = 'executable = solve\ntransfer_input_files = mseh.dat, other.dat\nqueue\n';
  const found = await diagnose(text, { files: ['solve', 'mesh.dat'] });
  expect(found.map(({ rule }) => rule)).toEqual(['missing-input', 'missing-input']);
});

testRule('missing-folder', {
  files: ['solve', ...cases(250).map((name) => `${name}/a`)],
  valid: ['initialdir = cases/$(Process).inp\nqueue 250'],
  invalid: [{ text: 'initialdir = cases/$(Process).inp\nqueue 251', says: 'job 250' }],
});

testRule('missing-program', {
  files: ['solve.sh'],
  valid: ['executable = solve.s\ntransfer_executable = false'],
  invalid: [{ text: 'executable = slove.sh', fixed: 'solve.sh' }],
});

testRule('new-folder', {
  files: ['solve', 'logs/a'],
  valid: ['log = logs/a.log\noutput = logs/a.out\nerror = a.err'],
  invalid: [
    { text: 'log = log/a.log', severity: 'info' },
    { text: 'output = logs/$(Process)/a\nqueue 2', says: 'logs/0' },
  ],
});

testRule('list-separator', {
  valid: [
    'transfer_input_files = wing model.dat, rev 1.2 b.dat',
    { text: 'transfer_input_files = a.b c.d', files: ['a.b c.d'] },
  ],
  invalid: [
    { text: 'transfer_input_files = a.inp b.inp', fixed: 'a.inp, b.inp', severity: 'warning' },
    { text: 'transfer_input_files = a;b', files: ['solve', 'a', 'b'], fixed: 'a, b', severity: 'error' },
    { text: 'transfer_input_files = v1.final report.docx', severity: 'info' },
    { text: 'transfer_output_files = out/ b.csv', fixed: 'out/, b.csv' },
  ],
});

testRule('file-wildcard', {
  valid: ['transfer_input_files = https://example.test/a?b'],
  invalid: [{ text: 'transfer_input_files = data/*', fixed: 'data/\n' }, { text: 'transfer_output_files = *.csv' }],
});

testRule('optional-output', {
  valid: ['transfer_output_files = scores.csv, terrain.dat', 'error = a.err\ntransfer_output_files = a.err'],
  invalid: [{ text: 'transfer_output_files = r.csv, warnings.txt', fixed: '= r.csv\n' }],
});

testRule('flattened-inputs', {
  valid: ['transfer_input_files = a/p.txt, ./a/p.txt'],
  invalid: [{ text: 'transfer_input_files = a/p.txt, b/p.txt', fixed: 'preserve_relative_paths = true' }],
});

testRule('unsent-file', {
  files: ['solve', 'a.inp', 'data/b.inp'],
  valid: [
    'arguments = -o a.inp c.inp',
    'arguments = data/b.inp\ntransfer_input_files = data',
    'arguments = a.inp\nshould_transfer_files = NO',
  ],
  invalid: [{ text: 'arguments = --in=$(n).inp\nqueue n in (a)', fixed: 'transfer_input_files = $(n).inp' }],
});

testRule('name-on-machine', {
  valid: [
    'transfer_input_files = data/a.inp\narguments = a.inp',
    'transfer_input_files = ./\narguments = ./data/a.inp',
  ],
  invalid: [
    { text: 'transfer_input_files = data/a.inp\narguments = data/a.inp', fixed: 'arguments = a.inp' },
    { text: 'transfer_input_files = data/\narguments = data/a.inp', fixed: 'arguments = a.inp' },
    { text: 'transfer_input_files = a.inp\narguments = A.inp', severity: 'warning' },
  ],
});

testRule('lost-subfolder', {
  valid: [
    'executable = a.sh',
    { text: 'executable = a.sh\nwhen_to_transfer_output = ON_EXIT', files: { 'a.sh': '#!/bin/sh\n' } },
  ],
  invalid: [
    { text: 'arguments = --out results/a.csv', says: 'into results' },
    { text: 'executable = a.sh', files: { 'a.sh': '#!/bin/sh\nmkdir -p plots\n' }, says: 'into plots' },
    { text: 'executable = a.bat\nwhen_to_transfer_output = ON_EXIT' },
  ],
});

testRule('folder-not-sent', {
  valid: ['initialdir = run$(Process)\narguments = $(Process)\nqueue 2'],
  invalid: [{ text: 'initialdir = run$(Process)\nqueue 2', fixed: 'transfer_input_files = ./' }],
});

testRule('linux-spelling', {
  valid: [{ text: 'log = ..\\x.log', platform: 'win32' }],
  invalid: [
    { text: 'log = ..\\x.log', fixed: '../x.log' },
    { text: 'input = mesh.dat', files: ['solve', 'Mesh.dat'], fixed: 'Mesh.dat' },
  ],
});

testRule('result-name', {
  valid: ['output = 12:00.out', { text: 'output = C:\\runs\\a.out\nerror = NUL:', platform: 'win32' }],
  invalid: [
    { text: 'output = logs/', says: 'is a folder' },
    { text: 'log = ~/a.log', says: 'your home' },
    { text: 'output = $(t).out\nqueue t in (noon, 12:00)', platform: 'win32', says: 'no : in' },
  ],
});

testRule('result-path', {
  valid: ['transfer_output_files = out/r.csv, /tmp/r.log'],
  invalid: [{ text: 'transfer_output_files = C:\\results\\r.csv', fixed: '"r.csv = C:/results/r.csv"' }],
});

testRule('unused-remap', {
  valid: [
    'transfer_output_remaps = "r.csv = a.csv"',
    'transfer_output_files = "r.csv"\ntransfer_output_remaps = "r.csv = a.csv"',
    'transfer_output_files = out/\ntransfer_output_remaps = "r.csv = a.csv"',
    'transfer_output_files = .\ntransfer_output_remaps = "r.csv = a.csv"',
    'output = a.out\ntransfer_output_files = out/r.csv\ntransfer_output_remaps = "r.csv = a.csv; a.out = b.out"',
  ],
  invalid: [{ text: 'transfer_output_files = a.csv\ntransfer_output_remaps = "r.csv = b.csv"', fixed: 'a.csv, r.csv' }],
});

test('fingerprints tell many like names apart, and keep the first value of each', () => {
  const names = Array.from({ length: 200_000 }, (_, index) => `out/case${index}.out`);
  const map = new Fingerprints();
  expect(names.filter((name, index) => map.claim(name, index) !== undefined)).toEqual([]);
  expect(names.filter((name, index) => map.claim(name, 7) !== index || map.get(name) !== index)).toEqual([]);
  expect(map.get('out/case.out')).toBeUndefined();
});

test('a list that was read before is split afresh for another queue statement', async () => {
  const files = { solve: '', 'rows.txt': 'a,1\na,2\nb,3\n' };
  const clashes = async (queue) =>
    (await diagnose(`executable = solve\noutput = $(n)\nqueue ${queue} rows.txt\n`, { files })).some(
      ({ rule }) => rule === 'shared-output',
    );
  expect([await clashes('n from'), await clashes('n, m from'), await clashes('n, m from [1:]')]).toEqual([
    false,
    true,
    false,
  ]);
});
