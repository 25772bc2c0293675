import { existsSync, lstatSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { PerchError, toFailure } from '../../../../core/errors.ts';
import { ResultLedger, stampOf } from '../../store/submission-results.ts';
import { cannotSave } from '../../workspace/file-errors.ts';
import type { Context } from '../step/context.ts';
import { leadsOutside } from './leads-outside.ts';
import { partialFor, removeOtherVersions, RESUME_BYTES } from './partial.ts';
import { datedFolder, placeInFolder, setAside } from './set-aside.ts';

/** A file or folder on the access point, and where it belongs on the user's computer. */
export interface Result {
  kind: 'file' | 'folder';
  origin: string;
  /** Changes when the file does. */
  version: string;
  modifiedMs: number;
  bytes: number;
  to: string;
  /** The part of `to` that the submit file gives, where the job chose the rest. */
  within?: string;
}

/** Puts a submission's results in the user's folders: each appears whole, and nothing that was there is lost. */
export class Courier {
  readonly #context: Context;
  readonly #ledger: ResultLedger;
  #datedFolder: string | null;

  constructor(context: Context) {
    this.#context = context;
    this.#ledger = new ResultLedger(context.database, context.record.file);
    this.#datedFolder = context.record.setAside;
  }

  async deliver(result: Result, onProgress: (bytesDone: number) => void): Promise<void> {
    const folder = result.kind === 'folder' ? result.to : dirname(result.to);
    if (result.within && leadsOutside(folder, result.within)) {
      const message = `${result.to} would be saved through a link that leads out of ${result.within}. Rename or remove the link, then fetch again.`;
      throw new PerchError('result-outside', message);
    }
    try {
      this.#makeFolder(folder);
      if (result.kind === 'file' && !this.isHome(result)) await this.#download(result, onProgress);
    } catch (error) {
      throw cannotSave(result.to, error);
    }
  }

  isHome({ to, origin, version }: Result): boolean {
    if (!existsSync(to)) return false;
    const there = this.#ledger.current(to, lstatSync(to, { throwIfNoEntry: false }));
    return there?.origin === origin && there.version === version;
  }

  #makeFolder(folder: string): void {
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() || folder === dirname(folder)) return;
    this.#makeFolder(dirname(folder));
    const made = { stamp: 'folder', origin: this.#context.record.root, version: '', original: null };
    if (existsSync(folder)) throw Object.assign(new Error(`${folder} is a file`), { code: 'ENOTDIR' });
    this.#ledger.record(folder, made, () => mkdirSync(folder, { recursive: true }));
  }

  async #download(result: Result, onProgress: (bytesDone: number) => void): Promise<void> {
    const { session, lease } = this.#context;
    const partial = partialFor(result);
    const resume = result.bytes >= RESUME_BYTES;
    try {
      if (resume) removeOtherVersions(partial);
      await session.transport.get(result.origin, partial, { signal: lease.signal, onProgress, resume });
      lease.confirm();
      this.#moveIntoPlace(partial, result);
    } catch (error) {
      // What has arrived is kept for the next try, unless it is small, doubtful or in the way on a full disk.
      const isSpoilt = ['disk-full', 'file-changed', 'file-missing'].includes(toFailure(error).code);
      if (!resume || isSpoilt) rmSync(partial, { force: true });
      throw error;
    }
  }

  /** Synchronous, so that two jobs with a result of the same name take turns. */
  #moveIntoPlace(partial: string, { to, origin, version }: Result): void {
    const stats = lstatSync(to, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw Object.assign(new Error(`${to} is a folder`), { code: 'EISDIR' });
    // With nothing there, this may be a second try after a crash that had already set the old file aside.
    const earlier = stats
      ? this.#ledger.current(to, stats)
      : this.#ledger.at(to).find((each) => each.origin === origin);
    // A log that has grown replaces its own beginning.
    const place = stats && earlier?.origin !== origin ? placeInFolder(this.#openDatedFolder(), to) : null;
    const original = earlier ? earlier.original : place;
    this.#ledger.record(to, { stamp: stampOf(statSync(partial)), origin, version, original }, () => {
      if (place) setAside(to, place);
      renameSync(partial, to);
    });
  }

  #openDatedFolder(): string {
    const { record, submissions } = this.#context;
    if (!this.#datedFolder) {
      this.#datedFolder = datedFolder(record.file, record.id, new Date());
      submissions.setDatedFolder(record.id, this.#datedFolder);
    }
    return this.#datedFolder;
  }
}
