// Finds the jobs that are to run again among those that the file makes today, by their cases.
import { isDeepStrictEqual } from 'node:util';
import { PerchError } from '../../../../core/errors.ts';
import {
  casesOf,
  hasFolder,
  matchCases,
  rowKey,
  type Case,
  type Cases,
  type Version,
} from '../../../../core/study/plan/cases.ts';
import { withFacts } from '../../../../core/submit/world.ts';
import { someInWords } from '../../../../core/words.ts';
import type { NewRun, Standing } from '../../store/rerun-store.ts';
import type { Choices, Intent } from '../../store/submission-store.ts';
import type { Checked } from '../sending/prepare.ts';
import type { Comparison } from '../standings/comparison.ts';
import type { History } from '../step/history.ts';
import { chooseJobs, hasFailed, refuseActive } from './resubmit.ts';

const CASES_NAMED = 5;

type ReadCases = (version: Version) => Promise<Cases>;

interface Found {
  job: Standing;
  /** In today's file. */
  place: number;
  numbers: Case['numbers'];
  /** For another case, which stands where this one stood. */
  standIn?: Case;
}

interface Findings {
  places: Found[];
  gone: Standing[];
}

/** What a new submission's jobs are, in terms of cases. */
export interface LineUp {
  choices: Choices;
  /** Call it in the transaction that stores submission `id`, so that two callers can't both rerun a job. */
  store(id: number): void;
}

export const versionOf = ({ submissions }: History, id: number): Version => ({
  text: submissions.text(id),
  lists: submissions.queue(id).lists,
});

export function caseReader({ world, find }: Checked): ReadCases {
  return ({ text, lists }) => withFacts({ ...world, lists: new Map(lists) }, (known) => casesOf(text, known), find);
}

/** An included file is read as it is now, so the rows in it may no longer be where the run had them. */
function placeIn({ text, cases }: Cases, { label, latest: { index } }: Standing): number {
  const hasMoved = /^\s*include\b/im.test(text) && ![label, ''].includes(cases[index]?.row ?? label);
  return hasMoved ? cases.findIndex(({ row, key }) => row === label || key === rowKey(label)) : index;
}

/** A stand-in runs once: not again while it is in the pool, nor after it has succeeded. */
function standInsToRun({ reruns }: History, file: string, found: Found[]): Found[] {
  const standIns = found.filter(({ standIn }) => standIn);
  const known = standIns.length ? reruns.casesOf(file) : undefined;
  return standIns.filter(({ job, standIn }) => {
    const run = known!.get(standIn!.key);
    return !run || run.submission <= job.latest.submission || run.state === 'failed' || run.state === 'removed';
  });
}

export async function findToday(
  history: History,
  file: string,
  jobs: readonly Standing[],
  today: Cases,
  read: ReadCases,
): Promise<Findings> {
  const found: Found[] = [];
  for (const [id, group] of Map.groupBy(jobs, ({ latest }) => latest.submission)) {
    const version = versionOf(history, id);
    const isToday = version.text === today.text && isDeepStrictEqual(version.lists, today.lists);
    const was = isToday ? today : await read(version);
    const { same, standIns } = matchCases(was.cases, today.cases);
    const kept = history.submissions.find(id)!.choices.numbers;
    for (const job of group) {
      const index = placeIn(was, job);
      const place = same.get(index) ?? standIns.get(index);
      if (place === undefined) continue;
      const numbers = kept?.[job.latest.proc] ?? was.cases[index]!.numbers;
      found.push({ job, place, numbers, standIn: same.has(index) ? undefined : today.cases[place] });
    }
  }
  const candidates = [...found.filter(({ standIn }) => !standIn), ...standInsToRun(history, file, found)];
  const places = [...Map.groupBy(candidates, ({ place }) => place).values()].map(([first]) => first!);
  const stillThere = new Set(places.filter(({ standIn }) => !standIn).map(({ job }) => job));
  return { places: places.sort((a, b) => a.place - b.place), gone: jobs.filter((job) => !stillThere.has(job)) };
}

function namesOf(labels: string[]): string {
  const quoted = labels.map((label) => `“${label}”`);
  return someInWords(quoted, { most: CASES_NAMED });
}

export function goneInWords({ gone, places }: Findings, isPart: boolean): string | undefined {
  if (!gone.length) return undefined;
  const [is, stays, its] = gone.length > 1 ? ['are', 'they stay', 'their'] : ['is', 'it stays', 'its'];
  const state = gone.every((job) => hasFailed(job) && job.state === gone[0]!.state) ? gone[0]!.state : 'unchanged';
  const news = `${namesOf(gone.map(({ label }) => label))} ${is} no longer in the file, so ${stays} ${state}.`;
  const others = places.flatMap(({ standIn }) => (standIn && isPart ? [standIn.row || standIn.cells.join(' ')] : []));
  if (!others.length) return news;
  return `${news} In ${its} place, ${namesOf(others)} ${others.length > 1 ? 'run as new cases' : 'runs as a new case'}.`;
}

