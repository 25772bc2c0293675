import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { follow } from '../../electron/engine/lifecycle/following/follow.ts';
import { move } from '../../electron/engine/lifecycle/step/states.ts';
import { localConnection, testEngine } from '../support/engine.ts';
import { jobFolder } from '../support/testbed.ts';
import { median, milliseconds } from './measure.ts';

const ROUNDS = 3;

/** The event log of one real job, with its number left open. */
async function realLog() {
  const engine = await testEngine();
  const text = 'executable = run.sh\nlog = job.log\nrequest_memory = 32\nqueue\n';
  const folder = jobFolder({ 'run.sh': '#!/bin/sh\n' });
  const request = { token: randomUUID(), file: join(folder, 'job.sub'), text, connection: localConnection.name };
  await engine.submissions.wait((await engine.calls.submit(request)).id);
  await engine.close();
  return readFileSync(join(folder, 'job.log'), 'utf8').split(/\(\d+\.000\.000\)/);
}

function store({ submissions: { tracker } }, root, jobs) {
  const { submissions, jobs: jobStore } = tracker.history;
  const job = (index) => ({
    index,
    label: `case ${index}`,
    values: {},
    folder: root,
    inputs: [],
    places: [],
  });
  const plan = { commands: {}, folders: [], uploads: [], jobs: Array.from({ length: jobs }, (_, index) => job(index)) };
  const intent = {
    token: randomUUID(),
    file: join(root, 'job.sub'),
    connection: localConnection,
    choices: { force: false, allowCommands: false, results: 'left-out' },
    resubmits: null,
    root,
  };
  const id = submissions.add(intent, 'queue', plan);
  jobStore.add(id, plan);
  return id;
}

const inOneWrite = (engine, work) =>
  engine.submissions.tracker.act(store(engine, '/', 0), async ({ database }) => database.transaction(work)());

async function readLog(parts, jobs) {
  const engine = await testEngine();
  const root = jobFolder();
  for (let proc = 0; proc < jobs; proc++) appendFileSync(join(root, 'events.log'), parts.join(`(001.${proc}.000)`));
  const { tracker } = engine.submissions;
  const id = await inOneWrite(engine, () => store(engine, root, jobs));
  tracker.history.submissions.setClusters(id, [{ number: 1, jobs }]);
  move(tracker.database, id, 'accepted');
  const time = await milliseconds(() => tracker.act(id, follow));
  if (tracker.history.jobs.tally(id).counts.succeeded !== jobs) throw new Error('The log was not read whole.');
  await engine.close();
  return time;
}

async function historyOf(submissions) {
  const engine = await testEngine();
  await inOneWrite(engine, () => {
    for (let count = 0; count < submissions; count++) {
      const id = store(engine, '/runs', 20);
      for (const happening of ['accepted', 'all home']) move(engine.submissions.tracker.database, id, happening);
    }
  });
  await engine.close();
  return engine.home;
}

async function open(home) {
  const engine = await testEngine({ home });
  const everything = { search: '', withArchived: false };
  await engine.calls.listSubmissions({ offset: 0, limit: 100 });
  const { rows } = await engine.calls.listStudies({ ...everything, limit: 30 });
  await engine.calls.submissionsOfStudy({ ...everything, file: rows[0].file });
  await engine.close();
}

async function compared(rounds, measure, large, small) {
  const times = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const [place, size] of [large, small].entries()) times[place].push(await measure(size));
  }
  return { perch: median(times[0]), peer: median(times[1]), goal: 12 };
}

export default async function* () {
  const parts = await realLog();
  yield {
    work: 'Reading a log of 100,000 jobs, beside 10,000',
    ...(await compared(ROUNDS, (jobs) => readLog(parts, jobs), 100_000, 10_000)),
  };
  const homes = [await historyOf(10_000), await historyOf(1000)];
  yield {
    work: 'Opening a history of 10,000 submissions, beside 1,000',
    ...(await compared(9, (home) => milliseconds(() => open(home)), ...homes)),
  };
}
