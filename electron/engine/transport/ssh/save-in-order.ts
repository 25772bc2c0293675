import { open, stat } from 'node:fs/promises';
import { explainFor, stopIfCancelled } from '../failures.ts';
import type { TransferOptions } from '../transport.ts';

interface Source {
  size: number;
  chunkBytes: number;
  chunksAhead: number;
  read(position: number, length: number): Promise<Buffer>;
}

/** Reads ahead but writes in order, so that whenever it is stopped the local file is a true beginning of the source. */
export async function saveInOrder(
  localPath: string,
  { size, chunkBytes, chunksAhead, read }: Source,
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
      for (; asked < size && coming.length < chunksAhead; asked += chunkBytes) {
        coming.push(read(asked, Math.min(chunkBytes, size - asked)));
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
