import { expect, test } from 'vitest';
import { sshConnection } from '../../support/engine.ts';
import { withRules } from '../../support/rules.ts';
import { noPool, poolCommand } from '../../support/testbed.ts';
import { again, job, openEngine } from './support.ts';

test.skipIf(noPool)(
  'no retry asks for more memory than a machine of the pool has, whatever the file says',
  async () => {
    const { request } = job('true', 'request_memory = 20 GB\nrequirements = OpSys == "LINUX"\nhold = true\nqueue');
    const engine = await openEngine();
    const ruled = (mostMb?) => withRules(request(sshConnection).text, [{ when: 'memory', doublings: 2, mostMb }]);
    const ceilingOf = ({ cluster }) =>
      parseInt(poolCommand('ssh', `condor_q ${cluster} -af MostRequestMemory; condor_rm ${cluster}`));

    const first = await engine.calls.submit(request(sshConnection, { text: ruled() }));
    expect(ceilingOf(first)).toBe(32 * 1024);
    expect(ceilingOf(await again(engine, first, { text: ruled(64 * 1024) }))).toBe(32 * 1024);
    expect(ceilingOf(await again(engine, first, { text: ruled(24 * 1024) }))).toBe(24 * 1024);
    expect(await engine.calls.submissionText(first.id)).toBe(ruled());
  },
);
