import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyze } from '../../../core/analysis/analyze.ts';
import { setSystems } from '../../../core/forms/machines/requirements-edit.ts';
import { readArguments, readEnvironment, writeEnvironment } from '../../../core/forms/program/arguments.ts';
import { keepingCarriers, writeArguments } from '../../../core/forms/program/carriers.ts';
import { readProgram, writeProgram, writeProgramPlace } from '../../../core/forms/program/program.ts';
import { pickProgram } from '../../../core/forms/program/script.ts';
import { readRuns } from '../../../core/forms/runs.ts';
import { writeRuns } from '../../../core/forms/runs/write-runs.ts';
import { casesOf } from '../../../core/study/plan/cases.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { expandSubmit } from '../../../core/submit/jobs/expand.ts';
import { withFacts } from '../../../core/submit/world.ts';
import { applyEdits } from '../../../core/text.ts';
import { findFacts } from '../../../electron/engine/workspace/facts.ts';
import { diagnose } from '../../support/checks.ts';
import { folderWith, hasCmd, runJobs, SHOW, shown, startsOf } from '../../support/cmd.ts';
import { worldOf } from '../../support/world.ts';

const world = worldOf('win32');
const edit = (text, write, ...given) => applyEdits(text, write(parseDocument(text), ...given));
const withRows = (text, ...rows) =>
  edit(text, writeRuns, { mode: 'table', count: '', table: { columns: ['a', 'b'], rows } }, world);
const withArguments = (text, ...rows) =>
  edit(
    text,
    writeArguments,
    rows.map((row) => ({ text: row })),
  );
const job = (start) => `${start}\nrequirements = OpSys == "WINDOWS"\nqueue\n`;
const rowsOf = (text) => readArguments(parseDocument(text)).map((row) => row.text);
const problems = async (text, files) =>
  (await diagnose(text, { platform: 'win32', files })).filter(({ rule }) =>
    /cmd|windows-arg|^bad-|quot|macro|unused-line/.test(rule),
  );

const batch = job('executable = run.bat');
const launched = job(
  'executable = C:\\Windows\\System32\\cmd.exe\ntransfer_executable = false\narguments = "/d /c solve"',
);
const ROWS = ['$(a)', '--b=$(b)', '$(a).$(Process).dat', 'R&D, 5"\\'];
const meant = ([a, b], index) => [a, `--b=${b}`, `${a}.${index}.dat`, 'R&D, 5"\\'];
const cell = fc.oneof(
  fc.string({ unit: fc.constantFrom(...` a&%^,=;"'|<>()!\\\té`), maxLength: 7 }),
  fc.constantFrom('%PATH%', '!PATH!', '" & echo ran & "', 'C:\\my runs\\', 'a\\"b', '%1', ''),
);
const tables = (minLength, maxLength) =>
  fc.array(
    fc.tuple(cell, cell).filter((row) => row.join('').trim()),
    { minLength, maxLength },
  );

test('whatever the order of the edits, the forms read back what was typed, and no check objects', async () => {
  await fc.assert(
    fc.asyncProperty(tables(1, 3), fc.constantFrom(batch, launched), async (rows, start) => {
      const text = withRows(withArguments(start, ...ROWS), ...rows);
      expect(withArguments(withRows(start, ...rows), ...ROWS)).toBe(text);
      expect([rowsOf(text), readRuns(parseDocument(text)).table.rows]).toEqual([ROWS, rows]);
      expect(readEnvironment(parseDocument(text), 'win32')).toEqual([]);
      expect(analyze(text, world).firstJob.arguments.slice(-4)).toEqual(meant(rows[0], 0));
      expect(await problems(text)).toEqual([]);
      const direct = edit(text, writeProgram, 'C:\\Apps\\solve.exe');
      expect(direct).not.toMatch(/PERCH|_arg/);
      expect(startsOf(direct).map(({ args }) => args)).toEqual(rows.map(meant));
    }),
    { seed: 13, numRuns: 60 },
  );
});

