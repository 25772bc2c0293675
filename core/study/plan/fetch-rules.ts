// Which results come home by themselves. The rules are comments, so that they travel with the file and hold for the command too.
import picomatch from 'picomatch';
import type { Diagnostic } from '../../diagnostic.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { markedComments, markedValues, setMarkedValue } from '../../submit/marked-comments.ts';
import type { Edit } from '../../text.ts';

const markers = { patterns: 'perch-fetch', limit: 'perch-leave-over' };

/** Each rule as it is written, and empty where the file has none. */
export type FetchTexts = Record<keyof typeof markers, string>;

export interface FetchRules {
  /** With none, every result is wanted. */
  patterns: string[];
  largestBytes?: number;
}

export function readFetchTexts(doc: SubmitDocument): FetchTexts {
  return {
    patterns: markedValues(doc, markers.patterns).join(', '),
    limit: markedValues(doc, markers.limit).at(-1) ?? '',
  };
}

export function writeFetchText(doc: SubmitDocument, rule: keyof FetchTexts, text: string): Edit[] {
  // A final backslash would join the next line to the comment.
  const value = text.replace(/\s+/g, ' ').trim().replace(/\\$/, '/');
  return setMarkedValue(doc, markers[rule], value);
}

/** A bare number is in megabytes. Undefined for what is no size. */
export function bytesIn(size: string): number | undefined {
  const plain = size.replace(/,(?=\d{3}(?!\d))/g, '').replace(',', '.');
  const [, amount, unit = 'm'] = /^(\d+(?:\.\d*)?|\.\d+)\s*(?:([kmgt])i?b?)?$/i.exec(plain) ?? [];
  return amount ? Math.round(Number(amount) * 1024 ** ('kmgt'.indexOf(unit.toLowerCase()) + 1)) : undefined;
}

/** Commas and semicolons separate, except inside braces. So does a space before a star. */
export function patternsIn(text: string): string[] {
  return (text.replaceAll('\\', '/').match(/(?:\{[^{}]*\}|[^,;])+/g) ?? [])
    .flatMap((entry) => entry.trim().split(/(?<=\.\w+)\s+(?=\*)/))
    .map((pattern) => pattern.replace(/^"(.*)"$/, '$1').replace(/^\.?\/|\/$/g, ''))
    .filter(Boolean);
}

export const SIZE_ADVICE = 'Give a size such as 500 MB or 2 GB.';

export function readFetchRules(doc: SubmitDocument): { rules: FetchRules; diagnostics: Diagnostic[] } {
  const { patterns, limit } = readFetchTexts(doc);
  const rules = { patterns: patternsIn(patterns), largestBytes: bytesIn(limit) };
  if (!limit || rules.largestBytes !== undefined) return { rules, diagnostics: [] };
  const { line, range } = markedComments(doc, markers.limit).at(-1)!;
  const message = `Perch cannot tell which results are over "${limit}". ${SIZE_ADVICE}`;
  return { rules, diagnostics: [{ rule: 'result-size', severity: 'error', message, line, range }] };
}

/** As in .gitignore, a pattern without a slash holds in every folder, a folder stands for its contents, and ! excludes. */
export function matcherOf(patterns: readonly string[]): (name: string) => boolean {
  const expressionsOf = (pattern: string): RegExp[] => {
    const plain = pattern.replace(/[()|+]/g, '\\$&');
    const glob = pattern.includes('/') ? plain : `**/${plain}`;
    const options = { dot: true, nocase: true, windows: false, noextglob: true };
    return [glob, `${glob}/**/*`].map((each) => picomatch.makeRe(each, options));
  };
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!')).flatMap(expressionsOf);
  const unwanted = patterns.filter((pattern) => /^!./.test(pattern)).flatMap((each) => expressionsOf(each.slice(1)));
  return (name) =>
    (!wanted.length || wanted.some((each) => each.test(name))) && !unwanted.some((each) => each.test(name));
}
