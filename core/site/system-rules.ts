// The site's own hold, release and remove rules, which are tried on every job after the job's.
import type { Expr } from '../classad/ast.ts';
import { parseExpression, type ParseOptions } from '../classad/parse.ts';
import type { SiteRule } from '../policy/decide.ts';
import type { Settings } from './settings.ts';

/** Undefined for a setting that is absent or no expression, which HTCondor passes over. */
export function expressionIn(settings: Settings, name: string, syntax?: ParseOptions['syntax']): Expr | undefined {
  const text = settings.value(name);
  const parsed = text === undefined ? undefined : parseExpression(text, { version: settings.version, syntax });
  return parsed?.ok ? parsed.expr : undefined;
}

/** The entries of PREFIX_NAMES, each once. */
export function namesOf(settings: Settings, prefix: string): string[] {
  const distinct = Map.groupBy(settings.list(`${prefix}_NAMES`), (name) => name.toUpperCase());
  distinct.delete('NAMES');
  return Array.from(distinct.values(), ([name]) => name!);
}

/**
 * In HTCondor's order: for each action the named rules as listed, then the unnamed one. A rule's `name` is its
 * setting's. SYSTEM_PERIODIC_VACATE is left out, since HTCondor reads it and never applies it.
 */
export function systemRules(settings: Settings): SiteRule[] {
  return (['hold', 'release', 'remove'] as const).flatMap((action) => {
    const base = `SYSTEM_PERIODIC_${action.toUpperCase()}`;
    return [...namesOf(settings, base).map((tag) => `${base}_${tag}`), base].flatMap((name) => {
      const when = expressionIn(settings, name);
      // In these two, unlike in the condition, a backslash escapes as in C.
      const [reason, subcode] = ['_REASON', '_SUBCODE'].map((end) => expressionIn(settings, name + end, 'new'));
      const isOff = /^(false|0)$/i.test(settings.value(name) ?? '');
      return when && !isOff ? [{ name, action, when, reason, subcode }] : [];
    });
  });
}