test('carriers come and go with the cells, and outlive other edits', () => {
  const plain = withRows(withArguments(batch, '$(a)', '-v'), ['1', 'x y']);
  expect(plain).not.toContain('PERCH');
  const carried = edit(withRows(plain, ['my wing', '']), writeEnvironment, [{ name: 'N', value: '4' }]);
  expect(carried).toContain(`arguments = "%PERCH_ARG_1% -v"\nenvironment = "N=4 PERCH_ARG_1='""$(a)""'"`);
  expect(withRows(edit(carried, writeEnvironment, []), ['1', 'x y'])).toBe(plain);
  const named = edit(plain, writeRuns, { mode: 'names', count: '', variable: 'a', names: ['R&D'] }, world);
  expect(startsOf(named)[0].environment).toEqual({ PERCH_ARG_1: '"R&D"' });
});

test('what a hand-written line means to cmd.exe stays', () => {
  const text = job('executable = run.bat\narguments = job=wing $(flags) > out.txt\nflags = -a -b');
  const more = edit(text, (doc) => writeArguments(doc, [{ text: 'a b' }, ...readArguments(doc)]));
  expect(more).toContain('%PERCH_ARG_1% job=wing $(flags) > out.txt');
});

test('a program for each platform follows the systems that are ticked', async () => {
  const tick = (text, ...systems) =>
    edit(text, (doc) =>
      keepingCarriers(
        doc,
        setSystems(
          doc,
          systems.map((system) => ({ system, archs: [] })),
        ),
      ),
    );
  const rows = [['say "hi"', "it's"]];
  const text = withRows(withArguments(job('executable = run_$$(OpSys).bat'), ...ROWS), ...rows);
  const both = tick(text, 'WINDOWS', 'LINUX');
  expect([rowsOf(both), startsOf(both, 'linux')[0].args]).toEqual([ROWS, meant(rows[0], 0)]);
  expect(await problems(both)).toEqual([]);
  expect(tick(both, 'LINUX')).not.toMatch(/PERCH|java/);
  expect(startsOf(tick(both, 'WINDOWS'))).toEqual(startsOf(text));

  const byHand = text.replace('OpSys == "WINDOWS"', '(OpSys == "WINDOWS" || OpSys == "LINUX")');
  const [found] = await problems(byHand);
  expect(found).toMatchObject({ severity: 'error', message: expect.stringContaining('on Linux') });
  expect(startsOf(applyEdits(byHand, found.fixes[0].edits), 'linux')).toEqual(startsOf(both, 'linux'));
});

test('files that earlier forms saved read as they did', async () => {
  const text = launched
    .replace('solve"', `solve R^&D %PERCH_ARG_1%"\nenvironment = "PERCH_ARG_1='""--a=$(a)""'"`)
    .replace('queue', 'queue a in (x&y)');
  expect([rowsOf(text), await problems(text)]).toEqual([['R&D', '--a=$(a)'], []]);
  const again = edit(text, (doc) => writeArguments(doc, readArguments(doc)));
  expect(analyze(again, world).firstJob.arguments.slice(3)).toEqual(['R&D', '--a=x&y']);
});

test('the old syntax is read as its machine reads it', () => {
  const old = (program, more = '') =>
    `executable = ${program}\narguments = -t \\"my $(a)\\" $(flags)\n${more}\nqueue a in (wing)\n`;
  const forWindows = old('solve.exe', 'requirements = OpSys == "WINDOWS"');
  expect(rowsOf(forWindows)).toEqual(['-t', 'my $(a)', '$(flags)']);
  expect(analyze(forWindows, world).firstJob.arguments).toEqual(['-t', 'my wing']);
  expect(edit(forWindows, (doc) => writeArguments(doc, readArguments(doc)))).toContain(`"-t 'my $(a)' $(flags)"`);
  expect(rowsOf(old('solve'))).toEqual(['-t', '"my', '$(a)"', '$(flags)']);
  expect(
    readArguments(parseDocument(old('solve', 'requirements = OpSys == "WINDOWS" || OpSys == "LINUX"'))),
  ).toBeUndefined();
});

const handWritten = (args, ...rows) =>
  job(`executable = run.bat\narguments = ${args}`).replace('queue', `queue a from (\n${rows.join('\n')}\n)`);

async function mended(text, severity) {
  const found = await problems(text);
  expect(found).toMatchObject([{ severity, line: 2 }]);
  const after = applyEdits(text, found[0].fixes[0].edits);
  expect(await problems(after)).toEqual([]);
  return after;
}

