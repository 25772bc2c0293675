import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import { codePageNames, codePageNumbered, isCodePage, type CodePage } from '../../core/code-pages.ts';
import { readTextFile, type TextReader } from '../engine/workspace/text-file.ts';
import { wrongCall } from './subcommand.ts';

export const encodingOption = { encoding: { type: 'string' } } as const;

/** Takes a code page's number, or any of its usual names. */
export function namedCodePage({ encoding }: { encoding?: string }): CodePage | undefined {
  if (encoding === undefined) return undefined;
  const name = codePageNumbered(Number(encoding.replace(/^cp/i, ''))) ?? normalizeEncoding(encoding) ?? '';
  if (isCodePage(name)) return name;
  if (name === 'utf-8') return undefined;
  throw wrongCall(`"${encoding}" is not a code page of Windows. Give one of ${codePageNames.join(', ')}.`);
}

export function readerFor(values: { encoding?: string }): TextReader {
  const codePage = namedCodePage(values);
  return (path) => readTextFile(path, codePage);
}
