import { spawnSync } from 'node:child_process';
import { globSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { namesInScript, scriptAsSaved, scriptFrom, useScript } from '../../../core/builders/script.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { parseTemplate } from '../../../core/templates.ts';
import { diagnose } from '../../support/checks.ts';
import { edited } from '../../support/matching.ts';

const sweep = 'arguments = old\nqueue load in (a b)\n';
const doc = parseDocument(sweep);

test.skipIf(process.platform === 'win32').each([
  ['$ echo one\r\n$ ./tool $(load) | cat\r\necho two', 0, 'one\nheavy\ntwo\n'],
  ['echo one\nsh -c "exit 129"\necho two', 129, 'one\n'],
  ['sh -c "exit 3" | cat\necho two', 3, ''],
  ['sh -c "exit 4" && echo one\necho two', 4, ''],
])('the shell script for %j exits with %i', (pasted, status, stdout) => {
  const cwd = mkdtempSync(join(tmpdir(), 'perch-script-'));
  writeFileSync(join(cwd, 'tool'), '#!/bin/sh\necho "$1"\n');
  writeFileSync(join(cwd, 'run.sh'), scriptAsSaved(scriptFrom(pasted, 'posix', doc), 'posix'));
  const env = { ...process.env, JOB_LOAD: 'heavy' };
  expect(spawnSync('bash', ['run.sh'], { cwd, env, encoding: 'utf8' })).toMatchObject({ status, stdout });
});

test('a batch file checks each command, calls other batch files, and leaves blocks whole', () => {
  const pasted = 'C:\\work>set N=4\nC:\\work>mesh.bat $(load)\nfor %%f in (*.dat) do (\n  solve %%f\n)\npause';
  const check = 'if %errorlevel% neq 0 exit /b %errorlevel%';
  expect(
    scriptAsSaved(scriptFrom(pasted, 'cmd', doc), 'cmd')
      .split('\r\n')
      .slice(3),
  ).toEqual(['set N=4', 'call mesh.bat %JOB_LOAD%', check, 'for %%f in (*.dat) do (', '  solve %%f', ')', check, '']);
});

test('a script’s inputs leave out what it writes, and its macros arrive as variables', () => {
  const text = scriptFrom('mesh data\\wing.stl $(load) > m.txt\nsolve.exe m.txt', 'cmd', doc);
  expect(namesInScript(text, 'cmd')).toEqual(expect.arrayContaining(['mesh.exe', 'data', 'solve.exe']));
  expect(namesInScript(text, 'cmd')).not.toContain('m.txt');
  const script = { path: 'C:\\w\\run.bat', text, inputs: ['C:\\w\\data'] };
  const after = edited(sweep, (each) => useScript(each, script, { folder: 'C:\\w', platform: 'win32' }));
  expect(after.split('\n').filter(Boolean).sort()).toEqual([
    `environment = "JOB_LOAD='$(load)'"`,
    'executable = run.bat',
    'queue load in (a b)',
    'transfer_input_files = data',
  ]);
});

test.each(globSync('resources/templates/*.sub'))('%s has a name, and draws no warning', async (file) => {
  const { name, description, text } = parseTemplate(readFileSync(file, 'utf8'));
  expect([name, description]).not.toContain('');
  expect((await diagnose(text, { platform: 'win32' })).filter(({ severity }) => severity !== 'info')).toEqual([]);
});
