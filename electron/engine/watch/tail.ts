import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { JobOutput } from '../../../core/api/watch.ts';
import type { Transport } from '../transport/transport.ts';
import { fileError } from '../workspace/file-errors.ts';

/** How much of a file's end is shown. Even, so that UTF-16 is cut between characters. */
export const TAIL_BYTES = 64 * 1024;

const NOT_TEXT = 'This file is not text.';
const NOT_TEXT_YET = 'This is not plain text. If it is UTF-16, as PowerShell writes, it shows once the job has ended.';

/**
 * The end of a file as a terminal would show it: without colour codes, and with only the last of a redrawn line.
 * `start` is the file's first bytes, where they can be had, for its byte order mark.
 */
export function tailOf(bytes: Buffer, isLive: boolean, start?: Buffer): JobOutput {
  const whole = legacyHookDecode(bytes, (start && getBOMEncoding(start)) ?? 'utf-8');
  if (whole.includes('\0')) return { absent: start ? NOT_TEXT : NOT_TEXT_YET };
  const isCut = bytes.length >= TAIL_BYTES;
  const lines = stripVTControlCharacters(whole).split('\n');
  // The first line is only the end of one.
  if (isCut && lines.length > 2) lines.shift();
  return { text: lines.map((line) => line.split('\r').findLast(Boolean) ?? '').join('\n'), isCut, isLive };
}

type FileEnd = { bytes: Buffer; start: Buffer; isWhole: boolean };

async function readEnd(read: (start: number) => Readable, size: number, most: number = TAIL_BYTES): Promise<FileEnd> {
  const bytes = await buffer(read(Math.max(0, size - most)));
  const [start] = size > most ? await read(0).take(1).toArray() : [bytes];
  return { bytes, start, isWhole: size <= most };
}

export async function localTail(path: string): Promise<JobOutput | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  try {
    const { bytes, start } = await readEnd((start) => createReadStream(path, { start }), stats.size);
    return { ...tailOf(bytes, false, start), path };
  } catch (error) {
    return { absent: fileError(error, path, 'read').message, path };
  }
}

export async function remoteEnd(transport: Transport, path: string, most?: number): Promise<FileEnd | undefined> {
  const entry = await transport.stat(path);
  return entry?.kind === 'file' ? readEnd((start) => transport.read(path, start), entry.bytes, most) : undefined;
}
