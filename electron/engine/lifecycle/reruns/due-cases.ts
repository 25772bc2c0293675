// Picks the cases of a study that are to run, by how each stands.
import { PerchError } from '../../../../core/errors.ts';
import { dueIn, isDue, isUnderWay, type Due } from '../../../../core/study/provenance/due.ts';
import type { CaseStanding } from '../../../../core/study/standing.ts';
import type { NewRun } from '../../store/rerun-store.ts';
import type { Intent } from '../../store/submission-store.ts';
import { areSameSubmissions, type Joined, type Standings } from '../standings/standings.ts';
import type { History } from '../step/history.ts';
import { keptNumbers, nextRuns, type LineUp } from './line-up.ts';

/** Nothing was sent, since no case needs it. */
export class NothingDue extends PerchError {
  readonly due: Due;

  constructor(due: Due) {
    super('already-rerun', 'There is nothing to run: these cases are up to date, or already in the pool.');
    this.due = due;
  }
}

/** Another submission of the study came in between, so the cases must be picked again. */
export class Overtaken extends Error {}

function chosenAmong(cases: CaseStanding[], which: Intent['choices']['due']): CaseStanding[] {
  if (which === 'changed') return cases.filter(isDue);
  const wanted = new Set(which === 'all' ? cases.map(({ key }) => key) : which);
  const chosen = cases.filter(({ key }) => wanted.has(key));
  if (chosen.length === wanted.size) return chosen.filter((each) => !isUnderWay(each));
  throw new PerchError('rows-changed', 'The rows have changed since you chose these cases. Choose them again.');
}

export async function lineUpDue(
  { reruns, jobs }: History,
  standings: Standings,
  { file, choices }: Intent,
  joined: Joined,
): Promise<LineUp & { due: Due }> {
  const { comparison, submissions } = joined;
  const standing = await standings.standingOf(file, joined);
  const due = dueIn(standing);
  const chosen = chosenAmong(standing.cases, choices.due);
  // A text that makes no jobs at all is for the plan to explain.
  if (!chosen.length && standing.cases.length) throw new NothingDue(due);
  const places = chosen.map(({ index }) => index);
  const numbers = keptNumbers(comparison, places);
  return {
    due,
    choices: { ...choices, jobs: numbers || places.length < standing.cases.length ? places : undefined, numbers },
    store(id) {
      const others = standings.records.store.submissionsOf(file).filter((each) => each.id !== id);
      if (!areSameSubmissions(others, submissions)) throw new Overtaken();
      const next = nextRuns(comparison);
      // A run that has succeeded stays what it was in its own submission.
      const runs = chosen.map(({ index, key, run }): NewRun =>
        run && jobs.stateOf(run) !== 'succeeded' ? { key, follows: run, replaces: true } : next(index),
      );
      reruns.add(id, file, runs);
    },
  };
}
