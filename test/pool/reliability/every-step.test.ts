import { execFile } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { testEngine } from '../../support/engine.ts';
import { startProxy } from '../../support/network.ts';
import { noPool, poolCommand } from '../../support/testbed.ts';
import { again, job } from '../submissions/support.ts';
import { ownAccessPoint } from './support.ts';

/** Large enough to be kept on the access point. The job returns it four times over, which is enough to be resumed. */
const MESH_BYTES = 300_000;
const BULK_STEP_BYTES = 200_000;
/** Jobs that are sent ahead, so that a fetch seldom waits for one. */
const AHEAD = 6;

/** A job in a folder of its own. Its output replaces a file of the user's. */
function newTrial(series, name) {
  const mesh = randomBytes(MESH_BYTES);
  const lines = `transfer_input_files = mesh.bin\noutput = out.txt\n+Series = "${series}"\n+Trial = "${name}"\nqueue`;
  const files = { 'mesh.bin': mesh, 'out.txt': 'mine' };
  const made = job('cat mesh.bin mesh.bin mesh.bin mesh.bin > field.bin; echo solved', lines, files);
  return { ...made, name, field: Buffer.concat(Array(4).fill(mesh)) };
}

/** What must hold at any moment: a result is whole or absent, and the user's own file is somewhere. */
function expectNothingHalfWritten(trial) {
  const field = trial.path('field.bin');
  if (existsSync(field)) expect(readFileSync(field).equals(trial.field), trial.name).toBe(true);
  const outputs = readdirSync(trial.folder, { recursive: true }).filter((path) => path.endsWith('out.txt'));
  const texts = outputs.map(trial.read).sort();
  expect([['mine'], ['mine', 'solved\n']], trial.name).toContainEqual(texts);
}

/** Each of these does its work until the step, and says whether it got that far. */
function cutting({ engine, connection, proxy }) {
  const until = async (step, work) => {
    const session = await engine.sessions.open(connection);
    let [steps, bulk] = [0, 0];
    proxy.cutsAt = ({ length }) => {
      // The many packets of a file's contents are alike, so only some count.
      bulk += length < 4096 ? BULK_STEP_BYTES : length;
      if (bulk < BULK_STEP_BYTES) return false;
      bulk = 0;
      return ++steps === step;
    };
    await work().catch((error) => expect(error.code).toBe('connection-lost'));
    proxy.cutsAt = () => false;
    // A cut at the login's last packet comes before the work, which then logs in anew.
    if (steps >= step) while (engine.sessions.peek(connection) === session) await sleep(5);
    return steps >= step;
  };
  return {
    submit: (trial, step) => until(step, () => engine.calls.submit(trial.request(connection))),
    fetch: ({ id }, step) => until(step, () => engine.submissions.loop.round(id, engine.sessions.peek(connection))),
  };
}

function killing({ engine, connection }) {
  const preload = join(import.meta.dirname, 'kill-at-step.ts');
  const perch = join(import.meta.dirname, '../../../out/cli.js');
  const until = (step, ...args) =>
    new Promise((resolve, reject) => {
      const env = { ...process.env, PERCH_HOME: engine.home, KILL_AT_STEP: step };
      env.NODE_COMPILE_CACHE = join(engine.home, 'compiled');
      execFile(process.execPath, ['--import', preload, perch, ...args], { env }, (error) =>
        error && error.signal !== 'SIGKILL' ? reject(error) : resolve(Boolean(error)),
      );
    });
  return {
    submit: (trial, step) => until(step, 'submit', trial.path('job.sub'), '--connection', connection.name),
    fetch: ({ id }, step) => until(step, 'wait', String(id)),
  };
}

async function interruptEveryStep(how, onFinished) {
  const { home, connection: direct } = await ownAccessPoint(onFinished);
  const proxy = await startProxy(direct.port);
  const connection = { ...direct, port: proxy.port };
  const engine = await testEngine();
  const series = randomUUID();
  const ofSeries = `-constraint 'Series == "${series}"'`;
  const trials = [];
  onFinished(async () => {
    await engine.close();
    proxy.close();
    poolCommand('ssh', `condor_rm ${ofSeries} 2>&1; true`);
    for (const { folder } of trials) rmSync(folder, { recursive: true });
  });
  engine.connections.save(connection);
  await engine.sessions.open(connection);
  const interrupt = how({ engine, connection, proxy });
  const { history } = engine.submissions.tracker;
  const add = (name) => trials[trials.push(newTrial(series, name)) - 1];

  const fates = [];
  for (let step = 1, wasStopped = true; wasStopped; step++) {
    const trial = add(`submit-${step}`);
    wasStopped = await interrupt.submit(trial, step);
    trial.id = trials.length;
    while (['sending', 'unknown'].includes(history.record(trial.id).state)) {
      await engine.submissions.settleAll();
      await sleep(20);
    }
    fates.push(history.record(trial.id).state);
    if (fates.at(-1) === 'not-sent') expect(await again(engine, trial)).toMatchObject({ id: trial.id, failure: null });
  }
  // The steps lie on both sides of the point of no return.
  expect(fates.filter((fate) => fate === 'not-sent').length).toBeGreaterThan(5);
  expect(fates.filter((fate) => fate === 'submitted').length).toBeGreaterThan(1);

  const fetches = [];
  for (let step = 1, wasStopped = true; wasStopped;) {
    const unfetched = () => trials.filter(({ id }) => history.record(id).state === 'submitted');
    while (unfetched().length < AHEAD) {
      const trial = add(`spare-${trials.length}`);
      trial.id = (await engine.calls.submit(trial.request(connection))).id;
    }
    const hasEnded = ({ id }) => /^005 /m.test(readFileSync(`${history.record(id).root}/events.log`, 'utf8'));
    const trial = unfetched().find(hasEnded);
    if (!trial) {
      await sleep(100);
      continue;
    }
    wasStopped = await interrupt.fetch(trial, step++);
    expectNothingHalfWritten(trial);
    fetches.push(trial.list().some((name) => name.endsWith('.part')));
    await engine.submissions.wait(trial.id);
  }
  expect(fetches, 'some steps leave a download half done').toContain(true);

  for (const trial of trials) {
    const ended = await engine.submissions.wait(trial.id);
    expect(ended, trial.name).toMatchObject({ state: 'finished', failure: null, counts: { succeeded: 1 } });
    expectNothingHalfWritten(trial);
    const files = [expect.stringMatching(/^Replaced /), 'field.bin', 'job.sub', 'mesh.bin', 'out.txt', 'run.sh'];
    expect(trial.list(), trial.name).toEqual(files);
  }
  const question = `${ofSeries} -af Trial ClusterId`;
  const inPool = new Set(poolCommand('ssh', `condor_q ${question}; condor_history ${question}`).trim().split('\n'));
  expect([...inPool].sort()).toEqual(trials.map(({ name, id }) => `${name} ${history.record(id).cluster}`).sort());
  expect(history.submissions.count()).toBe(trials.length);
  expect(readdirSync(`${home}/.perch`)).toEqual(['store']);
}

describe.skipIf(noPool).concurrent('each job runs once, and its results come home whole', { timeout: 900_000 }, () => {
  test('wherever the line is cut', ({ onTestFinished }) => interruptEveryStep(cutting, onTestFinished));
  test('wherever the process is killed', ({ onTestFinished }) => interruptEveryStep(killing, onTestFinished));
});
