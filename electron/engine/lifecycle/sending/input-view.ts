import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Database } from 'better-sqlite3';
import { PerchError } from '../../../../core/errors.ts';
import type { Facts } from '../../../../core/submit/world.ts';
import { FOLDER, isDeck, keyOf, Ledger, stampOf, stateOf, type Delivered } from '../../store/ledger.ts';
import { SubmissionStore, type Choices } from '../../store/submission-store.ts';
import { isDatedFolder } from '../results/aside.ts';
import { HIDDEN_PREFIX } from '../step/root.ts';

const isPerchs = (path: string): boolean => basename(path).startsWith(HIDDEN_PREFIX) || isDatedFolder(basename(path));

interface Runs {
  database: Database;
  file: string;
  resubmits: number | null;
}

/** The user's folders without what the runs of one submit file have put there. Given none, results count as inputs. */
export class InputView {
  readonly #runs: (Runs & { ledger: Ledger }) | undefined;
  /** What the submission that is run again took as inputs. */
  readonly #taken: Set<string>;
  readonly #undoesRuns: boolean;
  /** What a plan has asked for, and the results that were hidden from it. */
  readonly #asked = new Set<string>();
  readonly #hidden = new Set<string>();

  constructor(runs?: Runs, results: Choices['results'] = 'undone') {
    this.#runs = runs && results !== 'sent' ? { ...runs, ledger: new Ledger(runs.database) } : undefined;
    const uploads = runs?.resubmits ? new SubmissionStore(runs.database).planPart(runs.resubmits, 'uploads') : [];
    this.#taken = new Set(uploads.map(({ from }) => keyOf(from)));
    this.#undoesRuns = results === 'undone';
  }

  /** Leaves results out of listings, so that `queue matching` makes no job of one. */
  filter(facts: Facts): Facts {
    const listing: Facts['listing'] = new Map();
    const isListed = (path: string): boolean => (this.#undoesRuns ? Boolean(this.#sourceOf(path)) : !isPerchs(path));
    for (const [folder, entries] of facts.listing) {
      listing.set(folder, entries && entries.filter(({ name }) => isListed(join(folder, name))));
    }
    return { ...facts, listing };
  }

  /** The file to send for `path`: itself, the user's original where a run has changed it, or none. */
  fileToSend(path: string): string | undefined {
    const source = this.#sourceOf(path);
    this.#asked.add(resolve(path));
    if (!source || source === path || existsSync(source)) return source;
    throw new PerchError(
      'original-missing',
      `A run changed ${basename(path)}, and your original is no longer at ${source}. Put it back, or use "Continue from results" to send the changed file.`,
    );
  }

  /** The results that a plan, which uploads `sent`, has left out of its folders, named from the submit file's. */
  leftOut(sent: readonly { from: string }[]): string[] {
    const isSent = new Set(sent.flatMap(({ from }) => [from, dirname(from)]));
    return [...this.#hidden]
      .filter((path) => this.#asked.has(dirname(path)) && !isSent.has(path))
      .map((path) => relative(dirname(this.#runs!.file), path))
      .sort();
  }

  #sourceOf(path: string): string | undefined {
    if (isPerchs(path)) return undefined;
    // A folder of results is only looked into where the file names it, and then its contents are what is wanted.
    const isAskedFor = !this.#undoesRuns && this.#resultAt(dirname(path)) && !this.#ownFileAt(dirname(path));
    const source = isAskedFor ? path : this.#ownFileAt(path);
    if (!source && !isDeck(this.#resultAt(path) ?? { origin: '' })) this.#hidden.add(resolve(path));
    return source;
  }

  #ownFileAt(path: string): string | undefined {
    if (isPerchs(path)) return undefined;
    const result = this.#resultAt(path);
    if (!result) return path;
    if (result.stamp === FOLDER) {
      return readdirSync(path).some((child) => this.#ownFileAt(join(path, child))) ? path : undefined;
    }
    const original = this.#originalOf(result);
    return original && (this.#undoesRuns ? original : path);
  }

  /** Goes back through runs that each changed what the one before returned, but not past what the rerun took. */
  #originalOf({ original, submission }: Delivered): string | undefined {
    const earlier = original === null ? undefined : this.#runs!.ledger.at(original);
    const goesOn =
      earlier && earlier.submission < submission && this.#isToUndo(earlier) && stateOf(earlier) !== 'edited';
    return goesOn ? this.#originalOf(earlier) : (original ?? undefined);
  }

  #isToUndo({ submission, home, path }: Delivered): boolean {
    const { ledger, file, resubmits } = this.#runs!;
    const wasTaken = submission < (resubmits ?? 0) && [home, path!].some((each) => this.#taken.has(keyOf(each)));
    return !wasTaken && ledger.isFrom(submission, file);
  }

  #resultAt(path: string): Delivered | undefined {
    const result = this.#runs?.ledger.at(path);
    if (result?.fate !== 'home' || !this.#isToUndo(result)) return undefined;
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && stampOf(stats) === result.stamp ? result : undefined;
  }
}
