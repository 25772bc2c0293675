import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, type BigIntStats } from 'node:fs';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { remembered } from '../../../../core/remember.ts';
import { UNKNOWN } from '../../../../core/study/provenance/made-from.ts';
import type { ProvenanceStore } from '../../store/provenance-store.ts';
import { isSettled, statOf, versionStamp } from '../../workspace/file-versions.ts';

/** A submit reads a larger file while it is being sent, and not before. */
export const LARGE_BYTES: number = 4 * 2 ** 20;
/** From this size a file is worth a thread, which leaves the engine's own free to send it. */
const THREAD_BYTES = 64 * 2 ** 20;
const FILES_AT_ONCE = 8;

/** Stands for the digest of a large file until that has been worked out. */
export const pendingDigest = (stats: BigIntStats): string => `stamp ${versionStamp(stats)}`;

const READING_THREAD = `
  const { parentPort, workerData } = require('node:worker_threads');
  const { openSync, readSync } = require('node:fs');
  const [file, buffer, hash] = [openSync(workerData), Buffer.alloc(2 ** 20), require('node:crypto').createHash('sha256')];
  for (let bytes; (bytes = readSync(file, buffer)); ) hash.update(buffer.subarray(0, bytes));
  parentPort.postMessage(hash.digest('base64url'));`;

async function sha256Of(path: string, bytes: number, signal?: AbortSignal): Promise<string> {
  if (bytes < THREAD_BYTES) {
    const hash = createHash('sha256');
    for await (const piece of createReadStream(path, { highWaterMark: Math.min(bytes + 1, 2 ** 20) }))
      hash.update(piece);
    return hash.digest('base64url');
  }
  // Its file is closed when it ends.
  const thread = new Worker(READING_THREAD, { eval: true, workerData: path, execArgv: [] });
  const [digest] = await once(thread, 'message', { signal }).finally(() => thread.terminate());
  return digest;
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
    return this.#store.digest(path, versionStamp(stats));
  }

  /** Of the file as `stats` describe it. `UNKNOWN` if it can't be read, or is written to meanwhile. */
  async of(path: string, stats: BigIntStats): Promise<string> {
    const key = `${path}\0${versionStamp(stats)}`;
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
    const digest = await sha256Of(path, bytes, this.#closing);
    const after = statOf(path);
    if (after?.size !== stats.size || after.mtimeNs !== stats.mtimeNs) return UNKNOWN;
    if (!wasSettled || versionStamp(after) !== versionStamp(stats)) return digest;
    this.#unsaved.push({ path, stamp: versionStamp(stats), digest });
    if (bytes > LARGE_BYTES) this.#unsaved.push({ path: pendingDigest(stats), stamp: '', digest });
    return digest;
  }
}
