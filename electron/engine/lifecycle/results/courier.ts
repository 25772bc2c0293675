import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode, PerchError } from '../../../../core/errors.ts';
import { isInside } from '../../../../core/submit/paths.ts';
import { Clearings } from '../../store/clearings.ts';
import { FOLDER, Ledger, lookAt, OUTDATED, stampOf, stateOf, type Delivered, type Move } from '../../store/ledger.ts';
import type { Result } from '../../store/left-results.ts';
import { cannotSave } from '../../workspace/file-errors.ts';
import { patiently, requireClosed } from '../../workspace/in-use.ts';
import { platform } from '../../workspace/world.ts';
import type { Context } from '../step/context.ts';
import { folderMoved } from '../step/root.ts';
import { makeFolder, makeFolderLike, moveFile, placeIn, resultsFolder, setMode } from './aside.ts';
import { isResumable, PartialFile } from './partial-file.ts';
import { editTest } from './edits.ts';
import { yieldDeck } from './filled.ts';
import { Placing } from './placing.ts';
import { missingFolderOf } from './relocate.ts';
import type { Vanished } from './vanished.ts';

/** A result, and the job that returned it. */
export type JobResult = Result & { proc: number };

/** Whether the part of `path` that the job chose passes through a link that leads out of `folder`. */
export function leadsOutside(path: string, folder: string): boolean {
  for (let part = path; part.length > folder.length; part = dirname(part)) {
    try {
      if (lstatSync(part).isSymbolicLink() && !isInside(realpathSync(folder), realpathSync(part), platform))
        return true;
    } catch {
      // Nothing is there yet, or it can't be written to either.
    }
  }
  return false;
}

/** Puts a submission's results in the user's folders: each appears whole, and nothing that was there is lost. */
export class Courier {
  readonly ledger: Ledger;
  readonly #context: Context;
  readonly #placing: Placing;
  readonly #clearings: Clearings;

  constructor(context: Context) {
    this.#context = context;
    this.ledger = new Ledger(context.database);
    this.#clearings = new Clearings(context.database, context.record.id);
    this.#placing = new Placing(context, this.ledger, this.#clearings);
  }

