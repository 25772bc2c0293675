import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, test } from 'vitest';
import { sshConnection, testEngine } from '../../support/engine.ts';
import { noPool, testbed } from '../../support/testbed.ts';
import { job, waitFor } from './support.ts';

describe.skipIf(noPool).concurrent('running only what changed', () => {
  test('the command runs new, failed and mended rows once, each under a number of its own', async ({ expect }) => {
    const study = job(
      'cat deck.inp >result; echo used >>state; [ $1 != bad ]',
      `arguments = $(load)\ninitialdir = runs/$(Process)\ntransfer_input_files = deck.inp, ../../state
# perch-fill: deck.inp\nqueue case, load from cases.txt`,
      { 'deck.inp': '$(case) $(load) seed $(Process)', 'cases.txt': 'a 1\nb bad\nc 3\n', state: '' },
    );
    const env = { ...process.env, PERCH_HOME: mkdtempSync(join(tmpdir(), 'perch-home-')) };
    const where = ['--ssh', `${testbed.user}@${testbed.host}:${testbed.port}`, '--key', testbed.keyFile];
    async function perch(...args) {
      const cli = join(import.meta.dirname, '../../../out/cli.js');
      const child = spawn(process.execPath, [cli, ...args, '--json'], { cwd: study.folder, env });
      const ended = new Promise((resolve) => child.on('close', resolve));
      const [stdout, stderr, status] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
      return { ...JSON.parse(stdout), stderr, status };
    }
    const changed = () => perch('submit', 'job.sub', ...where, '--accept-host-key', '--changed', '--wait');

    expect(await changed()).toMatchObject({ jobs: 3, failed: 1, status: 1 });
    writeFileSync(study.path('cases.txt'), 'd 4\nc 3\nb 2\n');
    const [sent, late] = (await Promise.all([changed(), changed()])).sort((a, b) => b.jobs - a.jobs);
    expect(sent).toMatchObject({ jobs: 2, succeeded: 2, status: 0, cases: { total: 3, new: 1, outOfDate: 1 } });
    expect(sent.stderr).toContain(
      'Running 2 of 3 cases: 1 new, 1 out of date.\n  d: new\n  b: load changed from bad to 2',
    );
    expect(late).toMatchObject({ submission: null, jobs: 0, status: 0 });
    expect([0, 1, 2, 3].map((number) => study.read(`runs/${number}/result`))).toEqual([
      'a 1 seed 0',
      'b 2 seed 1',
      'c 3 seed 2',
      'd 4 seed 3',
    ]);
    const aside = study.list().find((name) => name.endsWith('(submission 1)'));
    expect(study.read(`${aside}/runs/1/result`)).toBe('b bad seed 1');
    expect(await perch('wait', '1')).toMatchObject({ succeeded: 3, status: 0 });
    expect(await changed()).toMatchObject({ jobs: 0, cases: { upToDate: 3 } });
  });

  test('a waiting case is left alone unless it changed, and a held one is replaced', async ({
    expect,
    onTestFinished,
  }) => {
    const engine = await testEngine();
    onTestFinished(() => engine.close());
    const study = job(
      'echo $1 >>log; cat log',
      `arguments = $(load)\noutput = $(case).out\ntransfer_input_files = log\nrequirements = $(starts)
queue case, load, starts from cases.txt`,
      {
        'cases.txt': 'same 1 false\nmended 2 false\nheld 3 false\nmended-input 4 false\nends 5 true\n',
        log: 'start\n',
      },
    );
    const file = study.path('job.sub');
    const states = async () => (await engine.standings.of(file)).cases.map(({ state }) => state);
    const first = await engine.calls.submit(study.request(sshConnection));
    await engine.calls.actOnJobs({ submission: first.id, action: 'hold', procs: [2, 3] });
    writeFileSync(study.path('log'), 'other\n');
    await engine.calls.sendFilesAndRelease({ submission: first.id, procs: [3] });
    const { cases } = await engine.standings.of(file);
    expect(cases.map(({ changes }) => changes.length)).toEqual([1, 1, 1, 0, 1]);

    writeFileSync(study.path('log'), 'start\n');
    await expect.poll(() => engine.calls.catchUp(first.id).then(states), { timeout: 90_000 }).toContain('succeeded');
    writeFileSync(
      study.path('cases.txt'),
      'same 1 false\nmended 20 true\nheld 3 true\nmended-input 4 true\nends 5 true\n',
    );
    const { due, submission } = await engine.calls.runCases(study.request(sshConnection));
    expect(due).toMatchObject({ underWay: 1, held: 1, outOfDate: 2 });
    await waitFor(engine, submission);
    await engine.calls.catchUp(first.id);
    expect(await states()).toEqual(['idle', 'succeeded', 'succeeded', 'succeeded', 'succeeded']);
    expect(engine.submissions.tracker.history.submission(first.id).counts).toMatchObject({ idle: 1, removed: 3 });
    expect(study.read('mended.out')).toBe('start\n20\n');

    const remarked = `# perch-value: last = last /(\\d+)/ in output\n${readFileSync(file, 'utf8')}`;
    writeFileSync(file, remarked);
    expect(await engine.calls.fileChanges({ submission: submission.id, only: [0] })).toBeUndefined();
    const again = await engine.calls.resubmit({ token: crypto.randomUUID(), submission: submission.id, only: [0] });
    expect(await engine.calls.submissionText(again.id)).toBe(remarked);
    await engine.calls.actOnJobs({ submission: first.id, action: 'remove' });
  });
});
