// A condition that rules a value out, and with it every machine that lacks the attribute.
import type { Expr } from '../../classad/ast.ts';
import { comparisonsOf } from '../../classad/comparison.ts';
import { attributeOf, conjuncts, withoutParentheses } from '../../classad/shape.ts';
import { plural } from '../../words.ts';
import type { Rule } from '../rule.ts';
import { isOfJob, realPool, whereUndefined } from './known.ts';
import { isOptional } from './standard-names.ts';
import { eachExpression } from './written.ts';

/** The attribute in `!A`, `A == false` or `A != value`, and the value that it must not have. */
function ruledOut(clause: Expr): { reference: Expr; value?: Expr } | undefined {
  const inner = withoutParentheses(clause);
  if (inner.kind === 'unary' && inner.operator === '!') return { reference: inner.operand };
  const [comparison] = comparisonsOf(inner);
  if (comparison?.operator === '==' && comparison.value === false) return { reference: comparison.subject };
  const isOther = comparison?.operator === '!=' && comparison.value !== undefined;
  return isOther ? { reference: comparison.subject, value: comparison.other } : undefined;
}

export const absenceRejects: Rule = {
  id: 'absent-attribute',
  severity: 'info',
  step: 'machines',
  description: '`!HasDocker`, which also rules out machines without the attribute',
  fix: '`=!= true`',
  check: eachExpression(function* (written, subject) {
    if (written.role !== 'requirements' || !written.root) return;
    const pool = realPool(subject);
    const seen = new Set<string>();
    for (const clause of conjuncts(written.root)) {
      const { reference, value } = ruledOut(clause) ?? {};
      const attribute = reference && attributeOf(reference);
      if (!attribute || isOfJob(attribute, written) || seen.has(attribute.name)) continue;
      seen.add(attribute.name);
      const lacking = pool ? pool.machinesIn(whereUndefined(pool, reference)) : 0;
      if (pool ? !lacking : !isOptional.test(attribute.name)) continue;
      const name = written.of(reference);
      const mended = value ? `((${name} != ${written.of(value)}) ?: true)` : `${name} =!= true`;
      const message = `This also rules out ${pool ? `the ${plural(lacking, 'machine')}` : 'any machine'} with no ${attribute.written} at all.`;
      yield written.finding(clause, message, {
        fixes: written.replace(withoutParentheses(clause), mended, 'Allow those too'),
      });
    }
  }),
};
