import { LARGEST_LIMIT, type HoldFix, type Limit } from '../api/holds.ts';
import { parseSize } from '../submit/units.ts';
import { secondsPer } from '../time-units.ts';
import { durationInWords, memoryInWords } from '../words.ts';

const MB = 2 ** 20;

export const limitNames: Record<Limit, string> = { memory: 'memory', disk: 'disk', time: 'the time limit' };

export const amountInWords = (limit: Limit, amount: number): string =>
  limit === 'time' ? durationInWords(amount) : memoryInWords(amount);

/** A job that was stopped at its limit needs an unknown amount more: half again of a size, and twice the time. */
export function raisedAmount(limit: Limit, most: number): number {
  const wanted = most * (limit === 'time' ? 2 : 1.5);
  const [small, large] = limit === 'time' ? [60, 3600] : [128, 1024];
  const step = wanted > large ? large : small;
  return Math.min(LARGEST_LIMIT, Math.ceil(wanted / step) * step);
}

function secondsIn(text: string): number {
  const part = /(\d+(?:\.\d+)?) *(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?) */g;
  if (text.replace(part, '')) return NaN;
  return [...text.matchAll(part)].reduce((sum, [, number, unit]) => sum + Number(number) * secondsPer[unit![0]!]!, 0);
}

/** Reads "6 GB" or "1 h 30 min". Undefined without a unit, since "8" could be meant as MB or GB. */
export function readAmount(limit: Limit, typed: string): number | undefined {
  const text = typed
    .trim()
    .toLowerCase()
    .replace(/,(?=\d\d?(?!\d))/, '.');
  if (!/[a-z]$/.test(text)) return undefined;
  const amount = Math.ceil(limit === 'time' ? secondsIn(text) : (parseSize(text, 'MB') ?? NaN) / MB);
  return amount > 0 && amount <= LARGEST_LIMIT ? amount : undefined;
}

export function fixInWords(fix: HoldFix): string {
  if (fix.kind === 'raise')
    return `Raise ${limitNames[fix.limit]} to ${amountInWords(fix.limit, fix.amount)} and release`;
  return fix.kind === 'send-files' ? 'Send my changed files and release' : 'Release';
}
