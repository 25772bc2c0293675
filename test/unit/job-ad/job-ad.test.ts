import { describe, expect, test } from 'vitest';
import { readJob } from './read-job.ts';

const faults = ({ diagnostics }) =>
  diagnostics.map(({ severity, rule, command, line }) => [severity, rule, command, line]);

test('has what the schedd adds, for START expressions to read', () => {
  const { ad } = readJob([], { config: { UID_DOMAIN: 'example.test' } });
  expect(ad.toRecord()).toMatchObject({ Owner: '"alice"', User: '"alice@example.test"', QDate: '1800000000' });
});

test('says where each clause comes from, and why it is there', () => {
  const { clauses, ad } = readJob(['requirements = Arch == "INTEL"'], { config: { APPEND_REQUIREMENTS: 'Healthy' } });
  expect(clauses.slice(0, 3)).toEqual([
    { text: '(Arch == "INTEL")', origin: 'user' },
    { text: '(Healthy)', origin: 'site', reason: expect.stringContaining('administrator') },
    { text: '(TARGET.OpSys == "LINUX")', origin: 'appended', reason: expect.stringContaining('no operating system') },
  ]);
  expect(ad.text('Requirements')).toBe(clauses.map(({ text }) => text).join(' && '));
});

test("a later job keeps the first job's value of a command that is empty for it", () => {
  const queue = 'queue extra from (\n-v\n$(NIL)\n)';
  const second = (line) => readJob([line], { queue }).all[1].arguments;
  expect(second('arguments = $(extra)')).toEqual(['-v']);
  expect(second('arguments = "$(extra)"')).toEqual([]);
});

test.each([
  ['request_memory = 1.5G', '23.9.6', 1536],
  ['request_memory = 2 * 1024', '23.9.6', 2048],
  ['request_memory = TARGET.Memory / 2', '23.9.6', null],
  ['', '23.9.6', 0],
  ['', '25.7.2', 128],
  ['request_memory = 1,5G', '25.7.2', 1],
])('%j in %s asks for %s MB', (line, version, megabytes) => {
  expect(readJob([line], { version }).requestMemoryMb).toBe(megabytes);
});

test('a decimal comma is an error in 23 and a warning in 25', () => {
  const lines = ['request_memory = 1,5G'];
  expect(faults(readJob(lines))).toEqual([['error', 'bad-expression', 'request_memory', 2]]);
  expect(faults(readJob(lines, { version: '25.7.2' }))).toEqual([['warning', 'decimal-comma', 'request_memory', 2]]);
});

test('reports every fault at once, each on its own line', () => {
  expect(faults(readJob(['Hold = yes', 'RequestCpus = 4 cores', '+Project = wing tip']))).toEqual([
    ['error', 'bad-value', 'hold', 2],
    ['error', 'bad-expression', 'request_cpus', 3],
    ['error', 'bad-expression', 'my.project', 4],
  ]);
});

describe('from a Windows access point', () => {
  test('an unquoted environment splits at |', () => {
    const { ad } = readJob(['environment = P=C:\\a;C:\\b|N=4'], { opSys: 'WINDOWS' });
    expect(ad.text('Environment')).toBe('"N=4 P=C:\\a;C:\\b"');
  });

  test("run_as_owner needs the pool's password store", () => {
    const lines = ['run_as_owner = true'];
    expect(readJob(lines, { opSys: 'WINDOWS', config: { CREDD_HOST: 'cm' } }).clauses.at(-1).text).toBe(
      '(TARGET.HasWindowsRunAsOwner && (TARGET.LocalCredd =?= "cm"))',
    );
    expect(faults(readJob(lines, { opSys: 'WINDOWS' }))).toEqual([['error', 'site-forbids', 'run_as_owner', 2]]);
  });
});

describe('on the disk', () => {
  const disk = { 'C:\\work\\solve.exe': 2_000_000, 'C:\\mesh.inp': 1025 };

  test('sizes come from the program and inputs', () => {
    const { ad, diagnostics } = readJob(['transfer_input_files = ..\\mesh.inp'], { disk });
    expect(diagnostics).toEqual([]);
    expect(ad.toRecord()).toMatchObject({ ImageSize: '1954', DiskUsage: '1956', TransferInputSizeMB: '1' });
  });

  test.each([
    ['executable = solve.exe -v', 'missing-program', 'goes in arguments'],
    ['executable = C:\\Program Files\\solve.exe', 'missing-program', 'transfer_executable = false'],
    ['initialdir = case-1', 'missing-folder', 'C:\\work\\case-1'],
    ['transfer_input_files = *.inp', 'missing-input', 'wildcards'],
    ['transfer_input_files = a.inp b.inp', 'missing-input', 'commas'],
    ['input = "a.txt"', 'missing-input', 'quotes'],
  ])('%s is an error that says what to do', (line, rule, advice) => {
    expect(readJob([line], { disk }).diagnostics).toMatchObject([
      { rule, line: 2, message: expect.stringContaining(advice) },
    ]);
    expect(readJob([line])).toMatchObject({ diagnostics: [], needs: [] });
  });

  test.each([
    'executable = solve.$$(OpSys).exe',
    'executable = /bin/sleep',
    'executable = D:\\solve.exe\ntransfer_executable = false',
    'transfer_input_files = https://example.test/mesh.inp',
  ])('%j need not be on this computer', (line) => {
    expect(readJob([line], { disk }).diagnostics).toEqual([]);
  });
});
