import { evaluate } from '../../classad/evaluate.ts';
import { parseExpression } from '../../classad/parse.ts';
import { toNumber } from '../../classad/value.ts';
import type { ExpandedJob } from '../expand.ts';

/** A command's expanded value, under its first name that is set. To condor_submit, an empty value is no value. */
export function commandValue(job: ExpandedJob, name: string, otherName?: string): string | undefined {
  return (job.value(name) ?? (otherName === undefined ? undefined : job.value(otherName))) || undefined;
}

export function splitList(text: string, separator: RegExp = /[,\s]/): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

export function unquoted(text: string): string {
  return /^".*"$/s.test(text.trim()) ? text.trim().slice(1, -1) : text.trim();
}

/** The number that an expression gives by itself, with true as 1. */
function constantOf(text: string): number | undefined {
  const parsed = parseExpression(text);
  const value = parsed.ok ? evaluate(parsed.expr) : undefined;
  return typeof value === 'boolean' ? Number(value) : toNumber(value);
}

/** `true` and `2 > 1` are booleans to condor_submit, and `yes` is not. */
export function readBoolean(text: string): boolean | undefined {
  const number = constantOf(text);
  return number === undefined ? undefined : number !== 0;
}

/** Digits, or arithmetic, of which any fraction is dropped. */
export function readInteger(text: string): bigint | undefined {
  if (/^[+-]?\d{1,18}$/.test(text)) return BigInt(text);
  const number = constantOf(text);
  return number === undefined || !Number.isFinite(number) ? undefined : BigInt(Math.trunc(number));
}

/** The digits that the text starts with, or else 0: how condor_submit reads a few of its oldest commands. */
export function leadingInteger(text: string): number {
  return Number(/^[+-]?\d{1,9}/.exec(text)?.[0] ?? 0);
}
