import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../../support/command.ts';
import { jobFolder, noPool, testbed } from '../../support/testbed.ts';

test.skipIf(noPool)('a limit on a value decides --wait, the table and what is resubmitted, also afterwards', () => {
  const perch = command('out/cli.js', testbed.bin && { PATH: testbed.bin + delimiter + process.env.PATH });
  const login = [
    '--ssh',
    `${testbed.user}@${testbed.host}:${testbed.port}`,
    '--key',
    testbed.keyFile,
    '--accept-host-key',
  ];
  const cwd = jobFolder({
    'run.sh': '#!/bin/sh\nprintf "res 1\\nres $2\\n" > $1.raw; echo "warned 3" >&2; echo junk > junk.tmp\n',
    'job.sub': String.raw`# perch-value: residual = last /res (\S+)/ in $(case).raw
# perch-value: warnings = first /warned (\d+)/ in error
# perch-success-value: residual < 1e-5
# perch-fetch: *.csv
executable = run.sh
arguments = $(case) $(r)
error = $(case).err
transfer_output_remaps = "$(case).raw = out/$(case).txt"
request_memory = 32
queue case, r from (
  A 1.0D-06
  B 1e-3
  C NaN
)
`,
  });
  const file = join(cwd, 'job.sub');
  const run = (...args) => perch([...args, '--json'], { cwd });
  const table = () =>
    run('results', 'job.sub').json.map(({ state, values }) => [state, values.residual, values.warnings]);

  expect(run('submit', 'job.sub', ...login, '--wait')).toMatchObject({ status: 1, json: { succeeded: 1, failed: 2 } });
  expect(existsSync(join(cwd, 'junk.tmp'))).toBe(false);
  rmSync(join(cwd, 'out'), { recursive: true });
  expect(table()).toEqual([
    ['succeeded', 1e-6, 3],
    ['failed', 1e-3, 3],
    ['failed', null, 3],
  ]);

  writeFileSync(file, readFileSync(file, 'utf8').replace('< 1e-5', '< 0.1'));
  expect(run('wait', '1')).toMatchObject({ status: 1, json: { succeeded: 2, failed: 1 } });
  expect(run('resubmit', '1', '--failed', '--wait')).toMatchObject({ status: 1, json: { jobs: 1, failed: 1 } });

  writeFileSync(file, readFileSync(file, 'utf8').replace(/# perch-success-value.*/, ''));
  expect(run('submit', 'job.sub', '--changed', ...login).json.jobs).toBe(0);
  expect(table().map(([state]) => state)).toEqual(['succeeded', 'succeeded', 'succeeded']);
  expect(run('wait', '1')).toMatchObject({ status: 0, json: { succeeded: 3, failed: 0 } });
});
