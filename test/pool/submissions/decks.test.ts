import { execFile } from 'node:child_process';
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, test } from 'vitest';
import { fillFile } from '../../../electron/engine/lifecycle/fill-file.ts';
import { worldFor } from '../../../electron/engine/workspace/world.ts';
import { command } from '../../support/command.ts';
import { localConnection, sshConnection, testEngine } from '../../support/engine.ts';
import { FREE_SLOT_AT_ONCE, noPool, poolCommand } from '../../support/testbed.ts';
import { again, job, run, waitFor } from './support.ts';

const study = (lines = '', script = 'cat deck.inp mesh.dat >result.lis', files = {}) =>
  job(
    script,
    `initialdir = runs/$(case)
transfer_input_files = deck.inp, ../../mesh.dat
# perch-fill: deck.inp
output = job.out
${lines}
queue case, t from cases.txt`,
    { 'deck.inp': 't=$REAL(t,%6.2f)\r\n', 'mesh.dat': 'mesh', 'cases.txt': 'A, 1\nB, 2\n', ...files },
  );

const withEngine = (work) => async (context) => {
  const engine = await testEngine();
  await work(engine, context.expect).finally(() => engine.close());
};

/** By the pattern's matches, in order. */
const textsOf = ({ folder }, pattern) =>
  globSync(pattern, { cwd: folder })
    .sort()
    .map((name) => readFileSync(join(folder, name), 'utf8'));

const fill = (engine, { path, read }) =>
  fillFile(
    read('job.sub'),
    worldFor(path('job.sub'), { opSys: 'LINUX', arch: '', version: '23.9.6', config: {} }),
    engine.submissions.tracker.parts,
  );

