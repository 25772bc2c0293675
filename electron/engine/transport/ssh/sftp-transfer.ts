import pLimit from 'p-limit';
import type { SFTPWrapper, Stats } from 'ssh2';
import { changedMeanwhile, explainFor, stopIfCancelled } from '../failures.ts';
import type { PutOptions, TransferOptions } from '../transport.ts';
import type { Callback, Line } from './line.ts';
import { saveInOrder } from './save-in-order.ts';
import { CHUNK_BYTES, SftpPut } from './sftp-put.ts';

const CHUNKS_PER_FILE = 16;
/** Bounds open files, and chunks in memory, however many transfers are asked for at once. */
const AT_ONCE = 128;

/** Files' contents over SFTP. Requests go out without waiting for one another: a small file takes two round trips. */
export class SftpTransfer {
  readonly #line: Line;
  readonly #sftp: SFTPWrapper;
  readonly #writer = new SftpPut((path, send) => this.request(path, send));
  readonly #fileTurn = pLimit(AT_ONCE);
  readonly #chunkTurn = pLimit(AT_ONCE);

  constructor(line: Line, sftp: SFTPWrapper) {
    this.#line = line;
    this.#sftp = sftp;
  }

  request<Value = void>(path: string, send: (sftp: SFTPWrapper, done: Callback<Value>) => void): Promise<Value> {
    return this.#line.request<Value>((done) => send(this.#sftp, done)).catch(explainFor(path, this.#line.host));
  }

  put(localPath: string, path: string, options: PutOptions): Promise<void> {
    return this.#fileTurn(() => this.#writer.put(localPath, path, options));
  }

  write(path: string, content: Buffer): Promise<void> {
    return this.#fileTurn(() => this.#writer.write(path, content));
  }

  get(path: string, localPath: string, options: TransferOptions & { resume?: boolean }): Promise<void> {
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
        const source = { size, chunkBytes: CHUNK_BYTES, chunksAhead: CHUNKS_PER_FILE };
        await saveInOrder(localPath, { ...source, read: (...part) => this.#chunkTurn(readChunk, ...part) }, options);
      } finally {
        this.#release(path, handle);
      }
    });
  }

  async *read(path: string, start: number): AsyncGenerator<Buffer> {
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
