import { addAbortListener } from 'node:events';
import { open } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { SFTPWrapper, Stats } from 'ssh2';
import { cancelled, changedMeanwhile, explainFor, stopIfCancelled } from '../failures.ts';
import type { PutOptions } from '../transport.ts';
import type { Callback } from './line.ts';
import { lend } from './reuse-memory.ts';

type Request = <Value = void>(path: string, send: (sftp: SFTPWrapper, done: Callback<Value>) => void) => Promise<Value>;

interface Source {
  bytes: number;
  fill(buffer: Buffer, position: number): Promise<void>;
}

/** Just under the largest request that OpenSSH takes. ssh2 splits it for other servers. */
export const CHUNK_BYTES = 254 * 1024;
const REQUEST_BYTES = 256 * 1024;
/** Every server takes this much in one request. */
const SMALL_BYTES = 31_000;
const BLOCK_BYTES = 4 * CHUNK_BYTES;
const BLOCKS_PER_FILE = 4;
/** Only this much at the end of a half-sent file can have gaps. */
const UNCONFIRMED_BYTES = BLOCKS_PER_FILE * BLOCK_BYTES;
/** Bounds what still has to cross the line after Cancel. */
const CHUNKS_AT_ONCE = 32;
/** SFTP's flags for "write" and "create". */
const KEEP_CONTENTS = 0x02 | 0x08;

/** Writes files over SFTP without waiting for each answer: a small file takes two round trips. */
export class SftpPut {
  readonly #request: Request;
  readonly #chunkTurn = pLimit(CHUNKS_AT_ONCE);
  readonly #spares: Buffer[] = [];

  constructor(request: Request) {
    this.#request = request;
  }

  async put(localPath: string, path: string, options: PutOptions): Promise<void> {
    stopIfCancelled(options.signal);
    const file = await open(localPath, 'r').catch(explainFor(localPath));
    const fill = async (buffer: Buffer, position: number): Promise<void> => {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, position).catch(explainFor(localPath));
      if (bytesRead < buffer.length) throw changedMeanwhile(localPath);
      await options.afterRead?.();
    };
    try {
      const { size } = await file.stat().catch(explainFor(localPath));
      // Writing over a file would change it under its other names too. Opening it tells of any real trouble.
      if (!options.resume) this.#request(path, (sftp, done) => sftp.unlink(path, done)).catch(() => {});
      await this.#upload(path, { bytes: size, fill }, options);
    } finally {
      await file.close();
    }
  }

  write(path: string, content: Buffer): Promise<void> {
    const fill = async (buffer: Buffer, position: number): Promise<void> => void content.copy(buffer, 0, position);
    return this.#upload(path, { bytes: content.length, fill }, {});
  }

  async #upload(path: string, source: Source, options: PutOptions): Promise<void> {
    const { mode, resume } = options;
    const whole = source.bytes <= SMALL_BYTES ? Buffer.allocUnsafe(source.bytes) : undefined;
    if (whole) await source.fill(whole, 0);
    const flags = resume ? KEEP_CONTENTS : 'w';
    const handle = await this.#request<Buffer>(path, (sftp, done) => sftp.open(path, flags, { mode }, done));
    const close = (): Promise<void> => this.#request(path, (sftp, done) => sftp.close(handle, done));
    const writeAt = (position: number, chunk: Buffer): Promise<void> => this.#writeAt(path, handle, position, chunk);
    try {
      const start = resume && source.bytes > UNCONFIRMED_BYTES ? await this.#confirmedBytes(path, handle) : 0;
      if (start) options.onResume?.(start);
      if (!whole) await this.#inOrder(source, start, writeAt, options);
    } catch (error) {
      close().catch(() => {});
      throw error;
    }
    // A server carries out the requests on one file in order.
    await Promise.all([
      whole && writeAt(0, whole),
      mode !== undefined && this.#request(path, (sftp, done) => sftp.fchmod(handle, mode, done)),
      close(),
    ]);
    if (whole) options.onProgress?.(source.bytes);
  }

  async #writeAt(path: string, handle: Buffer, position: number, chunk: Buffer): Promise<void> {
    const write = (sftp: SFTPWrapper, done: Callback<void>): void =>
      sftp.write(handle, chunk, 0, chunk.length, position, done);
    if (chunk.length < CHUNK_BYTES) return this.#request(path, write);
    const spare = this.#spares.pop() ?? Buffer.allocUnsafe(REQUEST_BYTES);
    await this.#request(path, (sftp, done) => lend(spare, () => write(sftp, done)));
    this.#spares.push(spare);
  }

  async #confirmedBytes(path: string, handle: Buffer): Promise<number> {
    const { size } = await this.#request<Stats>(path, (sftp, done) => sftp.fstat(handle, done));
    return Math.max(0, size - UNCONFIRMED_BYTES);
  }

  /** A block goes out only when the one that last used its buffer is confirmed. */
  async #inOrder(
    { bytes, fill }: Source,
    start: number,
    writeAt: (position: number, chunk: Buffer) => Promise<void>,
    { signal, onProgress }: PutOptions,
  ): Promise<void> {
    const stopped = Promise.withResolvers<never>();
    let hasStopped = false;
    stopped.promise.catch(() => (hasStopped = true));
    const watching = signal && addAbortListener(signal, () => stopped.reject(cancelled()));
    let bytesDone = start;
    const sendChunk = async (position: number, chunk: Buffer): Promise<void> => {
      if (hasStopped) return;
      await writeAt(position, chunk);
      if (!hasStopped) onProgress?.((bytesDone += chunk.length));
    };
    const sendBlock = async (position: number, block: Buffer): Promise<Buffer> => {
      const chunks: Promise<void>[] = [];
      for (let at = 0; at < block.length; at += CHUNK_BYTES) {
        chunks.push(this.#chunkTurn(sendChunk, position + at, block.subarray(at, at + CHUNK_BYTES)));
      }
      await Promise.all(chunks).catch(stopped.reject);
      return block;
    };
    try {
      const underWay: Promise<Buffer>[] = [];
      for (let position = start; position < bytes; position += BLOCK_BYTES) {
        const length = Math.min(BLOCK_BYTES, bytes - position);
        const free = underWay.length === BLOCKS_PER_FILE ? underWay.shift()! : Buffer.allocUnsafe(length);
        const block = (await Promise.race([stopped.promise, free])).subarray(0, length);
        await fill(block, position);
        underWay.push(sendBlock(position, block));
      }
      await Promise.race([stopped.promise, Promise.all(underWay)]);
    } finally {
      hasStopped = true;
      watching?.[Symbol.dispose]();
    }
  }
}