describe.skipIf(noPool).concurrent('decks', () => {
  for (const connection of [sshConnection, localConnection].filter(Boolean)) {
    test(
      `each stays with its results, over ${connection.kind}`,
      withEngine(async (engine, expect) => {
        const made = study();
        const { read, list, path, request } = made;
        const first = await run(engine, request(connection));
        expect(read('runs/B/result.lis')).toBe('t=  2.00\r\nmesh');
        expect(list('runs/A')).toEqual(['deck.inp', 'job.out', 'result.lis']);

        writeFileSync(path('cases.txt'), 'A, 1\nB, 2.555\n');
        await expect(engine.calls.submit(request(connection, { force: true }))).rejects.toThrow('Row 2 (B)');
        writeFileSync(path('cases.txt'), 'A, 1\nB, 3\n');
        const text = read('job.sub').replace('output =', 'accounting_group = a b\noutput =');
        const refused = await engine.calls.submit(request(connection, { text, force: true }));
        expect([refused.state, read('runs/B/deck.inp')]).toEqual(['not-sent', 't=  2.00\r\n']);

        writeFileSync(path('runs/A/deck.inp'), 'edited');
        await run(engine, request(connection));
        expect(textsOf(made, 'runs/*/{deck.inp,result.lis}')).toEqual([
          't=  1.00\r\n',
          't=  1.00\r\nmesh',
          't=  3.00\r\n',
          't=  3.00\r\nmesh',
        ]);
        expect(textsOf(made, `Results*${first.id})/runs/B/{deck.inp,result.lis}`)).toEqual([
          't=  2.00\r\n',
          't=  2.00\r\nmesh',
        ]);
        expect(textsOf(made, 'Replaced*/**/*.*')).toEqual(['edited']);

        writeFileSync(path('cases.txt'), 'A, 1\nB, 4\n');
        await fill(engine, made);
        expect([list('runs/A').length, list('runs/B'), read('runs/B/deck.inp')]).toEqual([
          3,
          ['deck.inp'],
          't=  4.00\r\n',
        ]);
        expect(list().filter((name) => name.startsWith('.'))).toEqual([]);
      }),
    );
  }

  test(
    'a solver that rewrites its deck gets a fresh one, and only the chosen jobs are filled',
    withEngine(async (engine, expect) => {
      const made = study('transfer_output_files = ./', 'echo solved >>deck.inp');
      const text = made.read('job.sub').replace('deck.inp, ', './, ');
      const first = await run(engine, made.request(sshConnection, { text, jobs: [1] }));
      await waitFor(engine, again(engine, first, { only: [0] }));
      expect(made.list('runs')).toEqual(['B']);
      for (const folder of ['runs/B', 'Results*/runs/B'])
        expect(textsOf(made, `${folder}/deck*`)).toEqual(['t=  2.00\r\n', 't=  2.00\r\nsolved\n']);
      expect(
        engine.events.filter(({ name }) => name === 'resultsLeftOut').flatMap(({ payload }) => payload.names),
      ).toEqual([join('runs/B/job.out')]);
    }),
  );

  test(
    'of two submissions of a case at once, each keeps its own',
    withEngine(async (engine, expect) => {
      const made = study();
      const rows = (t) => made.read('job.sub').replace('cases.txt', `(\nA, ${t}\n)`);
      await Promise.all([7, 8].map((t) => run(engine, made.request(sshConnection, { text: rows(t) }))));
      const decks = textsOf(made, '**/A/deck.inp');
      expect(decks.toSorted()).toEqual(['t=  7.00\r\n', 't=  8.00\r\n']);
      expect(textsOf(made, '**/A/result.lis')).toEqual(decks.map((deck) => `${deck}mesh`));
    }),
  );

  test(
    'a held job that is sent its files again gets today’s deck',
    withEngine(async (engine, expect) => {
      const lines = `transfer_output_files = result.lis\n${FREE_SLOT_AT_ONCE}`;
      const made = study(lines, 'grep -q mended deck.inp && cp deck.inp result.lis', { 'cases.txt': 'A, 1\n' });
      const { id, counts } = await run(engine, made.request(sshConnection));
      expect(counts.held).toBe(1);
      writeFileSync(made.path('deck.inp'), 'mended $(t)');
      expect(await engine.calls.sendFilesAndRelease({ submission: id })).toMatchObject({ changed: ['deck.inp'] });
      await engine.submissions.wait(id);
      expect(textsOf(made, 'runs/A/{deck.inp,result.lis}')).toEqual(['mended 1', 'mended 1']);
    }),
  );

  test(
    'a job that is sent no files finds its deck, which is not replaced under it',
    withEngine(async (engine, expect) => {
      const made = job(
        'cat deck.inp',
        'should_transfer_files = NO\nrequirements = FileSystemDomain =!= undefined && OpSys == "LINUX"\ninitialdir = runs/$(case)\n# perch-fill: deck.inp\noutput = job.out\nhold = true\nqueue case, t from cases.txt',
        { 'deck.inp': '$(t)', 'cases.txt': 'A, 1\n', 'runs/A/.keep': '' },
      );
      const { id } = await run(engine, made.request(sshConnection));
      writeFileSync(made.path('cases.txt'), 'A, 2\n');
      expect((await engine.calls.submit(made.request(sshConnection))).failure).toMatchObject({ code: 'deck-in-use' });
      await engine.calls.actOnJobs({ submission: id, action: 'release' });
      await engine.submissions.wait(id);
      expect(made.read('runs/A/job.out')).toBe('1');
      await fill(engine, made);
      expect([made.list('runs/A'), textsOf(made, 'Results*/runs/A/*')]).toEqual([
        ['.keep', 'deck.inp'],
        ['1', '1'],
      ]);
    }),
  );

  test(
    'after a kill at any step, the deck in the folder is that of the last job that the pool took',
    withEngine(async (engine, expect) => {
      const made = study('hold = true');
      const { history } = engine.submissions.tracker;
      const script = (name) => join(import.meta.dirname, name);
      const args = ['--import', script('../reliability/kill-at-step.ts'), script('../../../out/cli.js'), 'submit'];
      const taken = [];
      for (let step = 1, wasKilled = true; wasKilled; step++) {
        writeFileSync(made.path('cases.txt'), `A, ${step}\n`);
        const env = { ...process.env, PERCH_HOME: engine.home, KILL_AT_STEP: step };
        const call = [...args, made.path('job.sub'), '--connection', localConnection.name];
        wasKilled = await promisify(execFile)(process.execPath, call, { env }).then(
          () => false,
          (error) => error.signal === 'SIGKILL' || Promise.reject(error),
        );
        while (['sending', 'unknown'].includes(history.record(step).state)) await engine.submissions.settleAll();
        if (history.record(step).state === 'submitted') {
          await engine.submissions.catchUp(step);
          await engine.calls.actOnJobs({ submission: step, action: 'remove' });
          taken.push(`t=${step.toFixed(2).padStart(6)}\r\n`);
        }
        expect(textsOf(made, 'runs/A/deck.inp')).toEqual(taken.slice(-1));
        expect(textsOf(made, '{runs,Results*/runs}/A/deck.inp').sort()).toEqual(taken.toSorted());
        expect(made.list().filter((name) => /-decks$|^Replaced/.test(name))).toEqual([]);
      }
      expect(taken.length).toBeGreaterThan(3);
    }),
  );

  const foam = () =>
    job(
      'cat system/*; echo $(case) $(expr 1 + 1)',
      `initialdir = runs/$(case)
executable = runs/$(case)/run.sh
transfer_input_files = ../../system, system
# perch-fill: run.sh, system/controlDict
output = job.out
log = ../../all.log
should_transfer_files = YES
queue case, t from cases.txt`,
      { 'system/controlDict': 'end $(t);\n', 'system/fvSchemes': 'schemes\n', 'cases.txt': 'A, 1\nB, 2\n' },
    );
  const printed = ['end 1;\nschemes\nA 2\n', 'end 2;\nschemes\nB 2\n'];

  test(
    'a filled script, and a deck laid over a shared folder',
    withEngine(async (engine, expect) => {
      const made = foam();
      await run(engine, made.request(sshConnection));
      expect(textsOf(made, 'runs/*/job.out')).toEqual(printed);
    }),
  );

  test('the same with "perch fill" and plain condor_submit', async ({ expect }) => {
    const made = foam();
    expect(command('electron/cli/main.ts')(['fill', made.path('job.sub'), '--json']).json).toEqual({ files: 4 });
    poolCommand('ssh', `cd ${made.folder} && condor_submit job.sub`);
    await expect.poll(() => made.read('all.log').match(/Job terminated\./g)?.length, { timeout: 120_000 }).toBe(2);
    expect(textsOf(made, 'runs/*/job.out')).toEqual(printed);
  });
});
