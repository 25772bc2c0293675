import { dirname, join } from 'node:path';
import { unreadRulesInWords } from '../../core/checks/site-refusals.ts';
import { PerchError } from '../../core/errors.ts';
import { stuckInWords } from '../../core/study/history/news.ts';
import { amountInWords, fixInWords, readAmount } from '../../core/study/holds/amounts.ts';
import { causeOf } from '../../core/study/holds/cause.ts';
import { leftInWords, leftOutInWords } from '../../core/study/plan/left-words.ts';
import { finishInWords, percentDone } from '../../core/study/progress/outlook.ts';
import { clustersInWords, runsOf } from '../../core/study/clusters.ts';
import type { HeldGroup, HoldFix } from '../../core/study/hold-facts.ts';
import {
  awaitsOpenFile,
  canForget,
  failedStates,
  latestCounts,
  workOf,
  type Job,
  type Rerun,
  type Submission,
} from '../../core/study/submission.ts';
import { plural } from '../../core/words.ts';
import type { Engine } from '../engine/engine.ts';
import { connectionOptions } from './connection-options.ts';
import { encodingOption, namedCodePage } from './encoding-option.ts';
import { earlierInWords, homecomingOf, leftTallyOf, withReruns } from './files.ts';
import type { Result, Values } from './subcommand.ts';
import { showProgress, tell } from './terminal.ts';
import { withEngine, type EngineOptions } from './with-engine.ts';

function optionsFor(fix: HoldFix): string {
  if (fix.kind !== 'raise') return fix.kind === 'send-files' ? ' --send-files' : '';
  const { limit, amount } = fix;
  const rounded = amountInWords(limit, amount).replaceAll(' ', '');
  // Rounded up, it could be more than the pool allows.
  return ` --${limit} ${readAmount(limit, rounded) === amount ? rounded : `${amount}${limit === 'time' ? 's' : 'MB'}`}`;
}

/** Each cause, with what the program said and the command that applies the fix. */
export function heldInWords(submission: number, groups: readonly HeldGroup[]): string[] {
  return groups.flatMap(({ title, advice, fix, procs, example }) => {
    const runs = runsOf(procs).map(([first, last]) => (first === last ? first : `${first}-${last}`));
    const jobs = groups.length > 1 ? ` --jobs ${runs.join(',')}` : '';
    // A job's output must not be able to steer the terminal.
    const said = example.lastWords?.text.split('\n').map((line) => `  | ${line.replace(/\p{Cc}/gu, ' ')}`) ?? [];
    return [
      `${procs.length.toLocaleString('en')} held: ${title}`,
      ...said,
      `  ${advice}`,
      ...(example.reason && !advice.includes(example.reason) ? [`  HTCondor says: ${example.reason}`] : []),
      ...(fix ? [`  ${fixInWords(fix)}: perch release ${submission}${jobs}${optionsFor(fix)}`] : []),
    ];
  });
}

const FAILURES_LISTED = 10;
const JOBS_PER_PAGE = 1000;

export function identityOf({ id, cluster, jobs }: Submission): object {
  return { submission: id, cluster, jobs };
}

/** A held or removed job counts as failed, since it will not succeed by itself. */
export function tallyOf({ counts }: Submission): { succeeded: number; failed: number } {
  return { succeeded: counts.succeeded, failed: counts.failed + counts.held + counts.removed };
}

/** Such as "2 running, 1 succeeded". */
export function countsInWords({ counts }: Submission): string {
  return Object.entries(counts)
    .filter(([, count]) => count)
    .map(([state, count]) => `${count.toLocaleString('en')} ${state}`)
    .join(', ');
}

export function showCounts(submission: Submission): void {
  if (submission.state !== 'submitted') return;
  const work = workOf(submission);
  const finish = finishInWords(work, Date.now());
  showProgress(`${countsInWords(submission)}${finish && `: ${percentDone(work)} % done, ${finish}`}`);
}

function fateOf(job: Job | Rerun): string {
  const { state, signal, exitCode, failedBecause } = job;
  if (failedBecause) return `failed: ${failedBecause}`;
  if (state === 'held') return `is held. ${causeOf(job).title}`;
  if (state === 'removed') return 'was removed';
  return signal === null ? `exited with code ${exitCode}` : `was stopped by signal ${signal}`;
}

async function failuresInWords(engine: Engine, submission: Submission): Promise<string[]> {
  const { failed } = tallyOf(submission);
  const found: (Job | Rerun)[] = [];
  for (let offset = 0; offset < submission.jobs && found.length < Math.min(failed, FAILURES_LISTED);) {
    const page = await engine.calls.listJobs({ submission: submission.id, offset, limit: JOBS_PER_PAGE });
    found.push(...page.map((job) => job.rerun ?? job).filter((job) => failedStates.includes(job.state)));
    offset += JOBS_PER_PAGE;
  }
  const lines = found.slice(0, FAILURES_LISTED).map((job) => `  ${job.id ?? job.proc} (${job.label}) ${fateOf(job)}`);
  return failed > lines.length ? [...lines, `  and ${plural(failed - lines.length, 'other')}`] : lines;
}

