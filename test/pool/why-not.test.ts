import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';

test.skipIf(noPool)('bob is told that node-01 refuses him, and alice that it fits', () => {
  const cwd = jobFolder({ 'job.sub': 'executable = /bin/true\nshould_transfer_files = YES\nqueue\n' });
  const checkAs = (user) => {
    const connection = [
      '--ssh',
      `${user}@${testbed.host}:${testbed.port}`,
      '--key',
      testbed.keyFile,
      '--accept-host-key',
    ];
    return command('out/cli.js')(['check', 'job.sub', ...connection], { cwd }).stdout;
  };
  const bobs = checkAs('bob');
  expect(bobs).toContain('0 can start now, 0 busy, 1 refuses it, 3 never fit');
  expect(bobs).toContain(
    'node-01.example.test refuses the job: it takes no jobs from bob (START: TARGET.Owner =!= "bob").',
  );
  expect(checkAs('alice')).toMatch(/1 of 4 machines fit[^]*0 refuse it/);
});
