import { hash, subtle } from 'node:crypto';
import { statSync, type BigIntStats } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import { remembered } from '../../../../core/remember.ts';
import { UNKNOWN } from '../../../../core/study/provenance/made-from.ts';
import type { ProvenanceStore } from '../../store/provenance-store.ts';
import { versionStamp } from '../../workspace/deck-scan.ts';

/** A larger file's digest is that of its pieces' digests, which other threads work out side by side. */
export const PIECE_BYTES: number = 4 * 2 ** 20;
const PIECES_AT_ONCE = 3;
const FILES_AT_ONCE = 8;

export function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The time of the last change gives away an edit even where the modified time was put back. */
export const stampOf = (stats: BigIntStats | undefined): string => (stats ? versionStamp(stats) : 'none');

/** Stands for the digest of a large file until that has been worked out. */
export const pendingDigest = (stats: BigIntStats): string => `stamp ${stampOf(stats)}`;

/** Whether any further edit would change its stamp. FAT's clock ticks every two seconds. */
export const isSettled = ({ mtimeNs, ctimeNs }: BigIntStats): boolean =>
  [mtimeNs, ctimeNs].every(
    (time) => Math.abs(Date.now() - Number(time / 1_000_000n)) >= (time % 1_000_000_000n ? 20 : 2000),
  );

async function digestOfPieces(path: string, bytes: number, signal?: AbortSignal): Promise<string> {
  const file = await open(path);
  const digests: Buffer[] = [];
  let next = 0;
  async function work(): Promise<void> {
    const buffer = Buffer.allocUnsafe(PIECE_BYTES);
    for (let piece = next++; piece * PIECE_BYTES < bytes; piece = next++) {
      signal?.throwIfAborted();
      let filled = 0;
      // A network drive may give less than was asked for.
      for (let read = 1; read && filled < PIECE_BYTES; filled += read) {
        read = (await file.read(buffer, filled, PIECE_BYTES - filled, piece * PIECE_BYTES + filled)).bytesRead;
      }
      digests[piece] = Buffer.from(await subtle.digest('SHA-256', buffer.subarray(0, filled)));
    }
  }
  await Promise.all(Array.from({ length: PIECES_AT_ONCE }, work)).finally(() => file.close());
  return hash('sha256', Buffer.concat(digests), 'base64url');
}

/** The digests of the user's files. A file is read again only when its stamp has changed. */
export class Digests {
  readonly #store: ProvenanceStore;
  readonly #closing: AbortSignal | undefined;
  readonly #turns = pLimit(FILES_AT_ONCE);
  readonly #underWay = new Map<string, Promise<string>>();
  #unsaved: Parameters<ProvenanceStore['saveDigests']>[0] = [];

  /** `closing` ends the reading of large files, which nobody may be waiting for. */
  constructor(store: ProvenanceStore, closing?: AbortSignal) {
    this.#store = store;
    this.#closing = closing;
  }

  /** The digest that a `pendingDigest` stands for, once that is known. Any other is itself. */
  resolved(digest: string): string {
    return (digest.startsWith('stamp ') && this.#store.digest(digest, '')) || digest;
  }

  known(path: string, stats: BigIntStats): string | undefined {
    return this.#store.digest(path, stampOf(stats));
  }

  /** Of the file as `stats` describe it. `UNKNOWN` if it can't be read, or is written to meanwhile. */
  async of(path: string, stats: BigIntStats): Promise<string> {
    const key = `${path}\0${stampOf(stats)}`;
    const read = (): Promise<string> =>
      this.#turns(() => this.#read(path, stats))
        .catch(() => UNKNOWN)
        .finally(() => this.#underWay.delete(key));
    return this.known(path, stats) ?? remembered(this.#underWay, key, read);
  }

  /** Many at once, since each write waits for the disk. */
  save(): void {
    try {
      if (this.#unsaved.length) this.#store.saveDigests(this.#unsaved);
    } catch {
      // With a full disk the files are only read again.
    }
    this.#unsaved = [];
  }

  async #read(path: string, stats: BigIntStats): Promise<string> {
    const [bytes, wasSettled] = [Number(stats.size), isSettled(stats)];
    const digest =
      bytes > PIECE_BYTES
        ? await digestOfPieces(path, bytes, this.#closing)
        : hash('sha256', await readFile(path), 'base64url');
    const after = statOf(path);
    if (after?.size !== stats.size || after.mtimeNs !== stats.mtimeNs) return UNKNOWN;
    if (!wasSettled || stampOf(after) !== stampOf(stats)) return digest;
    this.#unsaved.push({ path, stamp: stampOf(stats), digest });
    if (bytes > PIECE_BYTES) this.#unsaved.push({ path: pendingDigest(stats), stamp: '', digest });
    return digest;
  }
}
