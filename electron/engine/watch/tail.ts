import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { JobOutput } from '../../../core/api/watch.ts';
import type { Transport } from '../transport/transport.ts';

/** How much of a file's end is shown. Even, so that UTF-16 is cut between characters. */
export const TAIL_BYTES = 64 * 1024;

/** The end of a file has no byte order mark, but Windows PowerShell's UTF-16 shows in its line ends. */
const UTF16_LINE_END = Buffer.from('\r\n', 'utf16le');

/** The end of a file as a terminal would show it: without colour codes, and with only the last of a redrawn line. */
export function tailOf(bytes: Buffer, isLive: boolean): JobOutput {
  const whole = legacyHookDecode(bytes, bytes.includes(UTF16_LINE_END) ? 'utf-16le' : 'utf-8');
  if (whole.includes('\0')) return { absent: 'This file is not text.' };
  const isCut = bytes.length >= TAIL_BYTES;
  const lines = stripVTControlCharacters(whole).split('\n');
  // The first line is only the end of one.
  if (isCut && lines.length > 2) lines.shift();
  return { text: lines.map((line) => line.split('\r').findLast(Boolean) ?? '').join('\n'), isCut, isLive };
}

const startOfTail = (bytes: number): number => Math.max(0, bytes - TAIL_BYTES);

export async function localTail(path: string): Promise<JobOutput | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  const output = tailOf(await buffer(createReadStream(path, { start: startOfTail(stats.size) })), false);
  return 'text' in output ? { ...output, path } : output;
}

export async function remoteTail(transport: Transport, path: string, isLive: boolean): Promise<JobOutput | undefined> {
  const entry = await transport.stat(path);
  if (entry?.kind !== 'file') return undefined;
  return tailOf(await buffer(transport.read(path, startOfTail(entry.bytes))), isLive);
}
