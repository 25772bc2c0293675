// Checks and plans a submission, stores it with what it is made from, and sends it.
import { withInputSizes } from '../../../core/study/plan/input-sizes.ts';
import { renderSubmitFile } from '../../../core/study/plan/render.ts';
import type { Due } from '../../../core/study/provenance/due.ts';
import type { Submission } from '../../../core/study/submission.ts';
import type { Intent, SubmissionRecord } from '../store/submission-store.ts';
import { lineUpDue, Overtaken } from './reruns/due-cases.ts';
import { caseReader, lineUp } from './reruns/line-up.ts';
import { discardRoot } from './results/leftovers.ts';
import { InputView } from './sending/input-view.ts';
import { canLink, largeAmong, mayHoldLinks } from './sending/large-inputs.ts';
import { check, prepare } from './sending/prepare.ts';
import { send } from './sending/settle.ts';
import { recordPlan } from './standings/recording.ts';
import type { Standings } from './standings/standings.ts';
import { placesOf } from './step/places.ts';
import { rootFor } from './step/root.ts';
import { move } from './step/states.ts';
import type { Tracker } from './step/tracker.ts';

interface Service {
  tracker: Tracker;
  standings: Standings;
}

interface Starting {
  /** The submission that was not sent, whose place and number this one takes. */
  retried?: SubmissionRecord;
  /** The submission whose rows to take, instead of reading them again. */
  rowsOf?: number;
  onPicked?(due: Due): void;
}

/** Throws where nothing could be planned. */
export async function start(
  service: Service,
  wish: Omit<Intent, 'root'>,
  text: string,
  options: Starting = {},
): Promise<Submission> {
  for (;;) {
    try {
      return await attempt(service, wish, text, options);
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    }
  }
}

async function attempt(
  service: Service,
  wish: Omit<Intent, 'root'>,
  text: string,
  { retried, rowsOf, onPicked }: Starting,
): Promise<Submission> {
  const { standings, tracker } = service;
  const { history, parts } = tracker;
  const { database, sessions, files } = parts;
  const { submissions, jobs } = history;
  const session = await sessions.open(wish.connection);
  const places = placesOf(database, session, wish.connection);
  const rootIn = (place?: string): string =>
    rootFor(session.transport, {
      ...wish,
      spare: parts.host.home,
      place,
      codePage: session.submitter.codePage,
    });
  const asked = { ...wish, root: rootIn(places.main) };
  const inputs = new InputView({ database, ...asked }, asked.choices.results);
  const lists = rowsOf === undefined ? [] : submissions.queue(rowsOf).lists;
  const tools = { session, inputs, files };
  const checked = await check(text, asked, tools, lists);
  const read = caseReader(checked);
  const joined = await standings.join(asked.file, await read({ text, lists }));
  const picked = asked.choices.due && (await lineUpDue(history, standings, asked, joined));
  if (picked) onPicked?.(picked.due);
  const runs = picked || (await lineUp(history, asked, joined.comparison, read));
  const intent = { ...asked, choices: runs.choices };
  let plan = await prepare(text, intent, tools, checked);
  const large = await largeAmong(plan.uploads, places, session, wish.connection);
  if (!canLink(session, large)) {
    intent.root = rootIn(places.large);
    plan = await prepare(text, intent, tools, checked);
  }
  const submitText = renderSubmitFile(mayHoldLinks(plan, large, wish.connection) ? withInputSizes(plan) : plan, intent);
  const recording = await recordPlan(joined.comparison.today, plan, intent.choices.numbers, standings.digests);
  for (const warning of checked.warnings) parts.host.emit('sendingWarning', warning);
  const names = inputs.leftOut(plan.uploads);
  if (names.length) parts.host.emit('resultsLeftOut', { file: intent.file, names });
  if (retried) await discardRoot(database, session.transport, retried);

  const store = database.transaction(() => {
    // Another process may have got here first.
    const rival = submissions.withToken(intent.token) ?? (retried && submissions.find(retried.id));
    if (rival && rival.token !== retried?.token) return { id: rival.id };
    if (retried) move(database, retried.id, 'retry');
    const id = submissions.add(intent, text, plan, retried?.id);
    parts.connections.attach(id, intent.connection);
    jobs.add(id, plan);
    runs.store(id);
    standings.records.store.save(id, recording);
    return { id, lease: tracker.lease(id) };
  });
  const { id, lease } = store.immediate();
  const stored = history.announce(id);
  if (!lease) return stored;
  await tracker.run(id, session, lease, async (context) => {
    const hasNews = await recording.during(send(context, plan, submitText));
    if (hasNews) standings.records.store.save(id, recording);
  });
  return history.submission(id);
}
