import { isNewSyntax, parseArguments, quoteWord, type Failed } from './arguments.ts';
import type { Platform } from './world.ts';

export interface Variable {
  name: string;
  value: string;
}

/** The old syntax splits on ; for a Linux submitter and | for a Windows one, unless it starts with its own separator. */
function splitOldSyntax(value: string, platform: Platform): string[] {
  const separator = /^[!#$%&*+,\-/:;<>?@^`|~]/.exec(value.replace(/^\$\$?\w*\(/, ''))?.[0];
  return value
    .split(separator && value.startsWith(separator) ? separator : platform === 'win32' ? '|' : ';')
    .flatMap((entry) => entry.split('\n'))
    .map((entry) => entry.replace(/^[ \t\r]+/, ''))
    .filter(Boolean);
}

/** Reads a value in either syntax; `platform` is the submitter's. Macros are left as they are. */
export function parseEnvironment(
  value: string,
  platform: Platform = 'linux',
): { ok: true; variables: Variable[] } | Failed {
  const parsed = isNewSyntax(value)
    ? parseArguments(value)
    : { ok: true as const, args: splitOldSyntax(value, platform) };
  if (!parsed.ok) return parsed;
  const variables: Variable[] = [];
  for (const entry of parsed.args) {
    const equals = entry.indexOf('=');
    // The machine fills in a whole NAME=value here.
    if (equals < 0 && entry.includes('$$')) variables.push({ name: entry, value: '' });
    else if (equals < 1) return { ok: false, message: `Write "${entry}" as NAME=value, with no space around the =.` };
    else variables.push({ name: entry.slice(0, equals), value: entry.slice(equals + 1) });
  }
  return { ok: true, variables };
}

export function formatEnvironment(variables: readonly Variable[]): string {
  const entry = ({ name, value }: Variable): string =>
    name.includes('$$') && !value ? quoteWord(name) : `${quoteWord(name)}=${value && quoteWord(value)}`;
  return `"${variables.map(entry).join(' ')}"`;
}

/** Whether `getenv` takes this variable along. */
export function isCopied(name: string, getenv: string): boolean {
  if (/^(?:true|yes)$/i.test(getenv)) return true;
  const patterns = getenv.match(/[^\s,;]+/g) ?? [];
  const fits = (pattern: string): boolean =>
    new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 'i').test(name);
  const refused = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  return !refused.some(fits) && (patterns.some(fits) || (refused.length > 0 && refused.length === patterns.length));
}
