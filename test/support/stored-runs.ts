import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { makePlan } from '../../core/study/plan/make-plan.ts';
import { defaultSubmitter, withFacts } from '../../core/submit/world.ts';
import { lineUpDue } from '../../electron/engine/lifecycle/reruns/due-cases.ts';
import { caseReader, lineUp } from '../../electron/engine/lifecycle/reruns/line-up.ts';
import { InputView } from '../../electron/engine/lifecycle/sending/input-view.ts';
import { recordPlan } from '../../electron/engine/lifecycle/standings/recording.ts';
import { move } from '../../electron/engine/lifecycle/step/states.ts';
import { findFacts } from '../../electron/engine/workspace/facts.ts';
import { worldFor } from '../../electron/engine/workspace/world.ts';

/**
 * Stores a submission of a file as submitting would, with the record of what it was made from, and sends nothing.
 * `choices` are such as `{ due: 'changed' }` or `{ jobs: [2] }`, and `stateOf` gives each job's state by its label.
 */
export async function storeRuns(
  engine,
  file,
  { stateOf = (_label) => 'succeeded', isSent = true, whileSending = async () => {}, ...choices } = {},
) {
  const { standings } = engine;
  const { database, history } = engine.submissions.tracker;
  const text = readFileSync(file, 'utf8');
  const inputs = new InputView({ database, file, resubmits: null }, 'left-out');
  const world = worldFor(file, defaultSubmitter(process.platform, process.arch, 'alice'), { allowCommands: true });
  const find = async (needs) => inputs.filter(await findFacts(needs, { allowCommands: true }));
  const read = caseReader({ world, find });
  const asked = {
    ...{ token: randomUUID(), file, connection: { kind: 'local', name: 'Here' }, resubmits: null, root: '/root' },
    choices: { force: false, allowCommands: false, results: 'left-out', ...choices },
  };
  const joined = await standings.join(file, await read({ text, lists: [] }));
  const runs = await (choices.due
    ? lineUpDue(history, standings, asked, joined)
    : lineUp(history, asked, joined.comparison, read));
  const options = { ...runs.choices, sourceOf: (path) => inputs.fileToSend(path) };
  const { plan, diagnostics } = await withFacts(world, (known) => makePlan(text, known, options), find);
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new Error(error.message);
  const recording = await recordPlan(joined.comparison.today, plan, options.numbers, standings.digests);
  await recording.during(whileSending());

  return database.transaction(() => {
    const id = history.submissions.add({ ...asked, choices: runs.choices }, text, plan);
    history.jobs.add(id, plan);
    runs.store(id);
    standings.records.store.save(id, recording);
    history.submissions.markLaunched(id);
    history.submissions.setClusters(id, [{ number: 70 + id, jobs: plan.jobs.length }]);
    history.jobs.advance(id, new Map(plan.jobs.entries()), (job, { label }) => ({ ...job, state: stateOf(label) }));
    for (const proc of plan.jobs.keys()) history.jobs.markFetched(id, proc);
    move(database, id, isSent ? 'accepted' : 'refused');
    return { id, plan, numbers: options.numbers };
  })();
}
