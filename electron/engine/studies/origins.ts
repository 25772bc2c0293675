// Finds the runs that a file came from, by its place, its bytes or its name.
import type { Stats } from 'node:fs';
import { open, realpath, stat, type FileHandle } from 'node:fs/promises';
import { basename, resolve, sep } from 'node:path';
import pLimit from 'p-limit';
import { PerchError } from '../../../core/errors.ts';
import type { Evidence, Identified, Origin } from '../../../core/study/origin.ts';
import { likeName } from '../history/search.ts';
import { FOLDER, keyOf, Ledger, stampOf, stateOf, type Delivered } from '../store/ledger.ts';
import { Store } from '../store/store.ts';
import { fileError } from '../workspace/file-errors.ts';

const PIECE_BYTES = 2 ** 18;
const FILES_AT_ONCE = 8;
/** A zip file and a FAT drive keep a time to two seconds. */
const TIME_SLACK_MS = 2000;

type Found = Omit<Origin, 'state'> & Pick<Delivered, 'stamp'>;

const FILES = `files JOIN submissions ON id = files.submission AND NOT deleted AND stamp != '${FOLDER}'`;

const IS_NAMED = `fate NOT IN ('lost', 'unsaved') AND (
  home_key LIKE '%${sep}' || @name ESCAPE '|' OR path_key LIKE '%${sep}' || @name ESCAPE '|' OR path_key LIKE @name ESCAPE '|')`;

const opened = (path: string): Promise<FileHandle> =>
  open(path).catch((error: unknown) => Promise.reject(fileError(error, path, 'read')));

/** It stops at the first difference. */
export async function haveSameBytes(one: string, other: string, bytes: number): Promise<boolean> {
  await using first = await opened(one);
  await using second = await opened(other);
  const pieces = [first, second].map((file) => ({ file, piece: Buffer.alloc(Math.min(bytes, PIECE_BYTES)) }));
  for (let done = 0; done < bytes;) {
    const [a, b] = await Promise.all(pieces.map(({ file, piece }) => file.read(piece, 0, piece.length, done)));
    const length = Math.min(a!.bytesRead, b!.bytesRead);
    if (!length || a!.buffer.compare(b!.buffer, 0, length, 0, length)) return false;
    done += length;
  }
  return true;
}

const withState = ({ stamp, ...found }: Found): Origin => ({ ...found, state: stateOf({ ...found, stamp }) });

export class Origins extends Store {
  /** So that paging through them compares no bytes again. */
  #last: { path: string; found: Found[] } | undefined;

  countNamed(name: string): number {
    return this.value(`SELECT count(*) FROM ${FILES} WHERE ${IS_NAMED}`, { name: likeName(name) })!;
  }

  /** Newest submission first. `name` may start with some of its folders. */
  named(name: string, offset: number, limit: number): Origin[] {
    return this.#select('named', IS_NAMED, { name: likeName(name) }, offset, limit).map(withState);
  }

  async of(path: string, offset: number, limit: number): Promise<Origin[]> {
    const found = this.#last?.path === path ? this.#last.found : (await this.#find(path)).found;
    return found.slice(offset, offset + limit).map(withState);
  }

  async identify(path: string): Promise<Identified> {
    const { found, stats, own } = await this.#find(path);
    const groups = [...Map.groupBy(found, ({ evidence }) => evidence)];
    return {
      counts: Object.fromEntries(groups.map(([evidence, { length }]) => [evidence, length])),
      total: found.length,
      isEmpty: stats.size === 0,
      isDeleted: own !== undefined && !found.length,
      namesakes: found.length ? 0 : this.countNamed(basename(path)),
    };
  }

  async #find(given: string): Promise<{ found: Found[]; stats: Stats; own?: Delivered }> {
    const path = resolve(given);
    const stats = await stat(path).catch((error: unknown) => Promise.reject(fileError(error, path, 'read')));
    if (!stats.isFile()) {
      const kind = stats.isDirectory() ? 'a folder' : 'a device or a pipe';
      throw new PerchError('not-a-file', `${path} is ${kind}. To see where a result came from, give the file itself.`);
    }
    const ledger = new Ledger(this.database);
    const own = ledger.at(path) ?? ledger.at(await realpath(path).catch(() => path));
    const isIntact = own?.stamp === stampOf(stats);
    const here = own ? this.#select(isIntact ? 'itself' : 'edited', 'path_key = @key', { key: keyOf(own.path!) }) : [];
    const found = isIntact ? here : [...here, ...(await this.#copies(path, stats, own !== undefined))];
    this.#last = { path: given, found };
    return { found, stats, own };
  }

  async #copies(path: string, stats: Stats, isPlaced: boolean): Promise<Found[]> {
    if (!stats.size) return [];
    const sized = this.#select('identical', "stamp GLOB @bytes || ' *' AND path NOT NULL", { bytes: `${stats.size}` });
    const { intact = [], gone = [] } = Object.groupBy(sized, stateOf);
    await (await opened(path)).close();
    // A result that can't be read is not known to be the same.
    const isSame = await pLimit(FILES_AT_ONCE).map(intact, (each) =>
      haveSameBytes(path, each.path!, stats.size).catch(() => false),
    );
    const same = intact.filter((_, place) => isSame[place]);
    const hasItsTime = ({ stamp }: Found): boolean =>
      !isPlaced && Math.abs(Number(stamp.split(' ')[1]) - stats.mtimeMs) <= TIME_SLACK_MS;
    return [...same, ...gone.filter(hasItsTime).map((each): Found => ({ ...each, evidence: 'likely' }))];
  }

  #select(evidence: Evidence, condition: string, values: object, offset = 0, limit = -1): Found[] {
    const found = this.rows<Found>(
      `SELECT @evidence AS evidence, page.*,
         coalesce((SELECT iif(json_valid(plan_json), plan_json ->> 'label', NULL) FROM jobs
                   WHERE jobs.submission = page.submission AND jobs.proc = page.proc), 'All jobs') AS label
       FROM (SELECT files.submission, proc, stamp, home, path, file, created_at AS submittedAt, studies.name AS study
             FROM ${FILES} LEFT JOIN studies USING (study) WHERE ${condition}
             ORDER BY files.submission DESC, proc, home LIMIT @limit OFFSET @offset) AS page`,
      { ...values, evidence, offset, limit },
    );
    return found.map((each) => ({ ...each, study: each.study || basename(each.file) }));
  }
}