test.each(['R&D', 'a|b', '>10', '&', 'x^y'])(
  'the cell %s is an error in any row, until it is carried',
  async (text) => {
    const after = await mended(handWritten('-v $(a)', ...Array(250).fill('x'), text), 'error');
    expect(after).toContain('arguments = -v %PERCH_ARG_1%');
  },
);

test('the fix keeps what a hand-written list means, or is not offered', async () => {
  const doubled = await mended(handWritten(`"$(flags) '$(a)'"\nflags = -x -y`, `it''s ""so""`), 'warning');
  expect(analyze(doubled, world).firstJob.arguments).toEqual(['-x', '-y', `it's "so"`]);
  expect(await problems(handWritten('"$(a)"', "-t 'my wing'"))).toMatchObject([{ severity: 'warning', fixes: [] }]);
});

test('a cell that its spaces part is a fault only where the batch file reads no further', async () => {
  const text = handWritten('$(a)', 'my wing');
  expect(await problems(text, { 'run.bat': 'solve %1 %2' })).toEqual([]);
  const [{ fixes }] = await problems(text, { 'run.bat': 'solve %1' });
  expect(fixes[0].lines).toEqual(['arguments = %PERCH_ARG_1%', `environment = "PERCH_ARG_1='""$(a)""'"`]);
});

test('a redirection that is meant hides no fault of a cell', async () => {
  const text = handWritten('> out $(a)', 'x', 'R&D');
  const [found] = await problems(text);
  expect(found).toMatchObject({ severity: 'error', message: expect.stringMatching(/^Row 2/) });
  expect(await problems(applyEdits(text, found.fixes[0].edits))).toMatchObject([{ severity: 'info' }]);
});

test('a carrier that a hand edit has outdated is an error', async () => {
  const carried = await mended(handWritten(`"'$(a)'"`, 'my wing'), 'warning');
  await mended(carried.replace('my wing', 'C:\\my runs\\$(NIL)'), 'error');
  expect(await mended(carried.replace('run.bat', 'run.exe'), 'error')).toContain(`arguments = "'$(a)'"`);
});

test.each([
  ['solve %1 %*\nsolve "%~1"\nrem %~1', 'R&D "x"', undefined],
  ['set "NAME=%~1"\nsolve "%NAME%"', '2" pipe', undefined],
  ['echo "%~1"\nsolve %1', '2" pipe', undefined],
  ['call :show x\nexit /b\n:show\necho %~1', 'R&D', undefined],
  ['@echo off\necho %~1', 'R&D', 'line 2 of run.bat has %~1 outside quotes'],
  ['solve "%1"', 'my wing', 'Write %~1 there'],
  ['echo "%~1"', '2" pipe', 'stays doubled'],
  ['solve "%~1"', 'C:\\runs\\', 'hides the closing quote'],
  ['call solve %*', '50%', 'passes %* to call'],
  ['setlocal EnableDelayedExpansion\nsolve %1', 'go!', 'drops each !'],
  ['cd /d "%~1"', 'C:\\runs\\', undefined],
  ['set NAME=%~1', 'R&D', 'Write set "NAME=%~1"'],
  ['if "%1"=="" exit /b 1', 'my wing', 'Write %~1 there'],
  ['if "%1"=="" exit /b 1', '50%', undefined],
  ['echo %~1> out.txt', 'my wing', undefined],
  ['echo %~1> out.txt', 'wing 2', 'takes a last digit for a stream'],
  ['solve %1', 'x'.repeat(8200), '8,191'],
])('the batch file %j and one cell', async (lines, text, says) => {
  const found = await problems(withRows(withArguments(batch, '$(a)'), ['x', ''], [text, '']), { 'run.bat': lines });
  expect(found).toMatchObject(says ? [{ severity: 'error', message: expect.stringMatching(/^Row 2, /) }] : []);
  if (says) expect(found[0].message).toContain(says);
});

test('a plain cell that has quotes because another needs them is not compared with them', async () => {
  const text = withRows(withArguments(batch, '$(a)'), ['fast', ''], ['1,5', '']);
  const [found] = await problems(text, { 'run.bat': 'if "%1"=="fast" goto quick' });
  expect(found.message).toMatch(/^Row 1, .*Write "%~1"=="fast"/);
});

