// Bytes to text and back, always in a known encoding: the one that a byte order mark or the user names, or UTF-8.
import { Readable } from 'node:stream';
import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import type { Encoding, TextFile } from '../../../core/api/workspace.ts';
import { codePages, isCodePage, type CodePage } from '../../../core/code-pages.ts';
import { PerchError } from '../../../core/errors.ts';

/** Its tables are large, and most files need none. */
const withCodePages = (): Promise<typeof import('@exodus/bytes/encoding.js')> => import('@exodus/bytes/encoding.js');

export async function decode(bytes: Uint8Array, encoding: Encoding): Promise<string> {
  return isCodePage(encoding) ? (await withCodePages()).legacyHookDecode(bytes, encoding) : legacyHookDecode(bytes);
}

/** Text in pieces, for what may exceed V8's longest string. It is UTF-8 unless marked, as PowerShell's UTF-16 is. */
export function decoded(bytes: Readable): Readable {
  return Readable.from(
    (async function* (): AsyncGenerator<string> {
      let decoder: InstanceType<typeof TextDecoder> | undefined;
      for await (const piece of bytes) {
        yield (decoder ??= new TextDecoder(getBOMEncoding(piece) ?? 'utf-8')).decode(piece, { stream: true });
      }
      if (decoder) yield decoder.decode();
    })(),
  );
}

async function encoderFor(codePage: CodePage): Promise<(text: string) => Uint8Array> {
  return codePage.startsWith('windows-')
    ? createSinglebyteEncoder(codePage)
    : (await import('@exodus/bytes/multi-byte.js')).createMultibyteEncoder(codePage);
}

async function encodeIn(codePage: CodePage, { path, text }: TextFile): Promise<Uint8Array> {
  const encoder = await encoderFor(codePage);
  const decoder = new (await withCodePages()).TextDecoder(codePage);
  // Some code pages write a look-alike for a letter that they lack, as Shift-JIS writes \ for ¥.
  function isLacking(letter: string): boolean {
    try {
      return decoder.decode(encoder(letter)) !== letter;
    } catch {
      return true;
    }
  }
  const letter = [...new Set(text)].find(isLacking);
  if (letter === undefined) return encoder(text);
  const line = text.slice(0, text.indexOf(letter)).split('\n').length;
  throw new PerchError(
    'letter-not-in-encoding',
    `${path} is in ${codePages[codePage].label}, which has no “${letter}” (line ${line}). Take that letter out, or save the file as UTF-8.`,
  );
}

export async function encode(file: TextFile): Promise<Uint8Array> {
  const { text, encoding } = file;
  if (isCodePage(encoding)) return encodeIn(encoding, file);
  return unicodeBytes(encoding === 'utf-8' ? text : `\uFEFF${text}`, encoding);
}

/** In UTF-16 where that is named, and otherwise in UTF-8. It adds no byte order mark. */
export function unicodeBytes(text: string, encoding: string): Buffer {
  const bytes = Buffer.from(text, encoding.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