function refuseOvertaken(history: History, { file, resubmits }: Intent, places: Found[], id: number): void {
  const procs = places.map(({ job }) => job.proc);
  const jobs = chooseJobs(history.reruns.standings(resubmits!), resubmits!, procs);
  // Only a Retry, which keeps its number, can have been overtaken.
  const overtaken = jobs.find(({ latest }) => latest.submission > id);
  if (overtaken) {
    throw new PerchError(
      'already-rerun',
      `"${overtaken.label}" has since been run again in submission ${overtaken.latest.submission}. Go on from submission ${resubmits} instead.`,
    );
  }
  refuseActive(jobs);
  if (standInsToRun(history, file, places).length < places.filter(({ standIn }) => standIn).length) {
    throw new PerchError('already-rerun', 'These jobs have just been resubmitted.');
  }
}

/** Gives the next run of the case at a place. In another folder it starts afresh, and the old one's results stay. */
export function nextRuns({ joined, today }: Comparison): (place: number) => NewRun {
  const claimed = new Set(joined.map((run) => run?.key));
  return (place) => {
    const [{ key }, run] = [today.cases[place]!, joined[place]];
    const goesOn = run && !(hasFolder(run) && run.key !== key);
    return goesOn ? { key, follows: { submission: run.submission, proc: run.proc } } : { key, isNew: claimed.has(key) };
  };
}

/** The `numbers` of a submission of these cases. Undefined where they are those that the file gives. */
export function keptNumbers({ numbers, today }: Comparison, places: readonly number[]): Choices['numbers'] {
  const haveMoved = places.some((place) => !isDeepStrictEqual(numbers[place], today.cases[place]?.numbers));
  return haveMoved ? places.map((place) => numbers[place] ?? [place, place]) : undefined;
}

/** Chooses the jobs of a rerun, and tells which case each job of any submission is a run of. */
export async function lineUp(
  history: History,
  intent: Intent,
  comparison: Comparison,
  read: ReadCases,
): Promise<LineUp> {
  const { today } = comparison;
  const { file, resubmits, choices } = intent;
  const { reruns } = history;
  const keyAt = (place: number): string => today.cases[place]!.key;
  const earlier = resubmits === null ? [] : chooseJobs(reruns.standings(resubmits), resubmits, choices.part?.procs);
  const found = await findToday(history, file, earlier, today, read);
  const runOf = ({ job, standIn }: Found): NewRun['follows'] =>
    standIn ? undefined : { submission: resubmits!, proc: job.proc };

  if (choices.part) {
    const { places } = found;
    const casesGone = goneInWords(found, true);
    // A text that makes no jobs at all is for the plan to explain.
    if (!places.length && today.cases.length) {
      throw new PerchError('rows-changed', `${casesGone} Resubmit all to run today’s rows, or resubmit as it was.`);
    }
    const haveMoved = places.some(({ place, numbers }) => !isDeepStrictEqual(numbers, today.cases[place]!.numbers));
    const numbers = haveMoved ? places.map((each) => each.numbers) : undefined;
    return {
      choices: { ...choices, jobs: places.map(({ place }) => place), numbers, casesGone },
      store(id) {
        refuseOvertaken(history, intent, places, id);
        const runs = places.map((each) => ({ key: keyAt(each.place), follows: runOf(each), replaces: !each.standIn }));
        reruns.add(id, file, runs);
      },
    };
  }
  const byPlace = new Map(found.places.map((each) => [each.place, runOf(each)]));
  return {
    choices: {
      ...choices,
      numbers: choices.jobs && keptNumbers(comparison, choices.jobs),
      casesGone: goneInWords({ ...found, gone: found.gone.filter(hasFailed) }, false),
    },
    store(id) {
      // Running the whole file again replaces its failed jobs too.
      const standings = resubmits === null ? [] : reruns.standings(resubmits);
      const next = nextRuns(comparison);
      const runs = (choices.jobs ?? [...today.cases.keys()]).map((place): NewRun => {
        const follows = byPlace.get(place);
        const job = follows && standings[follows.proc]!;
        return job
          ? { key: keyAt(place), follows, replaces: hasFailed(job) && job.latest.submission < id }
          : next(place);
      });
      reruns.add(id, file, runs);
    },
  };
}
