import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../../core/text.ts';
import { diagnose } from '../../support/checks.ts';
import { sharedFolder } from '../../support/testbed.ts';
import { wrapAsMail } from '../../support/wrapping.ts';

const joinIn = (diagnostics) =>
  diagnostics.flatMap(({ fixes = [] }) => fixes).filter(({ label }) => label === 'Join the wrapped lines');

async function joined(text) {
  const fixes = joinIn(await diagnose(text));
  expect(fixes.length).toBeLessThan(2);
  return applyEdits(text, fixes[0]?.edits ?? []);
}

// Each ¶ is where the line was broken.
test.each([
  'on_exit_remove =¶(ExitBySignal == TRUE) || (ExitCode != 129)',
  'on_exit_remove¶= (ExitBySignal == TRUE) ||¶(ExitCode != 129)',
  'on_exit_remove = ExitBySignal ||¶ExitCode == 0',
  'requirements = OpSys == "WINDOWS"¶&& Arch¶== "X86_64" && Memory¶>= 2048',
  'requirements = (OpSys ==¶"WINDOWS" ||¶OpSys =?= "LINUX"¶)',
  'requirements = Memory¶> 100',
  'requirements =¶Machine == "a"',
  'rank = Memory¶+ KFlops',
  'request_memory = 2¶GB',
  'WIN = (OpSys == "WINDOWS")¶|| (OpSys == "WINNT51")\nrequirements = $(WIN)',
  '+Note = "a long¶note = with signs"',
  'arguments = -i wing.dat¶--size=3',
  'arguments = "-t \'a b\'¶input=wing.inp"',
  'arguments = job=wing-$(Process) cpus=4 memory=8gb scratch=tmp double=both¶user=umat.f interactive',
  'environment = "A=1¶B=2"',
  'transfer_input_files = a.dat,¶b.dat, c.dat,¶output',
  'executable = C:\\Program¶Files\\Solver\\solve.exe',
  'log =¶..\\solve.log',
  '# The licence server is often busy, so a job goes back to the¶queue when it ends with 129, and¶if it ends with 0 it leaves.',
  '# requirements = (Arch == "X86_64") &&¶OpSys == "LINUX"',
  'queue a, b from¶(1 2)',
  'queue name in (a, b,¶c, d)',
  'Queue¶20',
])('%s is joined, with one notice', async (lines) => {
  const file = `${/^executable/.test(lines) ? '' : 'executable = a\n'}${lines}\n${/^queue/i.test(lines) ? '' : 'queue\n'}`;
  for (const eol of ['\n', '\r\n']) {
    const [wrapped, meant] = [eol, ' '].map((gap) => file.replaceAll('\n', eol).replaceAll('¶', gap));
    expect(await joined(wrapped)).toBe(meant);
    const anyway = new Set((await diagnose(meant)).map(({ rule }) => rule));
    const others = (await diagnose(wrapped)).filter(({ rule }) => !anyway.has(rule));
    expect(others.map(({ rule }) => rule)).toEqual(['pasted-lines']);
  }
});

test('a mail with an empty line after every line is joined where a value breaks off', async () => {
  const text = 'executable = a\n\non_exit_remove =\n\n(ExitCode != 129)\n\n&& true\n\nqueue\n';
  expect(await joined(text)).toBe('executable = a\n\non_exit_remove = (ExitCode != 129) && true\n\nqueue\n');
});

test.each([
  'output =\nerror = e.txt',
  'arguments = -a 1\noutput job.out',
  'arguments = -a 1\nqeue 5',
  'arguments = -a 1\nsize=3\noutput = $(size)',
  'arguments = -i a-long-name-for-an-input-file.dat -o a-long-name.out -v\noutput=job.out',
  'arguments = "-a 1\noutput = job.out',
  'universe = vanilla\nnonsense',
  '# The program\nExecutible solve',
  '# The program\nmy name = 3',
  'requirements = (Memory > 1\nrank = Memory',
  'arguments = -a 1\n\nsomething else',
])('%j is not taken for a wrapped line', async (lines) => {
  expect(joinIn(await diagnose(`executable = a\n${lines}\nqueue\n`))).toEqual([]);
});