  async deliver(result: JobResult, onProgress: (bytesDone: number) => void): Promise<void> {
    const folder = result.kind === 'folder' ? result.to : dirname(result.to);
    if (result.within && leadsOutside(folder, result.within)) {
      const message = `${result.to} would be saved through a link that leads out of ${result.within}. Rename or remove the link, then fetch again.`;
      throw new PerchError('result-outside', message);
    }
    try {
      if (result.kind === 'file' && this.isHome(result)) return;
      this.#requireNoLongerOpen(result);
      const landing = this.#landingOf(result, folder);
      const { record, jobs } = this.#context;
      const isNew = landing === folder && !existsSync(folder);
      const missing = missingFolderOf(record, isNew ? jobs.page(record.id, result.proc, 1) : []);
      if (missing) throw folderMoved(record, missing);
      // A try from before its case was sent again may have been cut short there.
      if (landing !== folder) new PartialFile(result, folder).remove();
      if (landing === folder)
        await patiently(() => this.#makeFolder(folder, result.kind === 'folder' ? result : undefined));
      else if (result.kind === 'folder') makeFolder(landing, result.mode);
      else makeFolderLike(landing, folder);
      if (result.kind === 'file') await this.#download(result, new PartialFile(result, landing), onProgress);
    } catch (error) {
      throw cannotSave(result.to, error);
    }
  }

  /** Whether this very version has arrived. The user may have edited it since. */
  isHome(result: Result): boolean {
    const file = this.ledger.find(this.#context.record.id, this.originOf(result));
    return file?.version === result.version && stateOf(file) !== 'gone';
  }

  noteUnsaved(result: JobResult): void {
    const file = this.#describe(result, `${result.bytes} 0`);
    const own = this.ledger.find(file.submission, file.origin);
    // The next try must still know an earlier version, which it replaces.
    this.ledger.record(own?.path ? { ...own, version: OUTDATED } : { ...file, fate: 'unsaved', path: null });
  }

  /** A result that waits for a file to be closed is not downloaded again meanwhile. */
  #requireNoLongerOpen(result: JobResult): void {
    const { id, failure } = this.#context.record;
    const own = failure?.openFile ? this.ledger.find(id, this.originOf(result)) : undefined;
    if (own?.version === OUTDATED) requireClosed(own.path ?? result.to);
    else if (own?.fate === 'unsaved' && !this.#isSuperseded(result)) requireClosed(result.to);
  }

  /** False if that was known already. */
  noteLost(proc: number, { origin, home }: Vanished): boolean {
    const submission = this.#context.record.id;
    if (this.ledger.find(submission, origin)?.fate === 'lost') return false;
    const nothing = { version: '', stamp: '0 0', path: null, original: null, movedBy: null };
    this.ledger.record({ submission, proc, origin, home, fate: 'lost', ...nothing });
    return true;
  }

  /** Removes what has arrived of a result that is not wanted after all. */
  discard(result: JobResult): void {
    const folder = dirname(result.to);
    for (const each of [folder, this.#landingOf(result, folder)]) new PartialFile(result, each).remove();
  }

  originOf({ origin }: Result): string {
    return origin.slice(this.#context.record.root.length + 1);
  }

  #describe(result: JobResult, stamp: string): Omit<Delivered, 'path'> {
    const { version, to: home, isShared, proc } = result;
    const run = { submission: this.#context.record.id, proc: isShared ? null : proc };
    return {
      ...run,
      origin: this.originOf(result),
      version,
      stamp,
      home,
      fate: 'home',
      original: null,
      movedBy: null,
    };
  }

  #isSuperseded({ proc, isShared }: JobResult): boolean {
    if (isShared) return this.#clearings.isSuperseded(null);
    return this.#clearings.isSuperseded(proc) || this.ledger.hasLostDeck(this.#context.record.id, proc);
  }

  /** The folder to download into. Nothing is written beside a device, nor among a later run's results. */
  #landingOf(result: JobResult, folder: string): string {
    const there = lookAt(result.to);
    const isSpecial = result.kind === 'file' && there && !there.isFile() && !there.isDirectory();
    return isSpecial || this.#isSuperseded(result) ? placeIn(resultsFolder(this.#context.record), folder) : folder;
  }

  /** `returned` is given where the job returned the folder itself. A folder that is there keeps its mode. */
  #makeFolder(folder: string, returned?: JobResult): void {
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() || folder === dirname(folder)) return;
    this.#makeFolder(dirname(folder));
    if (returned) this.ledger.move(() => this.#clear(folder), moveFile);
    if (existsSync(folder)) throw Object.assign(new Error(`${folder} is a file`), { code: 'ENOTDIR' });
    const onTheWay = { submission: this.#context.record.id, proc: null, origin: folder, version: '', stamp: FOLDER };
    const made = returned ? this.#describe(returned, FOLDER) : onTheWay;
    // Recorded first, so that a crash never leaves a result that passes for an input.
    this.ledger.record({ ...made, home: folder, path: folder, fate: 'home', original: null, movedBy: null });
    makeFolder(folder, returned?.mode);
  }

  /** A file makes way for a returned folder as it would for a file. */
  #clear(home: string): Move[] {
    const { id: submission, createdAt } = this.#context.record;
    const stats = lookAt(home);
    if (!stats?.isFile() || this.ledger.hasNewer({ submission, home })) return [];
    const away = this.#placing.makeWay(home, stats, ({ mtimeMs }) => mtimeMs > createdAt);
    return away ? [away] : [];
  }

  async #download(result: JobResult, partial: PartialFile, onProgress: (bytesDone: number) => void): Promise<void> {
    const { session, lease } = this.#context;
    const resume = isResumable(result);
    try {
      await patiently(() => {
        partial.begin();
        return session.transport.get(result.origin, partial.path, { signal: lease.signal, onProgress, resume });
      });
      await patiently(() => this.#place(result, partial.path));
      partial.end();
    } catch (error) {
      // What has arrived is kept for the next try, unless it is small, doubtful or in the way on a full disk.
      if (!resume || hasCode(error, 'disk-full', 'file-changed', 'file-missing')) partial.remove();
      throw error;
    }
  }

  async #place(result: JobResult, partial: string): Promise<void> {
    yieldDeck(this.ledger, this.#context.record.id, result.to);
    const isEdited = await editTest(this.#context, result, partial);
    this.#context.lease.confirm();
    setMode(partial, result.mode ?? statSync(partial).mode & 0o777);
    const arrival = { from: partial, file: this.#describe(result, stampOf(statSync(partial))), isEdited };
    this.ledger.move(() => this.#placing.movesFor({ ...arrival, isSuperseded: this.#isSuperseded(result) }), moveFile);
  }
}
