// A submission's decks wait in a hidden folder beside the submit file, and go to their jobs' folders once the pool has those.
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import type { PerchError } from '../../../../core/errors.ts';
import { haveSameBytes } from '../../decks/write.ts';
import { Clearings } from '../../store/clearings.ts';
import { DECKS, isDeck, keyOf, stampOf, stateOf, type Ledger, type Move } from '../../store/ledger.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';
import { cannotFill } from '../../workspace/file-errors.ts';
import type { Context } from '../step/context.ts';
import { HIDDEN_PREFIX } from '../step/root.ts';
import { freePlace, makeJobFolder, moveFile, placeIn, replacedFolder, resultsFolder } from './aside.ts';
import { requireUnread, wayFor } from './deck-way.ts';

/** The history is locked while the decks of this many move. */
const JOBS_AT_ONCE = 200;

export const waitingFolder = ({ file, token }: SubmissionRecord, purpose: string = 'decks'): string =>
  join(dirname(file), `${HIDDEN_PREFIX}${token.slice(0, 8)}-${purpose}`);

export const waitingDeck = (folder: string, index: number, name: string): string =>
  join(folder, `${index}-${name.replaceAll('/', '%')}`);

export function discardWaiting(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // A virus scanner has one open. Nothing takes the folder for an input.
  }
}

/** Where a deck stays once its job has returned a file of its name. */
function asSent(path: string): string {
  const { dir, name, ext } = parse(path);
  return join(dir, `${name} (as sent)${ext}`);
}

/** Lets a result that has a deck's name take its place, as it would an input's. */
export function yieldDeck(ledger: Ledger, submission: number, home: string): void {
  const decide = (): Move[] => {
    const deck = ledger.deckAt(submission, home);
    if (!deck || stateOf(deck) !== 'intact') return [];
    return [{ from: deck.path!, to: freePlace(asSent(deck.path!)), file: { ...deck, home: asSent(home) } }];
  };
  if (ledger.deckAt(submission, home)) ledger.move(decide, moveFile);
}

/** An earlier result that could not move or a deck that could not land, and the job that it concerns. */
export interface Unmoved {
  proc: number;
  failure: PerchError;
}

/** Makes the jobs' folders, and moves there those of their decks that still wait in `waiting`. */
export function placeDecks(context: Context, ledger: Ledger, jobs: readonly JobRecord[], waiting: string): Unmoved[] {
  const { database, submissions, record } = context;
  const clearings = new Clearings(database, record.id);
  let inputs: Set<string> | undefined;
  const isInput = (path: string): boolean => {
    inputs ??= new Set(
      submissions.planPart(record.id, 'uploads').map((each) => (each.isFilled ? '' : keyOf(each.from))),
    );
    return inputs.has(keyOf(path));
  };
  // Compared before the history is locked.
  const alike = new Map<string, boolean>();
  const waitingOf = ({ plan }: JobRecord): { name: string; from: string; home: string }[] =>
    plan
      .decks!.map((name) => ({ name, from: waitingDeck(waiting, plan.index, name), home: join(plan.folder, name) }))
      .filter(({ from }) => existsSync(from));

  function movesFor(job: JobRecord, bound: Set<string>): Move[] {
    const { proc, plan } = job;
    const inTheWay: string[] = [];
    const arrivals = waitingOf(job).map(({ name, from, home }): Move => {
      const run = { submission: record.id, proc, origin: `${DECKS}${proc}/${name}`, stamp: stampOf(lstatSync(from)) };
      const file = { ...run, version: '', home, fate: 'home' as const, original: null, movedBy: null };
      // Its files have been sent again.
      const own = ledger.find(record.id, run.origin);
      if (own && stateOf(own) === 'intact') return { from, to: own.path!, file: { ...own, stamp: run.stamp } };
      if (clearings.isSuperseded(proc) || ledger.hasNewer(file))
        return { from, to: freePlace(placeIn(resultsFolder(record), home), bound), file: { ...file, fate: 'rerun' } };
      const there = ledger.at(home);
      if (there?.submission === record.id && !isDeck(there))
        return { from, to: freePlace(asSent(home), bound), file: { ...file, home: asSent(home) } };
      if (!alike.get(from)) inTheWay.push(home);
      return { from, to: home, file };
    });
    const written = (): string[] => {
      const values = { ...submissions.commands(record.id), ...plan.values };
      const named = [plan.stdout, plan.stderr, values.output, values.error, values.log, ...(plan.listed ?? [])];
      return named.filter((name) => typeof name === 'string');
    };
    const newcomer = { folder: plan.folder, submission: record.id, replaced: replacedFolder(record), written, isInput };
    return [...wayFor(database, ledger, newcomer, inTheWay, bound), ...arrivals];
  }

  const unmoved: Unmoved[] = [];
  function place(batch: readonly JobRecord[]): void {
    try {
      for (const job of batch) {
        makeJobFolder(job.plan.folder);
        for (const { from, home } of waitingOf(job)) {
          alike.set(from, haveSameBytes(from, home));
          if (!alike.get(from) && !job.plan.mirror) requireUnread(database, ledger, home, record.resubmits !== null);
        }
      }
      const decide = (): Move[] => {
        const bound = new Set<string>();
        return batch.flatMap((job) => movesFor(job, bound));
      };
      if (batch.some(({ plan }) => plan.decks!.length)) ledger.move(decide, moveFile);
    } catch (error) {
      // One file that is open elsewhere holds up no other.
      if (batch.length > 1) return batch.forEach((job) => place([job]));
      const { proc, plan } = batch[0]!;
      unmoved.push({ proc, failure: cannotFill(join(plan.folder, plan.decks![0] ?? ''), error) });
    }
  }
  for (let start = 0; start < jobs.length; start += JOBS_AT_ONCE) place(jobs.slice(start, start + JOBS_AT_ONCE));
  return unmoved;
}
