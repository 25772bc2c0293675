import { describe, expect, test } from 'vitest';
import { format1, OLD } from '../../support/format-1.ts';
import { noPool } from '../../support/testbed.ts';
import { again, openEngine, waitFor } from './support.ts';

describe.skipIf(noPool)('what format 1 left in the pool', () => {
  test('is followed, fetched and rerun after the upgrade', async () => {
    const old = format1({ onPool: true });
    const [cluster] = await old.requeue(OLD.running, OLD.runningHere, OLD.held);
    const engine = await openEngine(old);
    const { calls, submissions } = engine;
    old.openGate();
    const succeeds = async (waiting, succeeded = 1) =>
      expect(await waiting).toMatchObject({ state: 'finished', failure: null, counts: { succeeded } });

    async function study() {
      expect(await submissions.wait(OLD.running)).toMatchObject({ cluster, counts: { succeeded: 2, failed: 1 } });
      for (const [proc, name] of ['a', 'b', 'c'].entries()) {
        const out = `out.${cluster}.${proc}.txt`;
        expect(old.list(`running/${name}`)).toEqual(['err.txt', 'load.txt', out, 'stress.csv']);
        expect([out, 'err.txt', `../plots/${name}.txt`].map((file) => old.read(`running/${name}/${file}`))).toEqual([
          `solving ${name}\n`,
          `warning ${name}\n`,
          `plot ${name}\n`,
        ]);
      }
      expect(old.read(`running/run.${cluster}.log`).match(/^005 /gm)).toHaveLength(3);
      expect(old.read('running/a/stress.csv')).toBe('stress 1\n');
      expect(old.texts('running')).toContain('made by hand\n');

      old.write('running/b/load.txt', '2\n');
      await succeeds(waitFor(engine, again(engine, { id: OLD.running }, { only: 'failed' })));
      expect(['a', 'b', 'c'].map((name) => old.read(`running/${name}/stress.csv`)).join('')).toBe(
        'stress 1\nstress 2\nstress 3\n',
      );
      expect(old.texts('running')).toContain('stress bad\n');
      const jobs = await calls.listJobs({ submission: OLD.running, offset: 0, limit: 3 });
      expect(jobs.map(({ state, rerun }) => [state, rerun?.state])).toEqual([
        ['succeeded', undefined],
        ['failed', 'succeeded'],
        ['succeeded', undefined],
      ]);
    }

    async function held() {
      await calls.actOnJobs({ submission: OLD.held, action: 'release' });
      await succeeds(submissions.wait(OLD.held), 2);
      expect(old.read('held/part1.txt')).toBe('part 1\n');
    }

    async function simple(name, waiting) {
      await succeeds(waiting);
      expect(old.list(name)).toEqual(['job.log', 'out.txt', 'result.txt', 'run.sh', `${name}.sub`].sort());
      expect([old.read(`${name}/out.txt`), old.read(`${name}/result.txt`)]).toEqual([`${name} ran\n`, `${name}\n`]);
    }

    async function left() {
      await calls.fetchLeftResults({ submission: OLD.left });
      expect(old.read('left/field.bin')).toBe('field\n');
    }

    /** It starts again from the original of the input that its two earlier runs changed. */
    async function changedInput() {
      await succeeds(waitFor(engine, again(engine, { id: OLD.localRerun })));
      expect(old.read('local/state.txt')).toBe('start\nmore\n');
    }

    await Promise.all([
      study(),
      held(),
      left(),
      changedInput(),
      simple('running-here', submissions.wait(OLD.runningHere)),
      simple('ended', submissions.wait(OLD.ended)),
      simple('unknown', submissions.wait(OLD.unknown)),
      simple('not-sent', waitFor(engine, again(engine, { id: OLD.notSent }))),
    ]);
    expect(engine.prompts).toEqual([]);
  });

  // Under Wine there is no local connection.
  test.skipIf(process.platform === 'win32')(
    'a rerun goes on from itself once the submission before it is deleted',
    async () => {
      const old = format1();
      const { calls } = await openEngine(old);
      await calls.deleteEntry(OLD.local);
      old.write('local/local.sub', `# edited\n${old.read('local/local.sub')}`);
      expect(await calls.fileChanges({ submission: OLD.localRerun })).toMatchObject({ whole: OLD.localRerun });
    },
  );
});
