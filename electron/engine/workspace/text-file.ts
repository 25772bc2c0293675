import { isAscii, isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { access, constants, open, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { Encoding, TextFile } from '../../../core/api/workspace.ts';
import { codePages, isCodePage, type CodePage } from '../../../core/code-pages.ts';
import { PerchError } from '../../../core/errors.ts';
import { limits } from '../../../core/submit/refusal.ts';
import { sizeInWords } from '../../../core/words.ts';
import { decode, encode } from './encodings.ts';
import { fileError } from './file-errors.ts';
import { patiently } from './in-use.ts';

export type TextReader = (path: string) => Promise<TextFile>;

const SAVE_AS_UTF8 = 'Open it in Notepad, choose File > Save as, and set Encoding to UTF-8.';
const SAMPLE_BYTES = 120;

async function bytesOf(path: string): Promise<Buffer> {
  try {
    const found = await stat(path);
    if (!found.isFile() && !found.isDirectory()) {
      throw new PerchError('not-a-file', `${path} is a device or a pipe. Name an ordinary file instead.`);
    }
    if (found.size > limits.fileBytes) {
      const sizes = `${sizeInWords(found.size)}, and Perch reads up to ${sizeInWords(limits.fileBytes)}`;
      throw new PerchError('file-too-large', `${path} is ${sizes}. Check that it is the right file, or split it.`);
    }
    return await patiently(() => readFile(path));
  } catch (error) {
    throw fileError(error, path, 'read');
  }
}

function refuseGarbled({ path, text, encoding }: TextFile, bytes: Buffer): void {
  if (text.includes('\0')) {
    const message = `${path} is not plain text, or is UTF-16 without a byte order mark. ${SAVE_AS_UTF8}`;
    throw new PerchError('not-text', message);
  }
  const damage = text.indexOf('\uFFFD');
  if (damage < 0 || (encoding.startsWith('utf-8') && isUtf8(bytes))) return;
  const effect = `so a letter on line ${text.slice(0, damage).split('\n').length} can't be read`;
  if (encoding !== 'utf-8' && !isCodePage(encoding)) {
    const name = encoding.replace('-bom', '').toUpperCase();
    throw new PerchError('not-text', `${path} is not valid ${name}, ${effect}. ${SAVE_AS_UTF8}`);
  }
  const cause = isCodePage(encoding) ? `is not in ${codePages[encoding].label}` : 'is saved as "ANSI", not UTF-8';
  const advice = 'Name its encoding (the command takes --encoding windows-1252).';
  throw new PerchError('file-encoding', `${basename(path)} ${cause}, ${effect}. ${advice}`);
}

/** A file that has been saved as UTF-8 since its code page was named must not be read in it: ü would become Ã¼. */
function encodingOf(bytes: Buffer, codePage: CodePage | undefined): Encoding {
  const mark = getBOMEncoding(bytes);
  if (mark) return mark === 'utf-8' ? 'utf-8-bom' : mark;
  return codePage && (isAscii(bytes) || !isUtf8(bytes)) ? codePage : 'utf-8';
}

/** An "ANSI" file is refused unless its code page is named. */
export async function readTextFile(name: string, codePage?: CodePage): Promise<TextFile> {
  const path = resolve(name);
  const bytes = await bytesOf(path);
  const encoding = encodingOf(bytes, codePage);
  const file = { path, text: await decode(bytes, encoding), encoding };
  refuseGarbled(file, bytes);
  return file;
}

/** The first line that reads differently from one code page to another. Of a long line, the part that does. */
export async function firstAnsiLine(path: string): Promise<{ line: number; bytes: Buffer }> {
  const bytes = await bytesOf(path);
  const letter = Math.max(
    bytes.findIndex((byte) => byte > 0x7f),
    0,
  );
  const before = bytes.toString('latin1', 0, letter).split('\n');
  const start = letter - Math.min(before.at(-1)!.length, SAMPLE_BYTES / 2);
  const sample = bytes.subarray(start, start + SAMPLE_BYTES);
  const end = sample.findIndex((byte) => byte === 0x0a || byte === 0x0d);
  return { line: before.length, bytes: end < 0 ? sample : sample.subarray(0, end) };
}

type Content = Uint8Array | Iterable<string> | AsyncIterable<Uint8Array>;

/** Writes beside the file and renames, so that a crash or a full disk leaves the old text whole. */
async function replaceFile(path: string, bytes: Content): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  // Windows would only say that it is not permitted.
  if (old?.isDirectory()) throw Object.assign(new Error(`${path} is a folder`), { code: 'EISDIR' });
  // A rename would replace even a read-only file.
  if (old) await access(path, constants.W_OK);
  const temporary = join(dirname(path), `.perch-${randomUUID()}.tmp`);
  const handle = await open(temporary, 'wx');
  try {
    if (old) await handle.chmod(old.mode);
    await writeFile(handle, bytes);
    await handle.sync();
    await handle.close();
    await patiently(() => rename(temporary, path));
  } catch (error) {
    await handle.close();
    await patiently(() => rm(temporary, { force: true })).catch(() => {});
    throw error;
  }
}

export async function saveFile(path: string, content: Content): Promise<void> {
  try {
    await replaceFile(await realpath(path).catch(() => path), content);
  } catch (error) {
    throw fileError(error, path, 'save');
  }
}

export const writeTextFile = async (file: TextFile): Promise<void> => saveFile(file.path, await encode(file));
