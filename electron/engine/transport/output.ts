import type { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

/** A program's output as text, or sent on to `sink` as it comes. */
export async function takeOutput(source: AsyncIterable<Buffer>, sink?: Writable): Promise<string> {
  if (!sink) return text(source);
  await pipeline(source, sink);
  return '';
}
