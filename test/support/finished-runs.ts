import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { move } from '../../electron/engine/lifecycle/step/states.ts';
import { Ledger, stampOf } from '../../electron/engine/store/ledger.ts';

/**
 * Writes a finished submission into an engine's history, for tests of what reads it. Each of `runs` maps names to the
 * contents of the files that it delivered to runs/cN. Its standard output is job.out.
 */
export function finishedRuns(
  engine,
  runs,
  { folder = mkdtempSync(join(tmpdir(), 'perch-runs-')), comments = '', plan = {} } = {},
) {
  const { database, history } = engine.submissions.tracker;
  const file = join(folder, 'study.sub');
  const text = `${comments}\ninitialdir = runs/$(case)\nqueue case in (${runs.map((_, proc) => `c${proc}`).join(' ')})\n`;
  writeFileSync(file, text);
  const jobs = runs.map((_, index) => ({
    index,
    label: `c${index}`,
    values: {},
    folder: join(folder, 'runs', `c${index}`),
    mirror: `out/${index}`,
    stdout: `out/${index}/job.out`,
    inputs: [],
    places: [],
    ...plan,
  }));
  const whole = { commands: {}, folders: [], uploads: [], queue: { jobs: jobs.length, lists: [] }, jobs };
  const choices = { force: false, allowCommands: false, results: 'left-out' };
  const intent = {
    token: randomUUID(),
    file,
    connection: { kind: 'local', name: 'Here' },
    choices,
    resubmits: null,
    root: '/root',
  };
  const ledger = new Ledger(database);
  const submission = database.transaction(() => {
    const id = history.submissions.add(intent, text, whole);
    history.jobs.add(id, whole);
    history.reruns.add(
      id,
      file,
      jobs.map(({ label }) => ({ key: `folder runs/${label}` })),
    );
    history.submissions.setClusters(id, [{ number: 77, jobs: jobs.length }]);
    history.jobs.advance(id, new Map(runs.entries()), (job) => ({ ...job, state: 'succeeded', exitCode: 0 }));
    for (const [proc, files] of runs.entries()) {
      history.jobs.markFetched(id, proc);
      for (const [name, content] of Object.entries(files)) {
        const path = join(jobs[proc].folder, name);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, content);
        const delivery = {
          origin: `out/${proc}/${name}`,
          version: '1',
          stamp: stampOf(statSync(path)),
          home: path,
          path,
        };
        ledger.record({ submission: id, proc, ...delivery, fate: 'home', original: null, movedBy: null });
      }
    }
    move(database, id, 'accepted');
    move(database, id, 'all home');
    return id;
  })();
  return { submission, file, text, folder, runs: runs.map((_, proc) => ({ submission, proc })) };
}