const long = [
  '# Twenty load cases for the wing, each in a folder of its own, which go back in the queue if the licence server is busy',
  'Executable = \\\\server\\Engineering Tools\\Solver Suite 2026\\bin and libraries\\win64 release\\solve.exe',
  'Requirements = (OpSys == "WINNT51" || OpSys == "WINDOWS" || OpSys =?= "LINUX") && Arch == "X86_64" && Memory >= 1024 && Machine != "ws-03"',
  'Rank = 10 * (KFlops ?: 0) + Memory / 1024 - ifThenElse(Machine == "ws-02.example.test", 100, 0)',
  'on_exit_remove = (ExitBySignal == TRUE) || (ExitCode != 129) || (NumJobStarts > 10) || ExitCode == 0',
  'Transfer_Input_Files = wing.dat, mesh and loads.dat, ..\\common\\materials.lib, ..\\common\\units.lib, run.ini',
  'Arguments = -i wing.dat -o wing.res --tolerance=1e-6 --steps 200 /threads=4 -title "$(Process)" solver=sparse',
  'Environment = "LICENCE_SERVER=27000@licences OMP_NUM_THREADS=4 SCRATCH=tmp TITLE=\'wing box\' UNITS=mm"',
  '+Project = "The wing box of the second prototype, with the stiffeners that were added in the spring"',
];

test('one fix gives back the file that was sent, at any width', async () => {
  const files = fc.shuffledSubarray(long, { minLength: 2 }).map((lines) => [...lines, 'Queue 20', ''].join('\r\n'));
  const property = fc.asyncProperty(files, fc.integer({ min: 60, max: 80 }), async (text, width) => {
    expect(await joined(wrapAsMail(text, width, '\r\n'))).toBe(text);
  });
  await fc.assert(property, { seed: 11, numRuns: 300 });
});

test.each([40, 50])('a file that was wrapped at %s letters is given back too', async (width) => {
  const more = [
    'arguments = i=crash.k ncpu=4 memory=200m memory2=40m d=nodump jobid=run o=out.txt s=iff.dat g=d3plot',
    'environment = "LSTC_LICENSE=network OMP_NUM_THREADS=4 TMP=scratch UNITS=mm LOG=1 MODE=fast DEBUG=no"',
    'queue angle in 0 5 10 15 20 25 30 35 40 45 50 55 60 65 70 75 80 85 90 95 100 105 110 115 120 125',
  ];
  const text = ['executable = a', long[4], ...more, ''].join('\n');
  expect(await joined(wrapAsMail(text, width))).toBe(text);
});

test('one broken line does not make a narrow file a wrapped one', async () => {
  const text = 'executable = a\nrank =\n(Memory)\narguments = -i wing.dat -o wing.res -v\noutput=job.out\nqueue\n';
  expect(await joined(text)).toBe(text.replace('=\n', '= '));
});

test.each(['  ', ''])('the pieces of a table’s rows do not run as jobs (indent %j)', async (indent) => {
  const row = (name) =>
    `${indent}${name}, -i ${name}.k -ncpu 4 -memory 200m -title one of the runs -o ${name}.out -restart none`;
  const table = (...rows) => ['executable = a', 'arguments = $(b)', 'queue a, b from (', ...rows, ')', ''].join('\r\n');
  const text = table(row('front'), `${indent}top, -v`, row('rear'));
  for (const width of [60, 66, 72, 78]) expect(await joined(wrapAsMail(text, width, '\r\n'))).toBe(text);
  for (const uneven of [table(row('front'), 'top'), table(row('front'), 'top', 'side', row('front'), 'back')])
    expect(await joined(uneven)).toBe(uneven);
});

test('a quoted mail takes one fix for its marks, and one for its wrapping', async () => {
  const text = `executable = a\n${long[2]}\n${long[4]}\nqueue\n`;
  const quoted = wrapAsMail(text, 70).replace(/^(?=.)/gm, '> ');
  const errors = (await diagnose(quoted)).filter(({ rule }) => ['syntax', 'pasted-lines'].includes(rule));
  expect(errors.map(({ fixes }) => fixes[0].label)).toEqual(['Remove the > marks']);
  expect(await joined(applyEdits(quoted, errors[0].fixes[0].edits))).toBe(text);
});

const shared = sharedFolder('submit-files');

test.skipIf(!shared)('no public file is taken for wrapped, and each is given back after a mail', async () => {
  const linesOf = (text) => text.split('\n').map((line) => line.trim().replace(/\s+/g, ' '));
  for (const name of readdirSync(shared).filter((each) => !/\.(?:tsv|md)$/.test(each))) {
    const text = readFileSync(join(shared, name), 'utf8');
    expect(await joined(text), name).toBe(text);
    expect(linesOf(await joined(wrapAsMail(text, 72))), name).toEqual(linesOf(text));
  }
});
