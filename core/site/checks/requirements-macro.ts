// The scheduler parses REQUIREMENTS once, as it loads a rule, and expands nothing in it.
import { parseExpression } from '../../classad/parse.ts';
import type { Edit } from '../../text.ts';
import { daemonExpander } from '../macro-scope.ts';
import type { Settings } from '../settings.ts';
import { Refusal } from '../../submit/refusal.ts';
import { bareText, MACRO, within, type SiteRule, type WrittenTransform } from './source.ts';

/** What the author meant by a macro. Undefined when that can't be known from this text. */
function meaningOf(macro: string, settings: Settings, { statements }: WrittenTransform): string | undefined {
  const attribute = /^\$\((MY\.\w+)\)$/i.exec(macro)?.[1];
  if (attribute) return attribute;
  let isKnown = true;
  const expander = daemonExpander(settings.version, (name) => {
    const own = statements.findLast(({ verb, target }) => verb === 'macro' && target.toLowerCase() === name);
    const raw = own?.value ?? settings.get(name)?.raw;
    if (raw === undefined) isKnown = false;
    return raw;
  });
  try {
    const value = expander
      .expand(macro)
      .replace(/\s*\n\s*/g, ' ')
      .trim();
    return isKnown && value && macro.startsWith('$(') ? value : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function grouped(value: string): string {
  const parsed = parseExpression(value);
  return parsed.ok && ['binary', 'conditional'].includes(parsed.expr.kind) ? `(${value})` : value;
}

export const requirementsMacro: SiteRule = {
  id: 'requirements-macro',
  severity: 'error',
  step: 'text',
  description: '`$(name)` in `REQUIREMENTS`, which drops the whole rule. A warning inside quotes, where it is text',
  fix: 'Write the value in, when this text defines it',
  *check({ settings, transforms }) {
    for (const transform of transforms) {
      const { name, syntax, requirements } = transform;
      if (syntax !== 'native' || !requirements?.value.match(MACRO)) continue;
      const text = bareText(settings, requirements.valueRange);
      const strings = [...text.matchAll(/"(?:\\"|[^"])*"/g)];
      const macros = [...text.matchAll(MACRO)].map(({ 0: macro, index }) => ({
        macro,
        range: within(requirements.valueRange, { from: index, to: index + macro.length }),
        isQuoted: strings.some((string) => string.index < index && index < string.index + string[0].length),
      }));
      const edits = macros.flatMap(({ macro, range, isQuoted }): Edit[] => {
        const value = meaningOf(macro, settings, transform);
        if (value === undefined || (isQuoted && /"|^MY\./i.test(value))) return [];
        return [{ ...range, insert: isQuoted || macro === text.trim() ? value : grouped(value) }];
      });
      const first = macros.find(({ isQuoted }) => !isQuoted) ?? macros[0];
      if (!first) continue;
      yield {
        severity: first.isQuoted ? 'warning' : 'error',
        message: first.isQuoted
          ? `Macros are not expanded in REQUIREMENTS, so ${name} looks for the very characters ${first.macro}. Write the value out.`
          : `Macros are not expanded in REQUIREMENTS. Because of ${first.macro}, the scheduler drops the whole of ${name}, and says so only in its log.`,
        range: first.range,
        fixes: edits.length === macros.length ? [{ label: 'Write the value in', edits }] : [],
      };
    }
  },
};
