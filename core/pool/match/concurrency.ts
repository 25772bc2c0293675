// Concurrency limits: counts that the pool keeps over everyone's jobs, such as a solver's licences.
import { refuseText } from '../../amounts.ts';
import { splitList } from '../../submit/job-ad/values.ts';
import type { Submitter } from '../../submit/world.ts';
import { sameName } from '../../text.ts';

export const CONCURRENCY_LIMITS = 'concurrency_limits';

type Settings = NonNullable<Submitter['concurrencyLimits']>;

const DEFAULT = 'concurrency_limit_default';

export interface LimitUse {
  name: string;
  /** How much of the limit one job takes. */
  amount: number;
  text: string;
}

export function usesIn(value: string): LimitUse[] {
  return splitList(value).map((text) => {
    const [name, amount] = text.split(':');
    return { name: name!, amount: Number(amount) > 0 ? Number(amount) : 1, text };
  });
}

/** HTCondor reads an amount that is no number as 1, without a word. */
export function checkedLimits(typed: string): string {
  const text = typed.trim();
  const isSound = (each: string): boolean => /^[a-z_]\w*(?:\.[a-z_]\w*)?(?::(?=.*[1-9])\d+(?:\.\d+)?)?$/i.test(each);
  if (text.includes('$(') || splitList(text).every(isSound)) return text;
  return refuseText('Type a limit’s name, such as solver, or solver:4 to take four of it.');
}

/** The value with one name added or taken out. The others stay as written. */
export function withLimit(value: string, name: string, isUsed: boolean): string {
  const others = usesIn(value).flatMap((use) => (sameName(use.name, name) ? [] : use.text));
  return [...others, ...(isUsed ? [name] : [])].join(', ');
}

export function definedLimits(settings: Settings): { name: string; most: number }[] {
  return Object.entries(settings).flatMap(([setting, most]) => {
    const name = /^([a-z_]\w*(?:\.[a-z_]\w*)?)_limit$/.exec(setting)?.[1];
    return name ? { name, most } : [];
  });
}

/** Whether names that the pool does not list may be limited too. */
export const hasDefaultLimit = (settings: Settings): boolean =>
  Object.keys(settings).some((name) => name.startsWith(DEFAULT));

/** Undefined for a name that limits nothing. HTCondor takes any name without a word. */
export function mostFor(written: string, settings: Settings): number | undefined {
  const name = written.toLowerCase();
  const [group, member] = name.split('.');
  return settings[`${name}_limit`] ?? (member ? settings[`${DEFAULT}_${group}`] : undefined) ?? settings[DEFAULT];
}
