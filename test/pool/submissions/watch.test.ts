import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { localConnection, sshConnection } from '../../support/engine.ts';
import { noPool } from '../../support/testbed.ts';
import { again, job, openEngine, waitFor } from './support.ts';

const script = `echo out; echo err >&2; echo residual >residuals.txt; echo scratch >scratch.txt
for second in $(seq 200); do [ -e "$1/enough" ] && break; sleep 1; done; echo end`;
const lines = `output = out.txt
error = err.txt
should_transfer_files = YES
transfer_output_files = residuals.txt`;

test.skipIf(noPool).for([
  ['over SSH', sshConnection, ''],
  ['streamed over SSH', sshConnection, 'stream_output = true'],
  ['on this computer', localConnection, ''],
  ['of a second cluster', sshConnection, '', 'executable = other.sh\noutput = other.txt\nqueue\nexecutable = run.sh'],
])('output %s is shown live and afterwards, with one condor_q', async ([, connection, more, before = '']) => {
  const engine = await openEngine();
  const gate = job('', '');
  const end = () => writeFileSync(gate.path('enough'), '');
  onTestFinished(end);
  const solve = job(script, `arguments = ${gate.folder}\n${before}\n${lines}\n${more}\nqueue`, {
    'other.sh': '#!/bin/sh\necho other\n',
  });
  const { transport } = await engine.sessions.open(connection);
  const submission = await engine.calls.submit(solve.request(connection));
  const run = vi.spyOn(transport, 'run');
  const finishing = engine.submissions.wait(submission.id);
  const look = (source) => engine.calls.jobOutput({ submission: submission.id, proc: before ? 1 : 0, source });

  const soon = { timeout: 120_000, interval: 1000 };
  await expect.poll(() => look({ file: 'residuals.txt' }), soon).toMatchObject({ text: 'residual\n', isLive: true });
  await expect.poll(() => look('stdout'), soon).toMatchObject({ text: 'out\n', isLive: true });
  expect(await look('stderr')).toMatchObject({ text: 'err\n', isLive: true });
  expect((await look({ file: 'scratch.txt' })).absent).toContain('add scratch.txt under “What comes back”');
  expect((await look({ file: '..\\job.sub' })).absent).toContain('in the job’s own folder');

  end();
  await finishing;
  expect(await look('stdout')).toMatchObject({ text: 'out\nend\n', isLive: false, path: solve.path('out.txt') });
  expect(await look({ file: 'residuals.txt' })).toMatchObject({ path: solve.path('residuals.txt') });
  // The one question makes sure that the job's number is still its own.
  const tools = JSON.stringify(run.mock.calls.map(([command, args]) => [command, args])).match(/condor_\w+/g);
  expect(tools.filter((tool) => tool !== 'condor_tail')).toEqual(['condor_q']);
  expect(tools).toContain('condor_tail');

  if (more) {
    await waitFor(engine, again(engine, submission));
    expect(await look('stdout')).toMatchObject({ text: 'out\nend\n', path: expect.stringContaining('/Results ') });
  }
});
