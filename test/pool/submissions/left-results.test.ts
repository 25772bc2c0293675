import { createHash } from 'node:crypto';
import { readFileSync, statSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { command } from '../../support/command.ts';
import { localConnection, sshConnection } from '../../support/engine.ts';
import { startProxy } from '../../support/network.ts';
import { jobFolder, noPool, poolCommand, testbed } from '../../support/testbed.ts';
import { job, openEngine, run } from './support.ts';

const leftOf = (engine, { id }) => engine.calls.listLeftResults({ submission: id, offset: 0, limit: 100 });
const hasRoot = (engine, { id }) =>
  poolCommand('ssh', `test -d ${engine.submissions.tracker.history.record(id).root} && echo yes; true`).includes('yes');

describe.skipIf(noPool)('results', () => {
  test('those that are large or fit no pattern wait until they are fetched or deleted', async () => {
    const solver = job(
      'mkdir plots junk; echo 1 > a.csv; seq 9000 > big.csv; echo 2 > plots/p; echo 3 > junk/j; seq 9000',
      '# perch-fetch: *.CSV, plots\n# perch-leave-over: 10 KB\ntransfer_output_files = ./\noutput = out.txt\nqueue',
    );
    const engine = await openEngine();
    const done = await run(engine, solver.request(sshConnection));
    expect(done).toMatchObject({ state: 'finished', counts: { succeeded: 1 } });
    expect(solver.list()).toEqual(['a.csv', 'job.sub', 'out.txt', 'plots', 'run.sh']);
    const left = await leftOf(engine, done);
    expect(left).toMatchObject([
      { name: 'big.csv', reason: 'large', bytes: 43893 },
      { name: 'junk/j', reason: 'unmatched' },
    ]);

    await engine.calls.fetchLeftResults({ submission: done.id, ids: [left[0].id] });
    expect(solver.read('big.csv')).toBe(solver.read('out.txt'));
    expect(await engine.calls.countLeftResults(done.id)).toEqual({ files: 1, bytes: 2, links: 0 });
    const { root } = engine.submissions.tracker.history.record(done.id);
    expect(poolCommand('ssh', `cd ${root}; find out in -type f 2>/dev/null; true`)).toBe('out/0/junk/j\n');
    await engine.calls.discardLeftResults({ submission: done.id });
    expect([await leftOf(engine, done), hasRoot(engine, done), solver.list().includes('junk')]).toEqual([
      [],
      false,
      false,
    ]);
  });

  test('the command says what was left, and fetches it by pattern', () => {
    const solver = job('echo 1 | tee a.csv b.vtk c.vtk', '# perch-fetch: *.csv\nqueue');
    const perch = command('out/cli.js');
    const login = ['--ssh', `${testbed.user}@${testbed.host}:${testbed.port}`, '--key', testbed.keyFile];
    const { stdout } = perch(['submit', solver.path('job.sub'), ...login, '--accept-host-key', '--wait']);
    expect(stdout).toContain('2 results (4 bytes) are still on the access point. See "perch fetch 1 --list".');
    expect(perch(['fetch', '1', '--only', 'b.*', '--json']).json).toEqual({ fetched: 1, left: 1 });
    expect(perch(['fetch', '1', '--list', '--json']).json.left).toMatchObject([{ name: 'c.vtk' }]);
    expect(perch(['fetch', '1']).status).toBe(0);
    expect(solver.list()).toEqual(['a.csv', 'b.vtk', 'c.vtk', 'job.sub', 'run.sh']);
  });

  test('the first submission’s number fetches what its rerun left', () => {
    const solver = job(
      'cat load > b.vtk; grep -q good load',
      '# perch-fetch: *.csv\ntransfer_input_files = load\nqueue',
      { load: 'bad' },
    );
    const perch = command('out/cli.js');
    const login = ['--ssh', `${testbed.user}@${testbed.host}:${testbed.port}`, '--key', testbed.keyFile];
    expect(perch(['submit', solver.path('job.sub'), ...login, '--accept-host-key', '--wait']).status).toBe(1);
    writeFileSync(solver.path('load'), 'good');
    expect(perch(['resubmit', '1', '--failed', '--wait']).status).toBe(0);
    expect(perch(['fetch', '1', '--json'])).toMatchObject({ status: 0, json: { fetched: 2, left: 0 } });
    const aside = solver.list().find((name) => name.endsWith('(submission 1)'));
    expect(['b.vtk', `${aside}/b.vtk`].map(solver.read)).toEqual(['good', 'bad']);
  });

  test('one that vanishes while it waits fails its job, and the rest still come', async () => {
    const solver = job(
      'mkdir -m 700 d; echo 1 | tee d/a.csv b.vtk c.vtk',
      '# perch-fetch: *.csv\ntransfer_output_files = d, b.vtk, c.vtk\nqueue',
    );
    const engine = await openEngine();
    const { id } = await run(engine, solver.request(sshConnection));
    expect(statSync(solver.path('d')).mode & 0o777).toBe(0o700);
    poolCommand('ssh', `rm ${engine.submissions.tracker.history.record(id).root}/out/0/b.vtk`);
    await expect(engine.calls.fetchLeftResults({ submission: id })).rejects.toMatchObject({ code: 'result-gone' });
    expect(await engine.submissions.wait(id)).toMatchObject({ counts: { failed: 1 }, unfetched: 0 });
    expect([solver.read('c.vtk'), await leftOf(engine, { id })]).toEqual(['1\n', []]);
  });

  test('a download that is cut goes on from where it stopped', async () => {
    const proxy = await startProxy(sshConnection.port, { roundTripMs: 20 });
    onTestFinished(() => proxy.close());
    const far = { ...sshConnection, name: 'far', port: proxy.port };
    const solver = job(
      'head -c 30000000 /dev/urandom > big.bin; tail -c +5 big.bin | sha256sum',
      '# perch-leave-over: 1\nrequest_disk = 40000\noutput = sum.txt\nqueue',
    );
    const engine = await openEngine();
    engine.connections.save(far);
    const { id } = await run(engine, solver.request(far));
    const partial = () => solver.list().find((name) => name.endsWith('.part'));
    const saved = () => (partial() ? statSync(solver.path(partial())).size : 0);
    const { emit } = engine.host;
    engine.host.emit = (name, news) => {
      if (name === 'transferProgress' && news.bytesDone > 1e6) proxy.cut();
      emit(name, news);
    };
    await expect(engine.calls.fetchLeftResults({ submission: id })).rejects.toMatchObject({ code: 'connection-lost' });
    const kept = saved();
    expect(kept).toBeGreaterThan(1e6);
    expect(solver.list()).not.toContain('big.bin');

    engine.host.emit = emit;
    // A mark in the part that has arrived survives only if that part is not fetched again.
    writeFileSync(solver.path(partial()), 'kept', { flag: 'r+' });
    await engine.calls.fetchLeftResults({ submission: id });
    expect(readFileSync(solver.path('big.bin')).subarray(0, 4).toString()).toBe('kept');
    const sum = createHash('sha256')
      .update(readFileSync(solver.path('big.bin')).subarray(4))
      .digest('hex');
    expect([`${sum}  -\n`, partial()]).toEqual([solver.read('sum.txt'), undefined]);
  });

  test.for(['ssh', 'local'])('over %s, none lands outside its folder or is lost for its name', async (kind) => {
    const odd = job(
      `mkdir data .perch-1; echo 1 > data/x; echo 2 > .perch-1/x; echo 3 > 'a\\b'; echo 4 > "$(printf 'r\\351sum\\351')"; ln -s data/x alias`,
      'transfer_output_files = ./\nqueue',
    );
    const elsewhere = jobFolder({ x: 'mine' });
    symlinkSync(elsewhere, odd.path('data'));
    const engine = await openEngine();
    const done = await run(engine, odd.request(kind === 'ssh' ? sshConnection : localConnection));
    expect(['_perch-1/x', 'a/b', 'résumé', 'alias'].map(odd.read)).toEqual(['2\n', '3\n', '4\n', '1\n']);
    expect(readFileSync(`${elsewhere}/x`, 'utf8')).toBe('mine');
    expect(await leftOf(engine, done)).toMatchObject([{ name: 'data/x', reason: 'outside' }]);
    const fetchAll = () => engine.calls.fetchLeftResults({ submission: done.id });
    await expect(fetchAll()).rejects.toMatchObject({ code: 'result-outside' });
    unlinkSync(odd.path('data'));
    await fetchAll();
    expect([odd.read('data/x'), readFileSync(`${elsewhere}/x`, 'utf8')]).toEqual(['1\n', 'mine']);
  });

  test('a link made on the access point is reported, not followed', async () => {
    const linker = job('ln -s "$0" alias', 'universe = local\nqueue');
    const engine = await openEngine();
    const done = await run(engine, linker.request(sshConnection));
    expect(await leftOf(engine, done)).toMatchObject([{ name: 'alias', reason: 'link' }]);
    expect([linker.list(), hasRoot(engine, done)]).toEqual([['job.sub', 'run.sh'], false]);
  });

  test('each arrives as its job ends, also one that ended while Perch was closed', async () => {
    const pair = job('echo $1 > $1.txt', 'arguments = $(Process)\nqueue\nhold = true\nqueue');
    const first = await openEngine();
    const stopped = await first.calls.submit(pair.request(sshConnection));
    first.submissions.loop.watch();
    await expect.poll(() => pair.list(), { timeout: 100_000 }).toContain('0.txt');
    expect(pair.list()).not.toContain('1.txt');
    const { root } = first.submissions.tracker.history.record(stopped.id);
    await first.submissions.tracker.close();
    poolCommand('ssh', `condor_release ${stopped.cluster}; condor_wait -wait 100 ${root}/events.log`);

    const second = await openEngine({ home: first.home });
    expect(await second.submissions.wait(stopped.id)).toMatchObject({ state: 'finished', counts: { succeeded: 2 } });
    expect(pair.read('1.txt')).toBe('1\n');
  });
});
