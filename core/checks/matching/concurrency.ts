import type { Fix } from '../../diagnostic.ts';
import { CONCURRENCY_LIMITS, definedLimits, mostFor, usesIn } from '../../match/concurrency.ts';
import { findCommand, setCommand } from '../../submit/edit.ts';
import type { Rule } from '../rule.ts';

const MOST_OFFERED = 3;

export const concurrencyLimit: Rule = {
  id: 'concurrency-limit',
  severity: 'warning',
  step: 'runs',
  description: 'A shared limit that the connected pool does not define, or that one job exceeds',
  fix: 'Use one of the pool’s names, or take it out',
  *check({ doc, first, world }) {
    const settings = world.submitter.concurrencyLimits;
    const at = first?.job.source(CONCURRENCY_LIMITS);
    if (!first || !at || !settings) return;
    const uses = usesIn(first.job.value(CONCURRENCY_LIMITS) ?? '');
    const isPlain = findCommand(doc, CONCURRENCY_LIMITS)?.line === at.line && !at.value.includes('$');
    const defined = definedLimits(settings);
    for (const use of uses) {
      const most = mostFor(use.name, settings);
      const replacing = (label: string, name: string): Fix => {
        const texts = uses.map((each) => (each === use ? name && name + use.text.slice(use.name.length) : each.text));
        return { label, edits: setCommand(doc, CONCURRENCY_LIMITS, texts.filter(Boolean).join(', ') || undefined) };
      };
      if (most === undefined) {
        const offered = defined.length > MOST_OFFERED ? [] : defined;
        const fixes = [...offered.map(({ name }) => replacing(`Use ${name}`, name)), replacing('Take it out', '')];
        const message = `The pool defines no ${defined.length ? `limit called ${use.name}` : 'shared limits'}, so this holds no job back. Its administrator can set ${use.name.toUpperCase()}_LIMIT.`;
        yield { at, message, fixes: isPlain ? fixes : [] };
      } else if (use.amount > most) {
        yield {
          at,
          message: `Each job takes ${use.amount} of ${use.name}, but the pool has only ${most}, so none will start.`,
        };
      }
    }
  },
};
