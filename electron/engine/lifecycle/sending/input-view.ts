import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { PerchError } from '../../../../core/errors.ts';
import type { Facts } from '../../../../core/submit/world.ts';
import type { ResultLedger, ResultRecord } from '../../store/submission-results.ts';
import type { Choices } from '../../store/submission-store.ts';
import { HIDDEN_PREFIX } from '../step/root.ts';
import { isDatedFolder } from '../results/set-aside.ts';

const isPerchs = (path: string): boolean => basename(path).startsWith(HIDDEN_PREFIX) || isDatedFolder(basename(path));

/** The user's folders without what Perch has put there. Given no ledger, results count as the user's own files. */
export class InputView {
  readonly #ledger: ResultLedger | undefined;
  readonly #undoesRuns: boolean;

  constructor(ledger?: ResultLedger, results: Choices['results'] = 'undone') {
    this.#ledger = results === 'sent' ? undefined : ledger;
    this.#undoesRuns = results === 'undone';
  }

  /** The file to send for `path`: itself, the user's original where a run has changed it, or none. */
  sourceOf(path: string): string | undefined {
    // A folder of results is only looked into where the file names it, and then its contents are what is wanted.
    const isAskedFor = !this.#undoesRuns && this.#resultAt(dirname(path)) && !this.#ownFileAt(dirname(path));
    return isAskedFor && !isPerchs(path) ? path : this.#ownFileAt(path);
  }

  /** Leaves the same out of listings, so that `queue matching` makes no job of a result. */
  filter(facts: Facts): Facts {
    const listing: Facts['listing'] = new Map();
    const isListed = (path: string): boolean => (this.#undoesRuns ? Boolean(this.sourceOf(path)) : !isPerchs(path));
    for (const [folder, entries] of facts.listing) {
      listing.set(folder, entries && entries.filter(({ name }) => isListed(join(folder, name))));
    }
    return { ...facts, listing };
  }

  /** Like `sourceOf`, but it refuses where the user has deleted the original. */
  fileToSend(path: string): string | undefined {
    const source = this.sourceOf(path);
    if (!source || source === path || existsSync(source)) return source;
    throw new PerchError(
      'original-missing',
      `A run changed ${basename(path)}, and your original is no longer at ${source}. Put it back, or use "Continue from results" to send the changed file.`,
    );
  }

  #ownFileAt(path: string): string | undefined {
    if (isPerchs(path)) return undefined;
    const result = this.#resultAt(path);
    if (!result) return path;
    if (result.stamp === 'folder') {
      return readdirSync(path).some((child) => this.#ownFileAt(join(path, child))) ? path : undefined;
    }
    if (result.original === null) return undefined;
    return this.#undoesRuns ? result.original : path;
  }

  #resultAt(path: string): ResultRecord | undefined {
    if (!this.#ledger?.at(path).length) return undefined;
    return this.#ledger.current(path, statSync(path, { throwIfNoEntry: false }));
  }
}
