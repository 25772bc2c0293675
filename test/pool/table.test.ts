import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';

test.skipIf(noPool)('perch results fetches what has ended, or says as of when it knows', async () => {
  const perch = command('out/cli.js', { SSH_AUTH_SOCK: '' });
  const cwd = jobFolder({
    'run.sh': '#!/bin/sh\necho STRESS $1.5D+02\nexit $2\n',
    'job.sub': String.raw`executable = run.sh
arguments = $(t) $(code)
initialdir = runs/$(case)
output = job.out
request_memory = 32
# perch-value: stress = last /STRESS (\S+)/ in output
queue case, t, code from (
  A, 2, 0
  B, 3, 7
)
`,
  });
  const key = join(cwd, 'key');
  const ssh = ['--ssh', `${testbed.user}@${testbed.host}:${testbed.port}`, '--key', key, '--accept-host-key'];
  const results = () => perch(['results', 'job.sub', '--json'], { cwd });
  copyFileSync(testbed.keyFile, key);
  expect(perch(['submit', 'job.sub', ...ssh], { cwd }).status).toBe(0);

  rmSync(key);
  const waiting = { values: { stress: null }, submission: 1, asOf: expect.any(String) };
  expect(results()).toMatchObject({ status: 0, json: [waiting, waiting], stderr: expect.stringContaining('as of') });

  copyFileSync(testbed.keyFile, key);
  await expect.poll(results, { timeout: 120_000, interval: 2000 }).toMatchObject({
    status: 0,
    stderr: '',
    json: [
      { row: { case: 'A', t: '2' }, state: 'succeeded', values: { stress: 250 }, folder: join(cwd, 'runs', 'A') },
      { state: 'failed', values: { stress: 350 }, cause: 'Exit code 7' },
    ],
  });
});