test.each([
  ['solve %1 %2', '1,2', []],
  ['solve %1', '1,2', ['warning']],
  ['call solve %1', '50%', ['warning']],
  ['shift\nsolve %0', 'job=wing', []],
  ['setlocal enabledelayedexpansion\necho Starting %1', 'go!', ['warning']],
])('a hand-written list for %j with the cell %s', async (lines, text, severities) => {
  const found = await problems(handWritten('$(a)', text), { 'run.bat': lines });
  expect(found.map(({ severity }) => severity)).toEqual(severities);
});

test('call on the command line leaves a lone % as it is', async () => {
  const called = (text) => launched.replace('solve', 'call run.bat $(a)').replace('queue', `queue a in (${text})`);
  expect(await problems(called('50%'))).toEqual([]);
  expect(await problems(called('5%-9%'))).toMatchObject([{ severity: 'error' }]);
});

test('each arguments line is warned of, and one fix mends them all', async () => {
  const text = job(`executable = run.bat\narguments = a`).concat(
    `arguments = "'b c'"\nqueue\nenvironment = "N=1"\nqueue\narguments = "-i ""d e"" R&D"\nqueue\narguments = f\nqueue\n`,
  );
  const found = await problems(text);
  expect(found.map(({ severity, line }) => `${severity} ${line}`)).toEqual(['warning 5', 'warning 9']);
  const after = applyEdits(text, found[1].fixes[0].edits);
  expect(await problems(after)).toEqual([]);
  const last = { N: '1', PERCH_ARG_2: '"d e"', PERCH_ARG_3: '"R&D"' };
  expect(startsOf(after).map(({ args, environment }) => [args.join(' '), environment])).toEqual([
    ['a', {}],
    ['%PERCH_ARG_1%', { PERCH_ARG_1: '"b c"' }],
    ['%PERCH_ARG_1%', { N: '1', PERCH_ARG_1: '"b c"' }],
    ['-i %PERCH_ARG_2% %PERCH_ARG_3%', last],
    ['f', { N: '1' }],
  ]);
  const lost = `${await mended(handWritten(`"'b c'"`, 'x'), 'warning')}environment = "N=1"\nqueue\n`;
  expect(await problems(lost)).toMatchObject([{ severity: 'error', message: expect.stringContaining('job 1') }]);
});

test('a batch file is looked at before the job names Windows', async () => {
  const found = await diagnose(`executable = run.bat\narguments = "'my wing'"\nqueue\n`);
  expect(found.find(({ rule }) => rule === 'windows-arguments').fixes[0].lines).toContain(
    'arguments = "%PERCH_ARG_1%"',
  );
});

test('a picked batch file with an awkward name is started through cmd.exe, until another is picked', async () => {
  const pick = (text, name) => edit(text, pickProgram, { path: `${world.folder}\\${name}`, head: '' }, 'linux', world);
  const plain = withArguments(batch, 'my wing');
  const text = pick(plain, 'run (1).bat');
  expect(text).toContain('transfer_input_files = run (1).bat');
  expect([rowsOf(text), await problems(text)]).toEqual([['my wing'], []]);
  expect(pick(text, 'run(2).bat')).toMatch(/cmd\.exe[^]*transfer_input_files = run\(2\)\.bat\n/);
  const forLinux = await diagnose(text.replace('WINDOWS', 'LINUX'));
  expect(forLinux.flatMap(({ fixes = [] }) => fixes.map(({ label }) => label)).join()).not.toContain('on Linux');
  expect(pick(text, 'run.bat')).toBe(plain);
  for (const name of hasCmd ? ['run (1).bat', 'run(2).bat'] : [])
    expect(runJobs(pick(plain, name), folderWith({ [name]: `@${SHOW} %*` }))).toEqual([[0, '[my wing]']]);
});

test('the columns that spell a cell again are not shown', () => {
  const text = withRows(withArguments(batch, '$(a)', '-b=$(b).x'), ['2" pipe', "it's\\"]);
  const { row, values } = analyze(text, world).firstJob;
  expect([text, row]).toEqual([expect.stringContaining('a_quoted'), { a: '2" pipe', b: "it's\\" }]);
  expect(Object.keys(values).join()).not.toMatch(/_quoted|_arg|cellspace/);
  expect(casesOf(text, world).cases[0].row).toBe(`2" pipe, it's\\`);
});

