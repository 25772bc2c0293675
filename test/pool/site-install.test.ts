import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { definedLimits } from '../../core/pool/match/concurrency.ts';
import { ruleNamesIn } from '../../core/admin/checks/name-lists.ts';
import { clashesOf } from '../../core/admin/install/clashes.ts';
import { installSteps, snippetName } from '../../core/admin/install/install.ts';
import { readSettings } from '../../core/pool/settings.ts';
import { sshConnection } from '../support/engine.ts';
import { withSiteConfig } from '../support/site.ts';
import { reordered, snippet } from '../support/snippets.ts';
import { noPool, poolCommand, testbed } from '../support/testbed.ts';
import { job, openEngine, run } from './submissions/support.ts';

async function connected() {
  const engine = await openEngine();
  const session = await engine.sessions.open(engine.connections.get(sshConnection.name));
  return { engine, reread: () => session.rereadRules().then(() => session.submitter) };
}

describe.skipIf(noPool)('on the pool', () => {
  test('rules can be installed again, reordered, pasted twice, and joined by others', async () => {
    const { engine, reread } = await connected();
    const listed = () =>
      poolCommand('ssh', 'condor_config_val -schedd JOB_TRANSFORM_NAMES').trim().split(/\s+/).join(' ');
    async function machineOf(tag) {
      const files = job(
        'grep "^Machine = " "$_CONDOR_MACHINE_AD"',
        `+Install = ${tag}\nrequirements = OpSys =!= undefined\noutput = where\nqueue`,
      );
      await run(engine, files.request(sshConnection));
      return /"(.*)\.example/.exec(files.read('where'))[1];
    }
    const pathOf = (stamp) => join(testbed.root, installSteps('linux', [], snippetName(stamp))[0].lines[0]);
    const first = snippet(
      [
        ['Install == 1', 'ws-01.example.test'],
        ['Install < 3', 'ws-02.example.test'],
      ],
      { stamp: '1' },
    );
    const swapped = reordered(first, { stamp: '1' });
    const own = 'JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Own\nJOB_TRANSFORM_Own = SET Seen true';

    await withSiteConfig(own, async (load) => {
      async function install(stamp, text) {
        const harm = clashesOf(text, snippetName(stamp), await reread()).filter(({ isHarmful }) => isHarmful);
        expect(harm).toEqual([]);
        writeFileSync(pathOf(stamp), text, { mode: 0o644 });
        await load(own);
      }
      try {
        await install('1', first);
        await install('1', first);
        expect(listed()).toBe('Rule1 Rule2 ClearRouteTaken Own');
        expect(await machineOf(1)).toBe('ws-01');
        await install('1', swapped);
        expect(listed()).toBe('Rule2 Rule1 ClearRouteTaken Own');

        const rule = [['Install == 3', 'node-01.example.test']];
        const pool = await reread();
        expect(clashesOf(snippet(rule, { stamp: '2' }), snippetName('2'), pool)[0]).toEqual({
          isHarmful: true,
          message: expect.stringContaining(`Rule1, set in /etc/condor/config.d/${snippetName('1')}`),
        });
        await install('2', snippet(rule, { stamp: '2', taken: ruleNamesIn(readSettings(pool.siteRules)) }));
        expect(listed()).toBe('Rule2 Rule1 ClearRouteTaken Rule3 ClearRouteTaken2 Own');
        expect(await Promise.all([1, 3].map(machineOf))).toEqual(['ws-02', 'node-01']);
      } finally {
        for (const stamp of ['1', '2']) rmSync(pathOf(stamp), { force: true });
      }

      await load([own, first, first, swapped].join('\n'));
      expect(listed()).toBe('Own Rule2 Rule1 ClearRouteTaken');
      expect(await machineOf(1)).toBe('ws-02');
    });
  });

  test('two submissions share a concurrency limit that it defines', async () => {
    const { engine, reread } = await connected();
    expect((await reread()).concurrencyLimits).toEqual({});
    await withSiteConfig('SOLVER_LIMIT = 2', async () => {
      expect(definedLimits((await reread()).concurrencyLimits)).toEqual([{ name: 'solver', most: 2 }]);
      const lines = 'concurrency_limits = solver\nmax_materialize = 2\noutput = $(Process).times\nqueue 3';
      const both = [1, 2].map(() => job('date +%s.%N; sleep 6; date +%s.%N', lines));
      await Promise.all(both.map((files) => run(engine, files.request(sshConnection))));
      const spans = both.flatMap((files) =>
        [0, 1, 2].map((at) => files.read(`${at}.times`).split('\n', 2).map(Number)),
      );
      const runningAt = ([moment]) => spans.filter(([from, to]) => from <= moment && moment < to).length;
      expect(Math.max(...spans.map(runningAt))).toBe(2);
    });
  });
});
