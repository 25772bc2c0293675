import { randomBytes, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { command } from '../support/command.ts';
import { startProxy } from '../support/network.ts';
import { jobFolder, noPool, poolCommand, testbed } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished, progress } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

test('a cut submit is retried, double clicks send once, and the command shares the history', async ({ launch }) => {
  const series = randomUUID();
  const folder = jobFolder({
    'run.sh': '#!/bin/sh\nwc -c < mesh.bin\n',
    'mesh.bin': randomBytes(1_000_000),
    'wing.sub': `executable = run.sh\ntransfer_input_files = mesh.bin\noutput = out.txt\nrequest_memory = 32\n+Series = "${series}"\nqueue\n`,
  });
  const proxy = await startProxy(testbed.port);
  const app = await launch({ file: join(folder, 'wing.sub') });
  const listed = app.submissions;
  await connect(app, 'ssh', testbed.user, proxy.port);

  const mark = proxy.bytesUp + 300_000;
  proxy.cutsAt = () => proxy.bytesUp > mark;
  await app.button('Submit').dblclick();
  await expect(progress(app)).toContainText('Not sent');
  await expect(listed).toHaveCount(1);
  proxy.cutsAt = () => false;
  await app.button('Retry').dblclick();
  await finished(app, '1 succeeded');
  await expect(listed).toHaveCount(1);
  expect(readFileSync(join(folder, 'out.txt'), 'utf8')).toBe('1000000\n');

  const perch = command('out/cli.js', { PERCH_HOME: app.home });
  const ssh = ['--ssh', `${testbed.user}@${testbed.host}:${testbed.port}`, '--key', testbed.keyFile];
  expect(perch(['submit', 'wing.sub', ...ssh, '--accept-host-key', '--wait'], { cwd: folder }).status).toBe(0);
  await expect(listed).toHaveCount(2);
  const history = perch(['history', '--json']).json;
  expect(history).toMatchObject(Array(2).fill({ state: 'finished', succeeded: 1 }));
  const question = `-constraint 'Series == "${series}"' -af ClusterId`;
  const clusters = poolCommand('ssh', `condor_q ${question}; condor_history ${question}`).match(/\d+/g);
  expect(new Set(clusters.map(Number))).toEqual(new Set(history.map(({ cluster }) => cluster)));
  proxy.close();
});
