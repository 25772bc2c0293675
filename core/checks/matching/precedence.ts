// `a || b && c`, where a and b are alternatives and c was meant for both.
import type { Expr } from '../../classad/ast.ts';
import { asksOther, asksSame, comparisonsOf } from '../../classad/comparison.ts';
import { references } from '../../classad/references.ts';
import { operandsOf } from '../../classad/shape.ts';
import { shortened } from '../../words.ts';
import type { Rule } from '../rule.ts';
import { eachExpression } from './written.ts';

/** Whoever wrote parentheses chose the grouping. */
const operands = (chain: Expr, operator: '&&' | '||'): Expr[] =>
  operandsOf(chain, operator, { keepsGroups: true }).map(({ expr }) => expr);

const namesIn = (exprs: Expr[]): Set<string> => new Set(exprs.flatMap(references).map(({ name }) => name));

const excludesMachine = (expr: Expr): boolean =>
  comparisonsOf(expr).some((comparison) => asksOther(comparison) && /^(machine|name)$/.test(comparison.attribute.name));

export const missingParentheses: Rule = {
  id: 'missing-parentheses',
  severity: 'warning',
  step: 'machines',
  description: 'Ungrouped alternatives: `Lab == "n" || Lab == "s" && Machine != "a"`',
  fix: 'Group the alternatives',
  check: eachExpression(function* (written) {
    const links = written.nodes.flatMap((node) => (node.kind === 'binary' && node.operator === '||' ? [node] : []));
    const inner = new Set(links.map(({ left }) => left));
    for (const chain of links.filter((link) => !inner.has(link))) {
      const groups = operands(chain, '||').map((operand) => operands(operand, '&&'));
      const [before, after] = [groups[0]!.slice(0, -1), groups.at(-1)!.slice(1)];
      const choices = groups.flat().slice(before.length, after.length ? -after.length : undefined);
      const shared = [...before, ...after];
      if (!shared.length || choices.length !== groups.length) continue;
      const chosen = namesIn(choices);
      const isChoice = chosen.size === 1 && choices.every((choice) => comparisonsOf(choice).some(asksSame));
      const isBlockList = shared.some(excludesMachine) && choices.every((choice) => references(choice).length);
      // `Arch == a && OpSys == b || OpSys == c && Arch == d` is two whole cases.
      const isPaired = !namesIn(before).isDisjointFrom(namesIn(after));
      if (isPaired || !(isChoice || isBlockList) || !namesIn(shared).isDisjointFrom(chosen)) continue;
      const skipped = after.length ? after[0]! : before.at(-1)!;
      const skipping = after.length ? choices[0]! : choices.at(-1)!;
      const span = { from: choices[0]!.from, to: choices.at(-1)!.to };
      const message = `&& binds before ||, so ${shortened(written.of(skipped))} does not apply when ${shortened(written.of(skipping))}. Put the alternatives in parentheses.`;
      yield written.finding(chain, message, {
        fixes: written.replace(span, `(${written.of(span)})`, 'Add parentheses'),
      });
    }
  }),
};