describe.runIf(hasCmd)('through cmd.exe', { timeout: 120_000 }, () => {
  const solve = `@${SHOW} %*\n@${SHOW} %1 %2 %3 %4\n`;

  test('any cell arrives whole in %* and %1, and the exit code comes back', () => {
    const folder = folderWith({ 'run.bat': solve, 'solve.bat': `@${SHOW} %*` });
    const [rows] = fc.sample(tables(30, 30), { seed: 13, numRuns: 1 });
    const ran = (start, some) =>
      runJobs(withRows(withArguments(start, ...ROWS), ...some), folder, { EXIT_WITH: '129' });
    expect(ran(batch, rows)).toEqual(rows.map((row, index) => [129, shown(meant(row, index)).repeat(2)]));
    const some = rows.slice(0, 10);
    expect(ran(launched, some)).toEqual(some.map((row, index) => [129, shown(meant(row, index))]));
  });

  test('%~1 is the cell itself', () => {
    // Wine's cmd, unlike Microsoft's, looks for % again in what %~1 gives.
    const cells = ['my wing', 'R&D', 'a^b', '1,5', 'a=b;c', '(<|>)!', 'C:\\runs\\', "it's"];
    const folder = folderWith({ 'run.cmd': '@set "CELL=%~1"\n@set CELL' });
    const text = withRows(withArguments(job('executable = run.cmd'), '$(a)'), ...cells.map((each) => [each, '']));
    expect(runJobs(text, folder)).toEqual(cells.map((each) => [0, `CELL=${each}\r\n`]));
  });

  test.for(['Program Files\\X\\run_$$(OpSys)_$$(Arch).bat', 'Program Files (x86)\\R&D\\run.bat'])(
    '%s starts',
    async (name) => {
      const folder = folderWith({ [name.replace('$$(OpSys)_$$(Arch)', 'WINDOWS_X86_64')]: `@${SHOW} %*` });
      const installed = edit(withArguments(batch, 'a b', '50%'), writeProgramPlace, 'installed', 'windows');
      const text = edit(installed, writeProgram, join(folder, name));
      expect([readProgram(parseDocument(text)), rowsOf(text), await problems(text)]).toEqual([
        join(folder, name),
        ['a b', '50%'],
        [],
      ]);
      expect(runJobs(text, folder, { EXIT_WITH: '129' })).toEqual([[129, '[a b][50%]']]);
    },
  );

  test('a hand-written file fails as the warning says, and runs after the fix', async () => {
    const folder = folderWith({ 'run.bat': `@${SHOW} %*` });
    const text = handWritten(`"'$(a)' x"`, 'my wing');
    expect(runJobs(text, folder)[0][0]).not.toBe(0);
    expect(runJobs(await mended(text, 'warning'), folder)).toEqual([[0, '[my wing][x]']]);
  });

  test('a batch file can give the list of runs', async () => {
    const folder = folderWith({ 'list.bat': '@echo left\n@echo %~1' });
    const text = 'executable = a.exe\narguments = $(wing)\nqueue wing from "list.bat \'far right\'" |\n';
    const find = (needs) => findFacts(needs, { allowCommands: true });
    const expansion = await withFacts(
      { ...world, folder, allowCommands: true },
      (known) => expandSubmit(parseDocument(text), known),
      find,
    );
    expect([expansion.known, expansion.job(0).row, expansion.job(1).row]).toEqual([
      2,
      { wing: 'left' },
      { wing: 'far right' },
    ]);
  });

  test('the templates that go through it run', () => {
    const folder = folderWith({ 'run.bat': `@${SHOW} %*`, 'matlab.bat': `@${SHOW} %*` });
    const template = (name) => readFileSync(`resources/templates/${name}.sub`, 'utf8');
    expect(runJobs(template('1-batch-file'), folder, { EXIT_WITH: '3' })).toEqual([[3, '[0]']]);
    expect(runJobs(withArguments(template('1-batch-file'), 'my wing'), folder)).toEqual([[0, '[my wing]']]);
    expect(runJobs(template('3-matlab'), folder, { EXIT_WITH: '3' })).toEqual([
      [3, '[-wait][-singleCompThread][-batch][analyse(0)]'],
    ]);
  });
});
