import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeArguments } from '../../../core/forms/program/carriers.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { applyEdits } from '../../../core/text.ts';
import { planChosenJob } from '../../../electron/engine/trial/chosen-job.ts';
import { tryHere } from '../../../electron/engine/trial/try-here.ts';
import { hold } from '../../support/locks.ts';
import { worldOf } from '../../support/world.ts';

const isWindows = process.platform === 'win32';
const onEither = (linux, windows) => (isWindows ? windows : linux);

/** The script is for this computer's shell. */
function job(script, lines, files = {}, index = 0) {
  const folder = mkdtempSync(join(tmpdir(), 'perch-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [program, start] = onEither(['run.sh', '#!/bin/sh\n'], ['run.bat', '@echo off\r\n']);
  for (const [name, text] of Object.entries({ [program]: `${start}${script}\n`, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const { submitter } = worldOf('linux');
  return { folder, file: join(folder, 'job.sub'), text: `executable = ${program}\n${lines}\n`, index, submitter };
}

const run = (chosen, { limitSeconds = 60, signal = new AbortController().signal, onOutput = () => {} } = {}) =>
  tryHere({ ...chosen, limitSeconds }, { signal, onOutput });

test('the view has the chosen job’s own files, flattened as HTCondor does', async () => {
  const files = { 'c0/a': '0', 'c1/a': '11', 'c1/deep/b': '222', 'lib/x.dat': 'x' };
  const lines = `arguments = "-n 'job $(Process)'"\ntransfer_input_files = c$(Process)/, lib/x.dat\nqueue 2`;
  const { view } = await planChosenJob(job('', lines, files, 1));
  expect(view.command).toEqual([onEither('run.sh', 'run.bat'), '-n', 'job 1']);
  expect(view.entries.map(({ path, bytes }) => `${path} ${bytes}`).join()).toBe(
    `a 2,deep 3,deep/b 3,${onEither('run.sh 11', 'run.bat 12')},x.dat 1`,
  );
});

describe('a try on this computer', { timeout: 60_000 }, () => {
  test.runIf(isWindows)('waits for an input that is held briefly, and names one that stays open', async () => {
    const chosen = job('type a.dat', 'transfer_input_files = a.dat\nqueue', { 'a.dat': 'a' });
    hold(join(chosen.folder, 'a.dat'), { forMs: 300 });
    expect(await run(chosen)).toMatchObject({ ending: 'succeeded' });
    const release = hold(join(chosen.folder, 'a.dat'));
    await expect(run(chosen)).rejects.toThrow(/a\.dat.* is open in another program/);
    release();
  });

  test('gets its arguments, environment and input, and leaves the originals alone', async () => {
    const script = onEither(
      'echo "$1|$MODE|$HOME|$(cat)|$(echo *.*t)" >&2; echo more >> a.dat; mkdir d; echo r > d/r',
      'set /p TYPED=\nif not exist other.dat >&2 echo %~1^|%MODE%^|%USERPROFILE%^|%TYPED%^|a.dat in.txt\necho more >> a.dat\nmkdir d\necho r > d\\r',
    );
    const chosen = job(
      script,
      `environment = "MODE='a b'"\ninput = in.txt\ntransfer_input_files = a.dat\nqueue 9`,
      { 'in.txt': 'typed\n', 'a.dat': 'a', 'other.dat': '' },
      7,
    );
    const text = applyEdits(chosen.text, writeArguments(parseDocument(chosen.text), [{ text: '; $(Process) *' }]));
    const result = await run({ ...chosen, text });
    expect(result).toMatchObject({ ending: 'succeeded', missing: [] });
    expect(result.stderr.trim()).toBe('; 7 *|a b||typed|a.dat in.txt');
    expect(result.made.map(({ path }) => path).sort()).toEqual(['a.dat', 'd/r']);
    expect(readFileSync(join(chosen.folder, 'a.dat'), 'utf8')).toBe('a');
    expect(readdirSync(chosen.folder)).toHaveLength(4);
  });

  test.for([
    ['cat "$1"', 'type %1', 'arguments = case-$(Process).dat\nqueue 2', 'case-0.dat', 'case-$(Process).dat'],
    [
      'cat "$1.inp"',
      'echo no %1.inp >&2 & exit 1',
      'arguments = $(wing)\nqueue wing in (left right)',
      'left.inp',
      '$(wing).inp',
    ],
    ['test -f quiet.cfg', 'if not exist quiet.cfg exit 1', 'queue', 'quiet.cfg', 'quiet.cfg'],
    ['cat tables/steel.txt', 'type tables\\steel.txt', 'queue', 'tables/steel.txt', 'tables'],
    ['cat mesh.dat', 'type mesh.dat', 'initialdir = own\nqueue', 'mesh.dat', '../mesh.dat'],
  ])('of `%s` finds what was not sent', async ([linux, windows, lines, file, entry]) => {
    const { ending, missing } = await run(
      job(onEither(linux, windows), lines, { [file]: '', 'own/x': '', 'h.dat': '' }),
    );
    expect([ending, missing.map((each) => each.entry)]).toEqual(['failed', [entry]]);
  });

  const NODE = onEither('$NODE', '%NODE%');
  const withNode = `environment = "NODE='${process.execPath}'"\nqueue`;
  const waits = `"${NODE}" -e "console.log(process.pid);setTimeout(Date,50000)"`;
  const isRunning = (pid) => Promise.try(() => process.kill(pid, 0)).catch(() => false);

  test('is stopped with all that it started', async () => {
    const stopping = new AbortController();
    let child;
    const onOutput = (text) => (child = parseInt(text)) && stopping.abort();
    const result = await run(job(onEither(`${waits} & wait`, `cmd /c call ${waits}`), withNode), {
      signal: stopping.signal,
      onOutput,
    });
    expect(result.ending).toBe('stopped');
    // Wine's wmic can't tell a process's memory.
    if (!isWindows) expect(result.memoryMb).toBeGreaterThan(0);
    await expect.poll(() => isRunning(child), { timeout: 10_000 }).toBe(false);
  });

  test('leaves nothing running when it ends by itself', async () => {
    let child;
    const pause = `"${NODE}" -e "setTimeout(Date,3000)"`;
    const script = onEither(`${waits} &\n${pause}`, `start "" /b ${waits}\n${pause}`);
    const { ending } = await run(job(script, withNode), { onOutput: (text) => (child = parseInt(text)) });
    expect([ending, child > 0]).toEqual(['succeeded', true]);
    await expect.poll(() => isRunning(child), { timeout: 10_000 }).toBe(false);
  });

  test('ends at its time limit', async () => {
    expect((await run(job(waits, withNode), { limitSeconds: 0 })).ending).toBe('out-of-time');
  });

  test.runIf(isWindows)('has HTCondor’s command line', async () => {
    const chosen = (lines) =>
      job('', `${lines}\nqueue`, { 'show.js': 'console.error(process.argv.slice(2).join("|"))' });
    const node = `executable = ${process.execPath}\ntransfer_executable = false\ntransfer_input_files = show.js\narguments =`;
    expect((await run(chosen(`${node} show.js -t \\"my  wing\\" a\\b`))).stderr).toBe('-t|my wing|a\\b\n');
    expect((await run(chosen(`${node} "show.js '' 'a ""b""' c"`))).stderr).toBe('a "b"|c\n');
    expect((await run(chosen(`arguments = "'my wing'"`))).ending).toBe('failed');
  });

  test.runIf(isWindows).for([
    ['', /^$/],
    ['run_as_owner = true\nload_profile = true', /^$/],
    ['getenv = APPDATA', /^APPDATA=(?!.*perch-try).*\s*$/],
    ['load_profile = true', /^(?:(?:USERPROFILE|APPDATA|LOCALAPPDATA)=.*perch-try.*\s*){3}$/],
  ])('with %j has no more of a profile than the job will', async ([line, expected]) => {
    const { stderr } = await run(job('set >&2', `${line}\nqueue`));
    expect((stderr.match(/^(?:USER|HOME|LOGON|\w*APPDATA).*\s*/gim) ?? []).join('')).toMatch(expected);
    expect(process.env.USERPROFILE).toBeTruthy();
  });

  test.for([
    ['should_transfer_files = NO', /shared storage/],
    ['container_image = docker://debian', /container/],
    ...onEither(
      [
        ['executable = go.bat', /needs Windows/],
        [
          'executable = C:\\Windows\\System32\\cmd.exe\ntransfer_executable = false\narguments = /d /c solve',
          /solve through a Windows shell/,
        ],
      ],
      [],
    ),
    ['executable = alien.sh', /could not start/],
    ['executable = /opt/absent/ccx\ntransfer_executable = false', /is not on this computer/],
  ])('refuses %s', async ([line, why]) => {
    await expect(run(job('', `${line}\nqueue`, { 'go.bat': '', 'alien.sh': '#!/no/such\n' }))).rejects.toThrow(why);
  });
});
