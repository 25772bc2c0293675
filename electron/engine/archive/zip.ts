// Writes and unpacks zip files as streams. One that is unpacked came from someone else, and is not trusted.
import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, statfs } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';
import { PerchError } from '../../../core/errors.ts';
import { isWindowsName } from '../../../core/submit/paths.ts';
import { sizeInWords } from '../../../core/words.ts';
import { freePlace } from '../lifecycle/results/aside.ts';
import { fileError } from '../workspace/file-errors.ts';
import { patiently } from '../workspace/in-use.ts';
import { saveFile } from '../workspace/text-file.ts';

/** By its name in the zip file: a file's path, its bytes, or null for a folder. */
export type Entries = Map<string, string | Uint8Array | null>;

export async function writeZip(path: string, entries: Entries): Promise<void> {
  const zip = new (await import('yazl')).ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: NodeJS.ErrnoException) => output.destroy(fileError(error, error.path ?? path, 'read')));
  for (const [name, content] of entries) {
    if (content === null) zip.addEmptyDirectory(name);
    else if (typeof content === 'string') zip.addFile(content, name);
    else zip.addBuffer(Buffer.from(content), name);
  }
  zip.end();
  // Saving may not have begun to listen when a file turns out to be unreadable, and learns of it all the same.
  output.on('error', () => {});
  await saveFile(path, output);
}

const MOST_ENTRIES = 2_000_000;

async function extract(zip: ZipFile, entry: Entry, folder: string): Promise<void> {
  const { fileName, externalFileAttributes } = entry;
  if (process.platform === 'win32' && !fileName.split('/').every(isWindowsName))
    throw new Error(`Windows allows no name like ${fileName}`);
  const path = join(folder, fileName);
  await mkdir(fileName.endsWith('/') ? path : dirname(path), { recursive: true });
  if (fileName.endsWith('/')) return;
  let sum = 0;
  await pipeline(
    await zip.openReadStreamPromise(entry),
    async function* (pieces: AsyncIterable<Buffer>) {
      for await (const piece of pieces) {
        sum = crc32(piece, sum);
        yield piece;
      }
    },
    // A link becomes a plain file, so that nothing is written through it.
    createWriteStream(path, { flags: 'wx', mode: (externalFileAttributes >>> 16) & 0o100 ? 0o777 : 0o666 }),
  );
  if (sum !== entry.crc32) throw new Error(`${fileName} is damaged`);
}

/**
 * Makes a new folder in `parent`, whole or not at all, and gives its path. `accept` sees the names before anything is
 * written.
 */
export async function unpackZip(path: string, parent: string, accept: (names: string[]) => void): Promise<string> {
  let zip: ZipFile | undefined;
  let growing: string | undefined;
  try {
    // It refuses names that lead out of the folder, and entries that are larger than they say.
    zip = await (await import('yauzl')).openPromise(path, { autoClose: false });
    if (zip.entryCount > MOST_ENTRIES) throw new Error(`it has over ${MOST_ENTRIES.toLocaleString('en')} files`);
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    accept(entries.map(({ fileName }) => fileName));
    const bytes = entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
    const { bavail, bsize } = await statfs(parent);
    if (bytes > bavail * bsize)
      throw new PerchError('disk-full', `The study needs ${sizeInWords(bytes)}, which ${parent} has no room for.`);
    const within = join((growing = await mkdtemp(join(parent, '.perch-'))), 'files');
    for (const entry of entries) await extract(zip, entry, within);
    const { base } = parse(freePlace(join(parent, parse(path).name.replaceAll('.', ' ').trim() || 'Study')));
    await patiently(() => rename(within, join(parent, base)));
    return join(parent, base);
  } catch (error) {
    const { syscall, code, message, path: failed } = error as NodeJS.ErrnoException;
    if (error instanceof PerchError) throw error;
    if (syscall && code !== 'EEXIST')
      throw failed === path ? fileError(error, path, 'read') : fileError(error, parent, 'save');
    const cause =
      code === 'EEXIST' ? `it has two files called ${basename(failed!)}` : message.replace(/\. .*|\.$/s, '');
    throw new PerchError('bad-archive', `Perch can’t unpack ${basename(path)}: ${cause}. Ask for a new copy.`);
  } finally {
    zip?.close();
    if (growing) await rm(growing, { recursive: true, force: true, maxRetries: 3 });
  }
}
