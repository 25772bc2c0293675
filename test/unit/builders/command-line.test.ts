import { describe, expect, test } from 'vitest';
import { applyCommandLine } from '../../../core/builders/command-line-edits.ts';
import { filesInResponse, namedFiles } from '../../../core/builders/command-line-files.ts';
import { parseCommandLine } from '../../../core/builders/command-line.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { applyEdits } from '../../../core/text.ts';

const raw = String.raw;
const read = (text, platform = 'win32') => parseCommandLine(text, platform).line;

describe.each(['win32', 'linux'])('pasted on %s', (platform) => {
  test.each([
    [raw`solve.exe -i "my wing.dat" /v`, 'solve.exe', ['-i', 'my wing.dat', '/v']],
    [raw`"C:\Program Files\Solver\solve.exe" in\a.dat`, raw`C:\Program Files\Solver\solve.exe`, [raw`in\a.dat`]],
    [raw`C:\Program Files\Solver\solve.exe a.dat`, raw`C:\Program Files\Solver\solve.exe`, ['a.dat']],
    [raw`solve.exe "C:\my dir\"`, 'solve.exe', ['C:\\my dir\\']],
    [raw`solve.exe "say \"hi\"" "a""b" x^&y ""`, 'solve.exe', ['say "hi"', 'a"b', 'x&y', '']],
    [raw`solve.exe it's`, 'solve.exe', ["it's"]],
    ['solve.bat a ^\r\n  b', 'solve.bat', ['a', 'b']],
    ['SOLVE.EXE “my wing.dat”\u00a0-v', 'SOLVE.EXE', ['my wing.dat', '-v']],
    [raw`PS C:\work> & "C:\my apps\solve.exe" a`, raw`C:\my apps\solve.exe`, ['a']],
    [raw`./solve 'a b' "c \"d\"" e\ f # why`, './solve', ['a b', 'c "d"', 'e f']],
    ['$ ./solve a \\\n  b', './solve', ['a', 'b']],
    ['./solve case2>out', './solve', ['case2']],
  ])('%s', (text, program, args) => {
    expect(read(text, platform)).toMatchObject({ program, args });
  });
});

test.each([
  ['solve.exe <in.txt >out.txt 2>err.txt', { input: 'in.txt', output: 'out.txt', error: 'err.txt', args: [] }],
  ['./solve > "all of it.txt" 2>&1', { output: 'all of it.txt', error: 'all of it.txt' }],
  ['./solve &> all.txt', { output: 'all.txt', error: 'all.txt' }],
  ['solve.exe > NUL', { output: undefined, args: [] }],
  [
    'A=1 B="x y" nohup ./solve &',
    {
      program: './solve',
      environment: [
        { name: 'A', value: '1' },
        { name: 'B', value: 'x y' },
      ],
    },
  ],
  [
    '@echo off\r\nset LIC=27000@host\r\ncd /d D:\\runs\r\nsolve a\r\npause',
    { program: 'solve', folder: 'D:\\runs', environment: [{ name: 'LIC', value: '27000@host' }] },
  ],
  [raw`C:\runs\wing>solve.exe a > b.txt`, { folder: raw`C:\runs\wing`, program: 'solve.exe', output: 'b.txt' }],
  ['solve.exe %INPUT%', { notes: [expect.stringContaining('%INPUT%')] }],
  ['./solve *.dat >> all.txt', { notes: [expect.stringContaining('all.txt'), expect.stringContaining('*.dat')] }],
])('what surrounds the program in %j', (text, expected) => {
  expect(read(text)).toMatchObject(expected);
});

test.each([
  ['./solve | tee out', /without a shell/],
  ['a.exe && b.exe', /more than one command/],
  ['solve.exe "a', /never closed/],
  ['solve.exe >', /file name after >/],
  ['set A=1', /no program/],
])('%s is refused with a reason', (text, reason) => {
  expect(parseCommandLine(text, 'win32')).toMatchObject({ ok: false, message: expect.stringMatching(reason) });
});

test('files are looked for behind options, and in response files', () => {
  const line = read(raw`solve.exe -v /q 1.5 --mesh=m.msh /in:C:\a.dat @more.rsp https://x.test/a b.dat b.dat`);
  expect(namedFiles(line.args).map(({ path }) => path)).toEqual(['m.msh', raw`C:\a.dat`, 'more.rsp', 'b.dat']);
  expect(filesInResponse('-i\r\n"my loads.csv"\r\n', line).map(({ path }) => path)).toEqual(['my loads.csv']);
});

test('a command becomes a job whose arguments name the inputs where they arrive', () => {
  const text = '# mine\nenvironment = "KEEP=1 N=2"\nqueue 3\n';
  const line = read(
    raw`set N=4 && solve.exe --in=data\wing.dat "a b" $(Process) $(date) < D:\keys.txt > out$(Process).txt`,
  );
  const choices = { folder: raw`C:\runs\wing`, place: 'sent', inputs: [raw`data\wing.dat`] };
  const edits = applyCommandLine(parseDocument(text), line, choices, { folder: raw`C:\runs`, platform: 'win32' });
  expect(applyEdits(text, edits).split('\n')).toEqual([
    '# mine',
    'executable = wing/solve.exe',
    `arguments = "--in=wing.dat 'a b' $(Process) $(DOLLAR)(date)"`,
    'environment = "KEEP=1 N=4"',
    raw`input = D:\keys.txt`,
    'output = out$(Process).txt',
    'transfer_input_files = wing/data/wing.dat',
    'queue 3',
    '',
  ]);
});
