import { mkdirSync } from 'node:fs';
import type { Plan, Upload } from '../../../../core/study/plan/plan.ts';
import { DeckWriter } from '../../decks/write.ts';
import { Ledger } from '../../store/ledger.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import { fileError } from '../../workspace/file-errors.ts';
import { patiently } from '../../workspace/in-use.ts';
import { noteSetAside } from '../results/earlier.ts';
import { placeDecks, waitingDeck } from '../results/filled.ts';
import type { Context } from '../step/context.ts';

/** Fills the plan's decks in the folder `waiting`, and gives the uploads with their decks taken from there. */
export async function fillDecks(
  { lease }: Context,
  { decks, uploads }: Pick<Plan, 'decks' | 'uploads'>,
  waiting: string,
): Promise<Upload[]> {
  if (!decks.length) return uploads;
  try {
    mkdirSync(waiting);
  } catch (error) {
    throw fileError(error, waiting, 'use');
  }
  const writer = new DeckWriter(lease.signal);
  const paths = new Map(decks.map(({ to, index, name }) => [to, waitingDeck(waiting, index, name)]));
  for (const deck of decks) await writer.write(deck, paths.get(deck.to)!);
  return uploads.map((each) => (each.isFilled ? { ...each, from: paths.get(each.from)! } : each));
}

/** For jobs that can't wait for the next round. It throws the first failure. */
export async function placeDecksNow(context: Context, jobs: readonly JobRecord[], waiting: string): Promise<void> {
  const filled = jobs.filter(({ plan }) => plan.decks);
  if (!filled.length) return;
  const ledger = new Ledger(context.database);
  await patiently(() => {
    const [unmoved] = placeDecks(context, ledger, filled, waiting);
    noteSetAside(context, ledger);
    if (unmoved) throw unmoved.failure;
  });
}
