import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pidtree from 'pidtree';
import { describe, expect, onTestFinished, test } from 'vitest';
import { planChosenJob } from '../../../electron/engine/trial/chosen-job.ts';
import { tryHere } from '../../../electron/engine/trial/try-here.ts';
import { worldOf } from '../../support/world.ts';

function job(script, lines, files = {}, index = 0) {
  const folder = mkdtempSync(join(tmpdir(), 'perch-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries({ 'run.sh': `#!/bin/sh\n${script}\n`, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const { submitter } = worldOf('linux');
  return { folder, file: join(folder, 'job.sub'), text: `executable = run.sh\n${lines}\n`, index, submitter };
}

const run = (chosen, { limitSeconds = 60, signal = new AbortController().signal, onOutput = () => {} } = {}) =>
  tryHere({ ...chosen, limitSeconds }, { signal, onOutput });

test('the view has the chosen job’s own files, flattened as HTCondor does', async () => {
  const files = { 'c0/a': '0', 'c1/a': '11', 'c1/deep/b': '222', 'lib/x.dat': 'x' };
  const lines = `arguments = "-n 'job $(Process)'"\ntransfer_input_files = c$(Process)/, lib/x.dat\nqueue 2`;
  const { view } = await planChosenJob(job('', lines, files, 1));
  expect(view.command).toEqual(['run.sh', '-n', 'job 1']);
  expect(view.entries.map(({ path, bytes }) => `${path} ${bytes}`).join()).toBe(
    'a 2,deep 3,deep/b 3,run.sh 11,x.dat 1',
  );
});

describe.skipIf(process.platform === 'win32')('a try on this computer', () => {
  test('gets its arguments, environment and input, and leaves the originals alone', async () => {
    const chosen = job(
      'echo "$1|$MODE|$HOME|$(cat)|$(echo *)" >&2; echo more >> a.dat; mkdir d; echo r > d/r',
      `arguments = "'; $(Process) *'"\nenvironment = "MODE='a b'"\ninput = in.txt\ntransfer_input_files = a.dat\nqueue 9`,
      { 'in.txt': 'typed', 'a.dat': 'a', 'other.dat': '' },
      7,
    );
    const result = await run(chosen);
    expect(result).toMatchObject({
      ending: 'succeeded',
      stderr: '; 7 *|a b||typed|a.dat in.txt run.sh\n',
      missing: [],
    });
    expect(result.made.map(({ path }) => path).sort()).toEqual(['a.dat', 'd/r']);
    expect(readFileSync(join(chosen.folder, 'a.dat'), 'utf8')).toBe('a');
    expect(readdirSync(chosen.folder)).toHaveLength(4);
  });

  test.for([
    ['cat "$1"', 'arguments = case-$(Process).dat\nqueue 2', 'case-0.dat', 'case-$(Process).dat'],
    ['cat "$1.inp"', 'arguments = $(wing)\nqueue wing in (left right)', 'left.inp', '$(wing).inp'],
    ['test -f quiet.cfg', 'queue', 'quiet.cfg', 'quiet.cfg'],
    ['cat tables/steel.txt', 'queue', 'tables/steel.txt', 'tables'],
    ['cat mesh.dat', 'initialdir = own\nqueue', 'mesh.dat', '../mesh.dat'],
  ])('of `%s` finds what was not sent', async ([script, lines, file, entry]) => {
    const { ending, missing } = await run(job(script, lines, { [file]: '', 'own/x': '', 'h.dat': '' }));
    expect([ending, missing.map((each) => each.entry)]).toEqual(['failed', [entry]]);
  });

  test('is stopped with all that it started', async () => {
    const stopping = new AbortController();
    let child;
    const onOutput = (text) => (child = parseInt(text)) && stopping.abort();
    const result = await run(job('sleep 60 & echo $!; wait', 'queue'), { signal: stopping.signal, onOutput });
    expect(result.ending).toBe('stopped');
    expect(result.memoryMb).toBeGreaterThan(0);
    await expect.poll(() => pidtree(-1), { timeout: 10_000 }).not.toContain(child);
  });

  test('ends at its time limit', async () => {
    expect((await run(job('sleep 60', 'queue'), { limitSeconds: 0 })).ending).toBe('out-of-time');
  });

  test.for([
    ['should_transfer_files = NO', /shared storage/],
    ['container_image = docker://debian', /container/],
    ['executable = go.bat', /needs Windows/],
    [
      'executable = C:\\Windows\\System32\\cmd.exe\ntransfer_executable = false\narguments = /d /c solve',
      /solve through a Windows shell/,
    ],
    ['executable = alien.sh', /could not start/],
  ])('refuses %s', async ([line, why]) => {
    await expect(run(job('', `${line}\nqueue`, { 'go.bat': '', 'alien.sh': '#!/no/such\n' }))).rejects.toThrow(why);
  });
});
