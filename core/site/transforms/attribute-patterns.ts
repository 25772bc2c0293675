import { Abandoned, classAdLimits } from '../../classad/limits.ts';
import { compileRegex } from '../../classad/regex/regex.ts';
import { quoted, Refusal } from '../../submit/refusal.ts';

/**
 * Each name that `/pattern/` matches, ignoring case, with `replacement` after its \0 to \9 are filled in.
 * Undefined for a pattern that does not compile.
 */
export function matchNames(
  written: string,
  replacement: string,
  names: readonly string[],
): [from: string, to: string][] | undefined {
  const [, pattern = '', flags = ''] = /^\/([^/]*)\/(.*)$/.exec(written) ?? [];
  if (/[^gmiU]/.test(flags))
    throw new Refusal('transform', `Only i, m, g and U may follow the pattern in ${quoted(written)}.`);
  let left: number = classAdLimits.steps;
  const budget = {
    spend(steps: number): void {
      if ((left -= steps) < 0) throw new Abandoned();
    },
  };
  try {
    const regex = compileRegex(flags.includes('U') ? `(?U)${pattern}` : pattern, 'i', budget);
    if (!regex) return undefined;
    return names.toSorted().flatMap((name) => {
      const bounds = regex.match(name, budget);
      if (!bounds) return [];
      const lastGroup = bounds.findLastIndex((bound) => bound >= 0) >> 1;
      const filled = replacement.replace(/\\(\d)/g, (whole, digit: string) => {
        const group = Number(digit);
        return group > lastGroup ? whole : name.substring(bounds[2 * group]!, bounds[2 * group + 1]);
      });
      return [[name, filled]];
    });
  } catch (error) {
    if (!(error instanceof Abandoned)) throw error;
    throw new Refusal('transform', `The pattern ${quoted(written)} is too involved for Perch to follow. Simplify it.`);
  }
}
