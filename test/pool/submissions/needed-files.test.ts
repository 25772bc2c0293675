import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { localConnection, sshConnection, testEngine } from '../../support/engine.ts';
import { noPool } from '../../support/testbed.ts';
import { again, job, run, waitFor } from './support.ts';

async function engineFor({ onTestFinished }) {
  const engine = await testEngine();
  onTestFinished(() => engine.close());
  return engine;
}

describe.skipIf(noPool).concurrent('what a job needs', () => {
  test('a proxy reaches the job, stays private and does not come home', async (context) => {
    const lines = 'x509userproxy = keys/proxy\ntransfer_output_files = ./\nqueue';
    const grid = job('stat -c %a "$X509_USER_PROXY" >mode', lines, { 'keys/.keep': '' });
    const certificate = 'openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out cert 2>/dev/null';
    execFileSync('sh', ['-c', `${certificate}; cat cert key >proxy`], { cwd: grid.path('keys') });
    chmodSync(grid.path('keys/proxy'), 0o600);
    await run(await engineFor(context), grid.request(sshConnection));
    expect([grid.read('mode'), grid.list()]).toEqual(['600\n', ['job.sub', 'keys', 'mode', 'run.sh']]);
  });

  test('a job of the local universe finds its folder, and what it writes above it comes home', async (context) => {
    const lines = 'universe = local\ninitialdir = parts\nqueue';
    const report = job('cat a b >../all; echo 3 >>b', lines, { 'parts/a': '1\n', 'parts/b': '2\n' });
    await run(await engineFor(context), report.request(sshConnection));
    expect(['all', 'parts/a', 'parts/b'].map(report.read)).toEqual(['1\n2\n', '1\n', '2\n3\n']);
  });

  test('a rerun keeps the case that $$([ProcId + 1]) gave it', async (context) => {
    const lines = 'arguments = $$([ProcId + 1])\ninput = in$$([ProcId + 1])\noutput = out$$([ProcId + 1])\nqueue 3';
    const sweep = job('read deck; echo $1 $deck; [ $deck != bad ]', lines, { in1: 'a', in2: 'b', in3: 'bad' });
    const engine = await engineFor(context);
    const first = await run(engine, sweep.request(sshConnection));
    writeFileSync(sweep.path('in3'), 'c');
    await waitFor(engine, again(engine, first, { only: 'failed' }));
    expect(['out1', 'out2', 'out3'].map(sweep.read)).toEqual(['1 a\n', '2 b\n', '3 c\n']);
  });

  test.for([
    ['a link to its own folder', (d) => symlinkSync('.', `${d}/a/loop`), /a\/loop is a link to a folder that holds it/],
    ['links to each other', (d) => (symlinkSync('../b', `${d}/a/x`), symlinkSync('../a', `${d}/b/y`)), /holds it/],
    ['a link to nothing', (d) => symlinkSync('gone', `${d}/a/x`), /a\/x is a link that leads nowhere/],
    ['a pipe', (d) => execFileSync('mkfifo', [`${d}/b/pipe`]), /b\/pipe is a pipe or a device/],
    ['a name that is not UTF-8', (d) => writeFileSync(Buffer.from(`${d}/a/r\xe9s`, 'latin1'), ''), /not UTF-8/],
  ])('an input folder with %s is refused, by name', async ([, spoil, message], context) => {
    const spoilt = job('true', 'transfer_input_files = data\nqueue', { 'data/a/f': '' });
    mkdirSync(spoilt.path('data/b'));
    spoil(spoilt.path('data'));
    const engine = await engineFor(context);
    await expect(engine.calls.submit(spoilt.request(localConnection, { force: true }))).rejects.toThrow(message);
  });
});