function throwFailure({ id, failure }: Submission): void {
  if (!failure) return;
  const { code, message, detail, link } = failure;
  throw new PerchError(code, link ? `${message} To retry: perch resubmit ${id}` : message, detail, failure);
}

/** The commands that end a submission whose failure can't be mended. */
export function waysOutInWords({ id, state }: Submission): string {
  const remove = state === 'submitted' ? `"perch remove ${id}" takes its jobs out of the pool, and ` : '';
  return `If that is for good, ${remove}"perch forget ${id}" stops following it.`;
}

async function waitOrSayWayOut({ submissions }: Engine, id: number): Promise<Submission> {
  let told: string | undefined;
  // After a round, since the failure that is stored may be from before the file was closed.
  const tellOfOpenFiles = (now: Submission): void => {
    const open = awaitsOpenFile(now) ? now.failure!.message : undefined;
    if (open && open !== told) tell(open);
    told = open;
  };
  try {
    return await submissions.wait(id, tellOfOpenFiles);
  } catch (error) {
    const now = submissions.tracker.history.submission(id);
    if (!(error instanceof PerchError) || !canForget(now) || now.asOf === null) throw error;
    throw new PerchError(error.code, `${error.message} ${waysOutInWords(now)}`, error.detail);
  }
}

export const sendingOptions = {
  ...connectionOptions,
  ...encodingOption,
  wait: { type: 'boolean' },
  'continue-from-results': { type: 'boolean' },
} as const;

/** Runs the engine for `submit` or `resubmit`, which name the results that they leave out before they send anything. */
export async function withSending(
  values: Values<typeof sendingOptions>,
  send: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  let leftOut: string[] | undefined;
  const onLeftOut: EngineOptions['onLeftOut'] = ({ file, names }) => {
    leftOut = names.map((name) => join(dirname(file), name));
    tell(`${leftOutInWords(names)} To send earlier results, add --continue-from-results.`);
  };
  let unread: string | undefined;
  const onConnected: EngineOptions['onConnected'] = (submitter) => {
    if (unread) return;
    unread = unreadRulesInWords(submitter);
    if (unread) tell(unread);
  };
  const options = { acceptHostKey: values['accept-host-key'], codePage: namedCodePage(values) };
  const result = await withEngine({ ...options, onConnected, onLeftOut, onChange: showCounts }, send);
  return { ...result, json: { ...(result.json as object), ...(leftOut && { leftOut }) } };
}

/** What `submit` and `resubmit` report, at once or after waiting for the jobs. */
export async function outcomeOf(engine: Engine, sent: Submission, wait: boolean | undefined): Promise<Result> {
  if (!awaitsOpenFile(sent)) throwFailure(sent);
  const news = `Submission ${sent.id}: ${plural(sent.jobs, 'job')} in ${clustersInWords(sent.clusters)} on ${sent.connection}.`;
  if (!wait) {
    if (sent.failure) tell(sent.failure.message);
    const { earlier } = await engine.calls.whereabouts(sent.id);
    return { json: identityOf(sent), text: [news, ...earlier.map(earlierInWords)].join('\n') };
  }
  tell(`${news}\nWaiting. Ctrl+C stops the wait, not the jobs, and "perch wait ${sent.id}" takes it up again.`);
  return outcomeOfWait(engine, sent.id);
}

export async function outcomeOfWait(engine: Engine, id: number): Promise<Result> {
  const own = await waitOrSayWayOut(engine, id);
  const { history } = engine.submissions.tracker;
  const all = withReruns(engine, id).map((each) => history.submission(each));
  all.forEach(throwFailure);
  const ended = { ...own, counts: latestCounts(own), stuck: all.find(({ stuck }) => stuck)?.stuck ?? null };
  const left = await leftTallyOf(engine, id);
  const home = await homecomingOf(engine, id);
  const lines = [
    `${countsInWords(ended)}.${home.failed ? '' : ` The results are in ${home.folder}.`}`,
    ...(await failuresInWords(engine, ended)),
    ...heldInWords(ended.id, await engine.calls.heldGroups(ended.id)),
    ...stuckInWords(ended.stuck).map(({ cause, text }) =>
      cause === 'unmade' ? text : `${text} "perch remove ${id}" ends what is left.`,
    ),
    ...(left.files + left.links ? [`${leftInWords(left)} See "perch fetch ${id} --list".`] : []),
    ...home.lines,
  ];
  const tally = tallyOf(ended);
  const json = { ...identityOf(ended), ...tally, ...(ended.stuck && { stuck: ended.stuck }), ...home.json };
  return { json, text: lines.join('\n'), failed: tally.failed > 0 || ended.stuck !== null || home.failed };
}
