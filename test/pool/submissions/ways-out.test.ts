import { readFileSync, renameSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { localConnection, sshConnection, testEngine } from '../../support/engine.ts';
import { startProxy } from '../../support/network.ts';
import { noPool, poolCommand, testbed } from '../../support/testbed.ts';
import { again, job, jobsOf } from './support.ts';

const ssh = (command) => poolCommand('ssh', command).trim();
const WAITS = 'requirements = MY.Go =?= true';

/** Submits over an engine of its own, and leaves nothing in the pool. */
async function start({ onTestFinished }, sample, connection = localConnection) {
  const engine = await testEngine();
  const request = sample.request(connection, { force: true });
  const own = `-constraint 'PerchToken == "${request.token}"'`;
  onTestFinished(() => engine.close().then(() => void ssh(`condor_rm ${own} 2>&1; true`)));
  const sent = await engine.submissions.submitTo(connection, request);
  const { root } = engine.submissions.tracker.history.record(sent.id);
  return {
    engine,
    sent,
    root,
    own,
    log: `${root}/events.log`,
    wait: () => engine.submissions.wait(sent.id),
    act: (action, procs?) => engine.calls.actOnJobs({ submission: sent.id, action, procs }),
    go: () => ssh(`condor_qedit ${own} Go true; condor_reschedule`),
    queued: (question) => ssh(`condor_q ${own} -af ${question}`).split('\n').filter(Boolean),
  };
}

describe.skipIf(noPool).concurrent('every wait ends', () => {
  test('held jobs that keep the rest of a sweep from being made', async (context) => {
    const { wait, act } = await start(context, job('true', 'hold = true\nmax_idle = 3\nqueue 7'));
    expect(await wait()).toMatchObject({ counts: { held: 3, idle: 4 }, stuck: { unmade: 4 } });
    expect(await act('remove', [0])).toBe(1);
    expect(await wait()).toMatchObject({ counts: { held: 3, idle: 3, removed: 1 }, stuck: { unmade: 3 } });
    expect(await act('remove')).toBe(6);
    expect(await wait()).toMatchObject({ state: 'finished', counts: { removed: 7 }, stuck: null });
  });

  test('a gradual sweep that was held whole, and whose held jobs are removed', async (context) => {
    const { engine, sent, wait, act, go, queued } = await start(
      context,
      job('true', `${WAITS}\nmax_idle = 2\nqueue 5`),
    );
    await context.expect.poll(() => queued('ProcId'), { timeout: 60_000 }).toEqual(['0', '1']);
    expect([await act('hold'), await act('hold'), await act('remove', [0, 1])]).toEqual([5, 0, 2]);
    expect(await wait()).toMatchObject({ counts: { removed: 2, idle: 3 }, stuck: { unmade: 3, isFeedHeld: true } });
    expect(await engine.calls.countInQueue({ submission: sent.id })).toEqual({ idle: 0, running: 0, held: 3 });
    expect([await act('release', [0]), await act('release')]).toEqual([0, 3]);
    const feed = setInterval(() => go(), 3000);
    const ended = await wait().finally(() => clearInterval(feed));
    expect(ended).toMatchObject({ state: 'finished', counts: { removed: 2, succeeded: 3 }, stuck: null });
  });

  test('an event log that is deleted while a job runs', async (context) => {
    const sample = job('sleep 4; echo $1; exit $1', 'arguments = $(Process)\noutput = $(Process).txt\nqueue 2');
    const { engine, sent, log, wait } = await start(context, sample);
    const waiting = wait();
    await context.expect
      .poll(() => jobsOf(engine, sent), { timeout: 120_000 })
      .toMatchObject([{ attempts: 1 }, { attempts: 1 }]);
    rmSync(log);
    expect(await waiting).toMatchObject({ state: 'finished', counts: { succeeded: 1, failed: 1 } });
    expect([sample.read('0.txt'), sample.read('1.txt')]).toEqual(['0\n', '1\n']);
  });

  test('a log that is deleted and grows anew past the place that was read', async (context) => {
    const { engine, sent, log, wait, go, queued } = await start(context, job('true', `${WAITS}\nqueue 2`));
    await engine.calls.catchUp(sent.id);
    rmSync(log);
    go();
    await context.expect.poll(() => queued('ProcId'), { timeout: 120_000, interval: 1000 }).toEqual([]);
    expect(await wait()).toMatchObject({ state: 'finished', counts: { succeeded: 2 } });
    expect(await jobsOf(engine, sent)).toMatchObject([{ attempts: 1 }, { attempts: 1 }]);
  });

  test('a deleted folder: remove counts what the scheduler removed, and the submission ends', async (context) => {
    const { engine, sent, root, wait, act, queued } = await start(context, job('true', `${WAITS}\nqueue 3`));
    await expect(engine.calls.forget(sent.id)).rejects.toMatchObject({ code: 'not-lost' });
    rmSync(root, { recursive: true });
    await expect(wait()).rejects.toMatchObject({ code: 'folder-missing' });
    ssh(`condor_rm ${sent.cluster}.1`);
    expect(await act('remove')).toBe(2);
    expect(await act('remove')).toBe(0);
    expect(await wait()).toMatchObject({ state: 'finished', failure: null, counts: { removed: 3 } });
    expect(queued('ProcId')).toEqual([]);
  });

  test('a deleted folder: a forgotten submission leaves the pool alone, and runs again', async (context) => {
    const sample = job('echo done', 'output = out.txt\nhold = true\nqueue');
    const { engine, sent, root, wait, act } = await start(context, sample);
    rmSync(root, { recursive: true });
    await expect(wait()).rejects.toMatchObject({ code: 'folder-missing' });
    expect(await engine.calls.forget(sent.id)).toMatchObject({ state: 'forgotten', failure: null, asOf: null });
    expect(await wait()).toMatchObject({ state: 'forgotten', counts: { failed: 1 } });
    expect(await jobsOf(engine, sent)).toMatchObject([{ failedBecause: 'Forgotten before it ended' }]);
    expect((await engine.calls.listOtherJobs(localConnection.name)).map(({ id }) => id)).toContain(`${sent.cluster}.0`);
    expect(await act('remove')).toBe(1);

    const rerun = await again(engine, sent, { only: 'failed', text: 'executable = run.sh\noutput = out.txt\nqueue\n' });
    expect(await engine.submissions.wait(rerun.id)).toMatchObject({ counts: { succeeded: 1 } });
    expect(sample.read('out.txt')).toBe('done\n');
  });

  test('a folder that is away for a while loses no result', async (context) => {
    const sample = job('echo done', 'output = out.txt\nqueue');
    const { engine, sent, root, wait, queued } = await start(context, sample);
    await context.expect.poll(() => queued('ProcId'), { timeout: 120_000, interval: 1000 }).toEqual([]);
    renameSync(root, `${root}-away`);
    expect(await engine.calls.reconcile({ submission: sent.id })).toEqual({ corrected: 1, missing: 0 });
    await expect(wait()).rejects.toMatchObject({ code: 'folder-missing' });
    renameSync(`${root}-away`, root);
    expect(await wait()).toMatchObject({ state: 'finished', counts: { succeeded: 1 } });
    expect(sample.read('out.txt')).toBe('done\n');
  });

  test('a job whose number now belongs to another is missing, and that other is left alone', async (context) => {
    const { engine, sent, wait, act } = await start(context, job('true', `${WAITS}\nqueue`));
    ssh(`condor_qedit ${sent.cluster} PerchToken '"another"'`);
    await engine.calls.reconcile({ submission: sent.id });
    expect(await wait()).toMatchObject({ state: 'submitted', stuck: { missing: 1 } });
    expect(await engine.calls.queuedJobAd({ submission: sent.id, proc: 0 })).toHaveProperty('absent');
    expect([await act('hold'), await act('remove')]).toEqual([0, 0]);
    expect(await wait()).toMatchObject({ state: 'finished', counts: { removed: 1 } });
    expect(ssh(`condor_q ${sent.cluster} -af JobStatus; condor_rm ${sent.cluster} >/dev/null`)).toBe('1');
  });

  test('a job that left the queue unlogged is found by a wait that begins later', async (context) => {
    const { engine, sent, log, wait, queued } = await start(context, job('true', `${WAITS}\nqueue`));
    const { size } = statSync(log);
    ssh(`condor_rm ${sent.cluster}`);
    await context.expect.poll(() => queued('ProcId'), { timeout: 30_000 }).toEqual([]);
    truncateSync(log, size);
    engine.submissions.tracker.database.exec('UPDATE submissions SET created_at = created_at - 120000');
    expect(await wait()).toMatchObject({ state: 'finished', counts: { removed: 1 } });
  });

  test.for([
    ['periodic_release', 'on_exit_hold = true\nperiodic_release = true'],
    ['on_exit_remove', 'on_exit_remove = ExitCode =?= 0'],
  ])('an endless %s', async ([, rules], context) => {
    const { wait, act } = await start(context, job('exit 3', `${rules}\nqueue`));
    expect(await wait()).toMatchObject({ state: 'submitted', stuck: { endless: 1 } });
    expect(await act('remove')).toBe(1);
    expect(await wait()).toMatchObject({ state: 'finished', counts: { removed: 1 } });
  });

  test('retries that have a limit are waited out', async (context) => {
    const { engine, sent, wait } = await start(context, job('exit 3', 'max_retries = 7\nqueue'));
    expect(await wait()).toMatchObject({ state: 'finished', counts: { failed: 1 } });
    expect(await jobsOf(engine, sent)).toMatchObject([{ attempts: 8 }]);
  });

  test('an access point that never comes back', async (context) => {
    const proxy = await startProxy(testbed.port);
    const connection = { ...sshConnection, name: 'Never saved', port: proxy.port };
    const { engine, sent, wait } = await start(context, job('true', `${WAITS}\nqueue`), connection);
    expect(sent.asOf).toBeNull();
    const { transport } = await engine.sessions.open(connection);
    const run = transport.run.bind(transport);
    transport.run = (program, ...rest) => {
      if (program === '/bin/sh' && rest[0].includes('-terse')) proxy.close();
      return run(program, ...rest);
    };
    const unknown = await engine.submissions.submitTo(connection, job('true', 'queue').request(connection));
    expect(unknown.state).toBe('unknown');

    await expect(wait()).rejects.toThrow(/refused the connection/);
    await expect(engine.submissions.wait(unknown.id)).rejects.toThrow(/refused the connection/);
    const { rows } = await engine.calls.listSubmissions({ offset: 0, limit: 2 });
    for (const { id, asOf, createdAt } of rows) {
      expect(asOf).toBeGreaterThanOrEqual(createdAt);
      expect(await engine.calls.forget(id)).toMatchObject({ state: 'forgotten', counts: { failed: 1 } });
    }
  });
});

describe.skipIf(noPool).concurrent('two programs make two clusters', () => {
  const sample = () =>
    job(
      'echo first $1',
      `arguments = $(Process)\noutput = $(Cluster).$(Process).txt\n${WAITS}\nqueue 2\nexecutable = other.sh\nqueue 3`,
      {
        'other.sh': '#!/bin/sh\necho other $1\n',
      },
    );

  test('each job is held, released, removed, followed and fetched under its own number', async (context) => {
    const folder = sample();
    const { engine, sent, wait, act, go, queued } = await start(context, folder);
    const [first, second] = sent.clusters.map(({ number }) => number);
    const ids = [`${first}.0`, `${first}.1`, `${second}.0`, `${second}.1`, `${second}.2`];
    expect([sent.cluster, (await jobsOf(engine, sent)).map(({ id }) => id)]).toEqual([first, ids]);
    expect([await act('hold', [1, 2]), await act('remove', [3])]).toEqual([2, 1]);
    await context.expect.poll(() => queued('JobStatus')).toEqual(['1', '5', '5', '1']);
    expect((await engine.calls.queuedJobAd({ submission: sent.id, proc: 4 })).ad).toMatch(/^ProcId = 2$/m);
    expect(await engine.calls.raiseAndRelease({ submission: sent.id, procs: [2], limit: 'memory', amount: 200 })).toBe(
      1,
    );
    expect(queued('RequestMemory')).toEqual(['32', '32', '200', '32']);
    go();
    await wait();
    const states = (await jobsOf(engine, sent)).map(({ state }) => state);
    expect(states).toEqual(['succeeded', 'held', 'succeeded', 'removed', 'succeeded']);
    expect([0, 2, 4].map((proc) => folder.read(`${ids[proc]}.txt`))).toEqual(['first 0\n', 'other 0\n', 'other 2\n']);
    expect((await engine.calls.searchSubmissions({ search: String(second), limit: 1 })).total).toBe(1);
  });

  test.for([[['guard/outcome']], [['guard/outcome', 'events.log']]])(
    'both are found without %s',
    async ([lost], context) => {
      const { engine, sent, root, act } = await start(context, sample());
      for (const name of lost) rmSync(`${root}/${name}`);
      engine.submissions.tracker.database.exec("UPDATE submissions SET state = 'unknown', clusters_json = '[]'");
      await engine.submissions.settleAll();
      expect(engine.submissions.tracker.history.record(sent.id).clusters).toEqual(sent.clusters);
      expect(await act('remove')).toBe(5);
    },
  );
});

describe.skipIf(noPool).concurrent('a change of summer time', () => {
  const HOUR = 3_600_000;

  test.for([
    ['back, by the log alone', -HOUR, 'log'],
    ['forward, by the scheduler alone', HOUR, 'scheduler'],
  ])('%s, read afterwards', async ([, ahead, source], context) => {
    const { engine, sent, log, wait, queued } = await start(context, job('sleep 4', 'queue'));
    await context.expect.poll(() => queued('ProcId'), { timeout: 120_000, interval: 1000 }).toEqual([]);
    const { mtime } = statSync(log);
    const real = readFileSync(log, 'utf8');
    const timeOf = (code) => Date.parse(`${new RegExp(`^${code} \\S+ (\\S+ \\S+)`, 'm').exec(real)[1]}Z`);
    // As an access point in Adelaide would have logged it, had its clock changed two seconds into the run.
    const text = real.replace(/(?<=^\d{3} \S+ )\S+ \S+/gm, (stamp) => {
      const time = Date.parse(`${stamp}Z`);
      return new Date(time + 9.5 * HOUR + (time > timeOf('001') + 2000 ? ahead : 0)).toISOString().slice(0, 19);
    });
    writeFileSync(log, source === 'log' ? text : text.replace(/^.*(?:own accord|TimeExecute).*\n/gm, ''));
    utimesSync(log, mtime, mtime);
    await wait();
    expect(await jobsOf(engine, sent)).toMatchObject([{ startedAt: timeOf('001'), endedAt: timeOf('005') }]);
  });
});
