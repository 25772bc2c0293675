import { expect, test } from 'vitest';
import { Fingerprints } from '../../../core/checks/files/fingerprints.ts';
import { diagnose, testRule } from '../../support/checks.ts';

const cases = (count) => Array.from({ length: count }, (_, index) => `cases/${index}.inp`);
const remap = (text) => `transfer_output_remaps = "${text}"`;
const rows = (count) => Array.from({ length: count }, (_, index) => `r${index}`).join('\n');

testRule('shared-output', {
  valid: [
    'output = a.out\nerror = a.out',
    'output = a.$(Process)\nerror = a.$(Process)\nlog = all.log\nqueue 5',
    'output = /dev/null\nerror = NUL\nqueue 5',
    'output = a.out\ntransfer_output_files = r.csv\ninitialdir = run$(Process)\nqueue 5',
    'output = a.$$([ProcId])\nqueue 5',
    { text: 'queue 2', files: { solve: '#!/bin/sh\n# a > b.txt\na > t.txt; mv t.txt $1; b > r$1.csv\n' } },
    `${remap('b.csv = c.csv; a.csv = b.csv; junk = /dev/null; more = NUL')}`,
    `output = a.out\n${remap('_condor_stdout = $(Process).out')}\nqueue 2`,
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
    { text: 'output = a.out\nerror = ./a.out', says: 'write both alike' },
    { text: 'output = a.out\nerror = a.out\nstream_output = true', says: 'stream neither' },
    { text: 'output = r.csv\ntransfer_output_files = out/r.csv', says: 'Two of' },
    {
      text: `transfer_output_files = $(s)/h.dat\n${remap('$(s)/h.dat = $(s).dat')}\nqueue s in (a, b)`,
      says: 'to h.dat',
    },
    { text: `output = $(Process).out\n${remap('$(Process).out = via; via = all.out')}\nqueue 2`, says: 'to all.out' },
    { text: 'output = a$$([ProcId / 2]).out\nqueue 3', says: 'Jobs 0 and 1 both write to a0.out' },
    { text: 'queue 2', files: { solve: '#!/bin/sh\necho $1 > r.csv\n' }, fixed: '"r.csv = r.$(Process).csv"' },
    { text: '+TransferOutput = "r.csv"\nqueue 2', line: 1 },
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
    { text: 'transfer_input_files = cases/$$([ProcId + 1]).inp\nqueue 300', says: /300.inp, which job 299 needs/ },
    { text: '+TransferInput = "mseh.dat"', says: 'Did you mean mesh.dat?', line: 1 },
    { text: '+TransferInput = "absent"', line: 1 },
    { text: 'transfer_input_files = $$([ProcId]).absent', says: '0.absent' },
    { text: 'transfer_plugins = vault=fetch', line: 1 },
    { text: 'input = cases', says: 'is a folder' },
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
  invalid: [
    { text: 'initialdir = cases/$(Process).inp\ntransfer_input_files = ./\nqueue 251', says: 'job 250' },
    { text: 'initialdir = cases/$$([ProcId]).inp', says: 'refuses' },
  ],
});

testRule('missing-program', {
  files: ['solve.sh'],
  valid: ['executable = solve.s\ntransfer_executable = false'],
  invalid: [{ text: 'executable = slove.sh', fixed: 'solve.sh' }],
});

testRule('new-folder', {
  files: ['solve', 'logs/a'],
  valid: [
    'log = logs/a.log\noutput = /runs/wing/logs/a.out\nerror = a.err',
    `output = new/a.out\n${remap('r.csv = ../new/deep/r.csv')}`,
  ],
  invalid: [
    { text: 'log = log/a.log', severity: 'info' },
    { text: 'output = logs/$(Process)/a\nstream_output = true\nqueue 2', says: /logs.0.*held/, severity: 'warning' },
    { text: remap('r.csv = /runs/wing/new/r.csv'), says: 'no folder new' },
    { text: 'output = new/a.out', submitter: { config: { ALLOW_TRANSFER_REMAP_TO_MKDIR: 'false' } } },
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
    { text: 'output = logs/', says: 'is a folder', severity: 'error' },
    { text: 'error = logs', files: ['solve', 'logs/a'], says: 'is a folder', severity: 'error' },
    { text: 'log = logs', files: ['solve', 'logs/a'], says: 'no log', severity: 'warning' },
    { text: remap('r.csv = solve/r.csv'), files: ['solve'], says: 'solve is a file' },
    { text: 'log = $$([ProcId]).log', says: 'two files' },
    { text: 'output = a;b.out', says: 'semicolon' },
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
    remap('r.csv = a.csv;'),
    `transfer_output_files = out/\n${remap('r.csv = a.csv; sub/r.csv = b.csv')}`,
    `transfer_output_files = out\n${remap('out/r.csv = a.csv')}`,
    `output = a.out\ntransfer_output_files = out/r.csv\n${remap('r.csv = via; via = a.csv; a.out = b.out')}`,
    `preserve_relative_paths = true\ntransfer_output_files = out/r.csv\n${remap('out = kept')}`,
    `transfer_output_files = $(n).csv\n${remap('a.csv = 1.csv; b.csv = 2.csv')}\nqueue n in (a, b)`,
    `output = logs/a.out\ntransfer_output_files = r.csv\n${remap('a.out = logs/a.out')}`,
    remap('r.csv = x=1,y=2/r.csv'),
  ],
  invalid: [
    { text: `transfer_output_files = a.csv\n${remap('r.csv = b.csv')}`, fixed: 'a.csv, r.csv' },
    { text: `transfer_output_files = out\n${remap('out/ = kept/')}`, fixed: '"out = kept/"' },
    { text: `transfer_output_files = out/\n${remap('out/ = kept')}`, fixed: `= out\n${remap('out = kept')}` },
    {
      text: `transfer_output_files = $(s)/h.dat\n${remap('$(s)/h.dat = $(s).dat')}\nqueue s in (a)`,
      fixed: '"h.dat = $(s).dat"',
    },
    { text: `transfer_output_files = r.csv\n${remap('R.csv = b.csv')}`, fixed: '"r.csv = b.csv"' },
    { text: `transfer_output_files = out\n${remap('r.csv = b.csv')}`, says: 'write out/r.csv' },
    { text: remap('./r.csv = b.csv'), fixed: '"r.csv = b.csv"' },
    { text: remap('out/r.csv = b.csv'), says: 'only if transfer_output_files lists it' },
    { text: remap('*.csv = out/'), says: 'wildcards' },
    { text: remap('r.csv = a.csv; r.csv = b.csv'), says: 'twice' },
    { text: `log = a.log\n${remap('a.log = b.log')}`, says: 'in log' },
    { text: remap('r.csv = a.csv, s.csv = b.csv'), fixed: 'a.csv; s.csv' },
    { text: remap('r.csv = a.csv;; s.csv = b.csv'), fixed: 'a.csv; s.csv' },
  ],
});

testRule('remap-loop', {
  valid: [`transfer_output_files = out\n${remap('out = runs/out')}`],
  invalid: [
    { text: remap('a = b; r.csv = r.csv'), fixed: '"a = b"' },
    { text: remap('a.csv = b.csv; b.csv = a.csv') },
    { text: `transfer_output_files = out\n${remap('out = out/run1')}` },
  ],
});

testRule('remap-to-folder', {
  files: ['solve', 'results/a'],
  valid: [`transfer_output_files = out\n${remap('out = results/')}`, remap('r.csv = results/r.csv; s.csv = summary')],
  invalid: [
    { text: remap('a.csv = results/; b.csv = results'), fixed: '"a.csv = results/a.csv; b.csv = results/b.csv"' },
    { text: `output = a.out\n${remap('a.out = .')}`, severity: 'error' },
    { text: remap('out = results/'), severity: 'warning' },
    { text: `transfer_output_files = wing.sim\n${remap('wing.sim = results')}`, severity: 'warning' },
  ],
});

testRule('listed-stream', {
  valid: ['output = logs/a.out\ntransfer_output_files = a.out'],
  invalid: [
    { text: 'output = $(n).out\ntransfer_output_files = $(n).out, r.csv\nqueue n in (a)', fixed: '= r.csv\n' },
    { text: 'log = a.log\ntransfer_output_files = a.log', fixed: '= ""\n', severity: 'error' },
    { text: 'error = logs/a.err\ntransfer_output_files = logs/a.err', severity: 'warning' },
  ],
});

const preserving = (text) => `preserve_relative_paths = true\n${text}`;
testRule('preserved-path', {
  valid: [
    'input = ../d/a',
    preserving('executable = ../bin/solve\ninput = ./a\ntransfer_input_files = /data/../a, d/b'),
  ],
  invalid: [
    { text: preserving('transfer_input_files = $(n)\nqueue n in (a, ../b)'), says: '../b would lie outside' },
    { text: preserving('transfer_output_files = out/../r.csv') },
    { text: preserving('input = d/a'), fixed: 'stream_input = true' },
  ],
});

testRule('final-slash', {
  files: ['solve', 'mesh', 'data.csv/a'],
  valid: ['transfer_input_files = data.csv/, ../\ntransfer_output_files = out/'],
  invalid: [
    { text: 'transfer_input_files = data.csv/, mesh/', fixed: 'data.csv/, mesh\n', severity: 'error' },
    { text: 'transfer_output_files = r.csv/', severity: 'warning' },
    { text: 'transfer_input_files = ..', fixed: '../' },
  ],
});

testRule('unset-variable', {
  valid: ['arguments = $ENV(DATA:none)', 'if false\narguments = $ENV(DATA)\nendif', 'getenv = true'],
  invalid: [
    { text: 'data = $ENV(DATA)/in\narguments = $(data)', says: 'DATA is not set', line: 1 },
    { text: 'include : common.inc', files: { solve: '', 'common.inc': 'arguments = $ENV(DATA)' }, line: 1 },
    { text: 'getenv = LICENCE', severity: 'info' },
  ],
});

testRule('remote-getenv', {
  valid: ['getenv = true', { text: 'getenv = LICENCE', submitter: { isRemote: true } }],
  invalid: [{ text: 'getenv = True', submitter: { isRemote: true } }],
});

testRule('machine-value', {
  valid: [
    'arguments = $$(OpSys) $$(SiteThing) $$(Process:0) $$(DOLLARDOLLAR) $$([$(Process) + ProcId]) $$([Process ?: 0])',
  ],
  invalid: [
    { text: 'wing = 3\noutput = $$(wing).out', fixed: '= $(wing).out' },
    { text: 'arguments = $$([Process + 1])', says: 'Write ProcId' },
    { text: '+Wing = 3\narguments = $$(Wing)', fixed: '$$([Wing])' },
  ],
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
