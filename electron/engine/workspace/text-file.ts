import { randomUUID } from 'node:crypto';
import { access, constants, open, readFile, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Encoding, TextFile } from '../../../core/api/workspace.ts';
import { PerchError } from '../../../core/errors.ts';
import { limits } from '../../../core/submit/limits.ts';
import { sizeInWords } from '../../../core/words.ts';
import { fileError } from './file-errors.ts';

const SAVE_AS_UTF8 = 'Open it in Notepad, choose File > Save as, and set Encoding to UTF-8.';

function refuseGarbled(path: string, text: string, encoding: Encoding): void {
  if (text.includes('\0')) {
    const message = `${path} is not plain text, or is UTF-16 without a byte order mark. ${SAVE_AS_UTF8}`;
    throw new PerchError('file-encoding', message);
  }
  const damage = text.indexOf('\uFFFD');
  if (damage < 0) return;
  const line = text.slice(0, damage).split('\n').length;
  const cause =
    encoding === 'utf-8'
      ? 'is saved as "ANSI" (Windows-1252 or another code page), not UTF-8'
      : `is not valid ${encoding.replace('-bom', '').toUpperCase()}`;
  throw new PerchError('file-encoding', `${path} ${cause}, so a letter on line ${line} can't be read. ${SAVE_AS_UTF8}`);
}

export async function readTextFile(name: string): Promise<TextFile> {
  const path = resolve(name);
  try {
    const found = await stat(path);
    if (!found.isFile() && !found.isDirectory()) {
      throw new PerchError('not-a-file', `${path} is a device or a pipe. Name an ordinary file instead.`);
    }
    if (found.size > limits.fileBytes) {
      const sizes = `${sizeInWords(found.size)}, and Perch reads up to ${sizeInWords(limits.fileBytes)}`;
      throw new PerchError('file-too-large', `${path} is ${sizes}. Check that it is the right file, or split it.`);
    }
    const bytes = await readFile(path);
    const text = legacyHookDecode(bytes);
    const mark = getBOMEncoding(bytes);
    const encoding = mark === 'utf-8' ? 'utf-8-bom' : (mark ?? 'utf-8');
    refuseGarbled(path, text, encoding);
    return { path, text, encoding };
  } catch (error) {
    throw fileError(error, path, 'read');
  }
}

export function encode({ text, encoding }: TextFile): Buffer {
  const marked = encoding === 'utf-8' ? text : `\uFEFF${text}`;
  const bytes = Buffer.from(marked, encoding.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** Writes beside the file and renames, so that a crash or a full disk leaves the old text whole. */
async function replaceFile(path: string, bytes: Buffer): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  // A rename would replace even a read-only file.
  if (old) await access(path, constants.W_OK);
  const temporary = join(dirname(path), `.perch-${randomUUID()}.tmp`);
  const handle = await open(temporary, 'wx');
  try {
    if (old) await handle.chmod(old.mode);
    await handle.writeFile(bytes);
    await handle.sync();
    await handle.close();
    await rename(temporary, path);
  } catch (error) {
    await handle.close();
    await rm(temporary, { force: true });
    throw error;
  }
}

export async function writeTextFile(file: TextFile): Promise<void> {
  try {
    await replaceFile(await realpath(file.path).catch(() => file.path), encode(file));
  } catch (error) {
    throw fileError(error, file.path, 'save');
  }
}
