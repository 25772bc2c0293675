// What leaves a job's folder before another deck lands there, so that no result lies beside a deck that did not make it.
import { readdirSync, type Stats } from 'node:fs';
import { basename, join } from 'node:path';
import type { Database } from 'better-sqlite3';
import { PerchError } from '../../../../core/errors.ts';
import { keyOf, lookAt, stateOf, type Delivered, type Ledger, type Move } from '../../store/ledger.ts';
import { JobStore } from '../../store/submission-jobs.ts';
import { SubmissionStore } from '../../store/submission-store.ts';
import { HIDDEN_PREFIX } from '../step/root.ts';
import { freePlace, isDatedFolder, placeIn, resultsFolder } from './aside.ts';

/** A job's files arrive within this long of each other. */
const ARRIVAL_MS = 60_000;

/** The job whose decks are to land. */
export interface Newcomer {
  folder: string;
  /** Null for `perch fill`. */
  submission: number | null;
  /** The dated folder for what belongs to no run. */
  replaced: string;
  /** The names of its output, its log and its listed results, by which a run that Perch did not follow is known. */
  written(): string[];
  isInput(path: string): boolean;
}

/** What a run that Perch did not follow has left, such as one by plain condor_submit. */
function straysOf(ledger: Ledger, { folder, written, isInput }: Newcomer, deck: Stats): string[] {
  const names = readdirSync(folder, { withFileTypes: true, recursive: true }).filter((entry) => entry.isFile());
  const newer = names.flatMap(({ parentPath, name }) => {
    const path = join(parentPath, name);
    const time = lookAt(path)?.mtimeMs ?? 0;
    const isPerchs = path
      .slice(folder.length)
      .split(/[\\/]/)
      .some((part) => part.startsWith(HIDDEN_PREFIX) || isDatedFolder(part));
    return time > deck.mtimeMs && !isPerchs && !ledger.at(path) && !isInput(path) ? { path, time } : [];
  });
  const telling = new Set((newer.length ? written() : []).map((name) => keyOf(basename(name))));
  const ended = newer.reduce(
    (last, { path, time }) => (telling.has(keyOf(basename(path))) ? Math.max(last, time) : last),
    0,
  );
  return newer.flatMap(({ path, time }) => (ended && time <= ended + ARRIVAL_MS ? path : []));
}

/** A job that is sent no files reads its deck from the folder, whenever it starts. */
export function requireUnread(database: Database, ledger: Ledger, home: string, replacesHeld: boolean): void {
  const deck = ledger.at(home);
  const job = typeof deck?.proc !== 'number' ? undefined : new JobStore(database).at(deck.submission, deck.proc);
  if (!job || job.plan.mirror || !['idle', 'running', replacesHeld || 'held'].includes(job.progress.state)) return;
  if (!['submitted', 'unknown'].includes(new SubmissionStore(database).find(deck!.submission)!.state)) return;
  throw new PerchError(
    'deck-in-use',
    `A job of submission ${deck!.submission} reads ${home} where it is, and has not ended. Wait for that job, or remove it, before its deck is replaced.`,
  );
}

/** The moves that clear `homes`, where other decks than the new ones are or were. Call it within `ledger.move`. */
export function wayFor(
  database: Database,
  ledger: Ledger,
  newcomer: Newcomer,
  homes: readonly string[],
  bound: Set<string>,
): Move[] {
  const moves = new Map<string, Move>();
  const move = (from: string, folder: string, file?: Delivered): void => {
    if (moves.has(keyOf(from))) return;
    const kept = file && { ...file, fate: 'rerun' as const, movedBy: newcomer.submission };
    moves.set(keyOf(from), { from, to: freePlace(placeIn(folder, from), bound), file: kept });
  };
  for (const home of homes) {
    const [there, stats] = [ledger.at(home), lookAt(home)];
    if (stats?.isDirectory()) throw Object.assign(new Error(`${home} is a folder`), { code: 'EISDIR' });
    const run = typeof there?.proc === 'number' && there.submission !== newcomer.submission ? there : undefined;
    const folder = run ? resultsFolder(new SubmissionStore(database).find(run.submission)!) : newcomer.replaced;
    for (const file of run ? ledger.filesOf(run.submission, run.proc!) : []) {
      const isWanted = keyOf(file.home) !== keyOf(home) && newcomer.isInput(file.home);
      if (file.fate === 'home' && stateOf(file) === 'intact' && !isWanted) move(file.home, folder, file);
    }
    // Its job may still be running, and this is what sends its results elsewhere.
    if (run && !stats) ledger.record({ ...run, fate: 'rerun', path: null });
    if (!stats) continue;
    move(home, newcomer.replaced, there);
    for (const stray of straysOf(ledger, newcomer, stats)) move(stray, folder);
  }
  return [...moves.values()];
}
