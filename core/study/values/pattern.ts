// The regular expressions of a value's rule.
import type { Search } from './value.ts';

/** An escape with its argument, a class, a count, or one character. */
const piece = /\\(?:u[\da-f]{4}|x[\da-f]{2}|c[a-z]|k<\w+>|\d+|[^])|\[(?:\\[^]|[^\]\\])*\]|\{\d+,?\d*\}|[^]/gi;

/** A Western "ANSI" file's ° or ü arrives as U+FFFD. Python's and grep's (?i) is taken too. */
export function compile(pattern: string, flags: string = ''): RegExp {
  const source = pattern
    .replace(/\\?−|\\u2212/g, '\\x2d')
    .replace(piece, (each) => (/^[\u00a1-\u00ff]$/.test(each) ? `[${each}\uFFFD]` : each));
  return source.startsWith('(?i)') ? new RegExp(source.slice(4), `${flags}i`) : new RegExp(source, flags);
}

/** The longest text that every matching line holds. Looking for it is far quicker than trying each line. */
export function literalIn(pattern: string): string {
  if (pattern.startsWith('(?i)')) return '';
  const runs = [''];
  let depth = 0;
  for (const each of pattern.match(piece) ?? []) {
    if (each === '(') depth++;
    if (each === '|' && !depth) return '';
    if (!depth && /^(?:[?*]|\{\d.*\})$/.test(each)) runs.push(runs.pop()!.slice(0, -1), '');
    else if (!depth && /^(?:\\[^\w\u0080-\uffff]|[^\\[.^$+)\u0080-\uffff])$/.test(each))
      runs.push(runs.pop() + each.at(-1)!);
    else runs.push('');
    if (each === ')') depth--;
  }
  return runs.reduce((longest, run) => (run.trim().length > longest.trim().length ? run : longest)).trim();
}

function faultIn(pattern: string): string | undefined {
  if (/\[:[a-z]+:\]/.test(pattern)) return 'has a class such as [:digit:]. Write \\d for a digit, or \\s for a space';
  try {
    compile(pattern);
    return undefined;
  } catch (error) {
    return `is no regular expression: ${(error as Error).message.replace(/^.*: /s, '').toLowerCase()}`;
  }
}

/** Why it can't be used. The text is never matched here, since that might not end. */
export function searchProblem({ pattern, after, under }: Search): string | undefined {
  for (const each of [pattern, after, under]) {
    const fault = each && faultIn(each);
    if (fault) return `/${each}/ ${fault}.`;
  }
  const hasGroup = new RegExp(`|${compile(pattern).source}`).exec('')!.length > 1;
  return hasGroup ? undefined : `/${pattern}/ has no group. Put ( ) around the value, as in /STRESS\\s+(\\S+)/.`;
}

/** With a plain minus, and without colour codes or the NULs of UTF-16 that was appended to other text. */
export function withoutCodes(text: string): string {
  // eslint-disable-next-line no-control-regex
  const plain = text.includes('\x1b') || text.includes('\0') ? text.replace(/\x1b\[[\d;?]*[a-z]|\0/gi, '') : text;
  return plain.replaceAll('−', '-');
}

/** As it is shown, with one kind of line end. */
export const plainText = (text: string): string => withoutCodes(text).replace(/\r\r?\n|\r/g, '\n');
