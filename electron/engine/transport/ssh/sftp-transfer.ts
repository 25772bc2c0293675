import { addAbortListener } from 'node:events';
import { open, stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import pLimit from 'p-limit';
import type { SFTPWrapper, Stats } from 'ssh2';
import { cancelled, changedMeanwhile, explainFor, stopIfCancelled } from '../failures.ts';
import type { PutOptions, TransferOptions } from '../transport.ts';
import type { Callback, Line } from './line.ts';

interface Source {
  bytes: number;
  fill(buffer: Buffer, position: number): Promise<void>;
}

/** Just under the largest request that OpenSSH takes. ssh2 splits it for other servers. */
const CHUNK_BYTES = 254 * 1024;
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

const CHUNKS_PER_FILE = 16;
/** Bounds open files, and chunks in memory, however many transfers are asked for at once. */
const AT_ONCE = 128;

/** Files' contents over SFTP. Requests go out without waiting for one another: a small file takes two round trips. */
export class SftpTransfer {
  protected readonly line: Line;
  readonly #sftp: SFTPWrapper;
  readonly #fileTurn = pLimit(AT_ONCE);
  readonly #readTurn = pLimit(AT_ONCE);
  readonly #writeTurn = pLimit(CHUNKS_AT_ONCE);

  constructor(line: Line, sftp: SFTPWrapper) {
    this.line = line;
    this.#sftp = sftp;
  }

  protected request<Value = void>(
    path: string,
    send: (sftp: SFTPWrapper, done: Callback<Value>) => void,
  ): Promise<Value> {
    return this.line.request<Value>((done) => send(this.#sftp, done)).catch(explainFor(path, this.line.host));
  }

  put(localPath: string, path: string, options: PutOptions = {}): Promise<void> {
    return this.#fileTurn(() => this.#put(localPath, path, options));
  }

  write(path: string, data: string | Uint8Array): Promise<void> {
    const content = Buffer.from(data);
    const fill = async (buffer: Buffer, position: number): Promise<void> => void content.copy(buffer, 0, position);
    return this.#fileTurn(() => this.#upload(path, { bytes: content.length, fill }, {}));
  }

  get(path: string, localPath: string, options: TransferOptions & { resume?: boolean } = {}): Promise<void> {
    return this.#fileTurn(async () => {
      stopIfCancelled(options.signal);
      const described = this.request<Stats>(path, (sftp, done) => sftp.stat(path, done));
      described.catch(() => {});
      const handle = await this.request<Buffer>(path, (sftp, done) => sftp.open(path, 'r', done));
      try {
        const { size } = await described;
        const readChunk = async (start: number, length: number): Promise<Buffer> => {
          const chunk = await this.#readAt(path, handle, start, length);
          if (!chunk.length) throw changedMeanwhile(path);
          if (chunk.length === length) return chunk;
          return Buffer.concat([chunk, await readChunk(start + chunk.length, length - chunk.length)]);
        };
        await saveInOrder(localPath, size, (...part) => this.#readTurn(readChunk, ...part), options);
      } finally {
        this.#release(path, handle);
      }
    });
  }

  read(path: string, start: number = 0): Readable {
    return Readable.from(this.#chunksOf(path, start), { objectMode: false });
  }

  async *#chunksOf(path: string, start: number): AsyncGenerator<Buffer> {
    const handle = await this.request<Buffer>(path, (sftp, done) => sftp.open(path, 'r', done));
    try {
      for (let position = start; ;) {
        const chunk = await this.#readAt(path, handle, position, CHUNK_BYTES);
        if (!chunk.length) return;
        position += chunk.length;
        yield chunk;
      }
    } finally {
      this.#release(path, handle);
    }
  }

  async #put(localPath: string, path: string, options: PutOptions): Promise<void> {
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
      if (!options.resume) this.request(path, (sftp, done) => sftp.unlink(path, done)).catch(() => {});
      await this.#upload(path, { bytes: size, fill }, options);
    } finally {
      await file.close();
    }
  }

  async #upload(path: string, source: Source, options: PutOptions): Promise<void> {
    const { mode, resume } = options;
    const whole = source.bytes <= SMALL_BYTES ? Buffer.allocUnsafe(source.bytes) : undefined;
    if (whole) await source.fill(whole, 0);
    // A half-sent file must stay writable, or it could not be resumed.
    const writable = mode && mode | 0o200;
    const flags = resume ? KEEP_CONTENTS : 'w';
    const handle = await this.request<Buffer>(path, (sftp, done) => sftp.open(path, flags, { mode: writable }, done));
    const close = (): Promise<void> => this.request(path, (sftp, done) => sftp.close(handle, done));
    const writeAt = (position: number, chunk: Buffer): Promise<void> =>
      this.request(path, (sftp, done) => sftp.write(handle, chunk, 0, chunk.length, position, done));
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
      mode !== undefined && this.request(path, (sftp, done) => sftp.fchmod(handle, mode, done)),
      close(),
    ]);
    if (whole) options.onProgress?.(source.bytes);
  }

  async #confirmedBytes(path: string, handle: Buffer): Promise<number> {
    const { size } = await this.request<Stats>(path, (sftp, done) => sftp.fstat(handle, done));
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
        chunks.push(this.#writeTurn(sendChunk, position + at, block.subarray(at, at + CHUNK_BYTES)));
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

  async #readAt(path: string, handle: Buffer, position: number, length: number): Promise<Buffer> {
    const buffer = Buffer.allocUnsafe(length);
    const count = await this.request<number>(path, (sftp, done) =>
      sftp.read(handle, buffer, 0, length, position, done),
    );
    return buffer.subarray(0, count);
  }

  /** Closes a file where the outcome makes no difference, and so is not worth a round trip. */
  #release(path: string, handle: Buffer): void {
    this.request(path, (sftp, done) => sftp.close(handle, done)).catch(() => {});
  }
}

/** Reads ahead but writes in order, so that whenever it is stopped the local file is a true beginning of the source. */
async function saveInOrder(
  localPath: string,
  size: number,
  read: (position: number, length: number) => Promise<Buffer>,
  { resume, signal, onProgress }: TransferOptions & { resume?: boolean },
): Promise<void> {
  const explain = explainFor(localPath);
  const kept = (resume && (await stat(localPath).catch(() => undefined))?.size) || 0;
  let saved = kept > size ? 0 : kept;
  const file = await open(localPath, saved ? 'r+' : 'w').catch(explain);
  try {
    if (saved) onProgress?.(saved);
    const coming: Promise<Buffer>[] = [];
    for (let asked = saved; saved < size;) {
      stopIfCancelled(signal);
      for (; asked < size && coming.length < CHUNKS_PER_FILE; asked += CHUNK_BYTES) {
        coming.push(read(asked, Math.min(CHUNK_BYTES, size - asked)));
        // Only the first failure is awaited.
        coming.at(-1)!.catch(() => {});
      }
      const chunk = await coming.shift()!;
      for (let done = 0; done < chunk.length;) {
        done += (await file.write(chunk, done, chunk.length - done, saved + done).catch(explain)).bytesWritten;
      }
      saved += chunk.length;
      onProgress?.(saved);
    }
    // The access point's copy is removed next, so this one must outlast a power cut.
    await file.datasync().catch(explain);
  } finally {
    await file.close().catch(explain);
  }
}
