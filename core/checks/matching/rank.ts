// Ranks that tell no machines apart, and arithmetic that goes wrong silently.
import type { Expr } from '../../classad/ast.ts';
import { isComparing } from '../../classad/comparison.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { printExpression } from '../../classad/print.ts';
import { references, walk, type Reference } from '../../classad/references.ts';
import {
  attributeOf,
  conjuncts,
  disjuncts,
  literalOf,
  numberIn,
  operandsOf,
  withoutParentheses,
} from '../../classad/shape.ts';
import type { Fix } from '../../diagnostic.ts';
import { hintFor } from '../../submit/edit.ts';
import { isWithin, type Range } from '../../text.ts';
import { plural, shortened } from '../../words.ts';
import { realPool, type Rule } from '../rule.ts';
import { isOfJob, kindOf, whereUndefined } from './known.ts';
import { isOptional } from './standard-names.ts';
import { eachExpression, type Written } from './written.ts';

const MOST_TERMS = 30;

function termsOfSum({ root, role }: Written): Expr[] {
  const terms = role === 'rank' ? operandsOf(root, '+').map(({ expr }) => expr) : [];
  return terms.length > 1 ? terms.slice(0, MOST_TERMS) : [];
}

/** The attributes whose absence leaves the whole expression undefined. */
function vitalIn(expr: Expr): Reference[] {
  const found: Reference[] = [];
  walk(expr, (node) => {
    if (node.kind === 'reference') found.push(...references(node));
    if (node.kind === 'binary') return !['?:', '=?=', '=!=', '&&', '||'].includes(node.operator);
    return node.kind === 'parentheses' || node.kind === 'unary';
  });
  return found;
}

/** The term of the rank's sum that the attribute at that place would void by its absence. */
export function unguardedTerm(written: Written, { from }: Range): Expr | undefined {
  return termsOfSum(written).find((term) => vitalIn(term).some(({ range }) => range.from === from));
}

export function countAsZero(written: Written, term: Expr): Fix[] {
  const text = term.kind === 'binary' || term.kind === 'unary' ? `(${written.of(term)})` : written.of(term);
  return written.replace(term, `(${text} ?: 0)`, 'Count it as 0 where it has no value');
}

export const voidedRank: Rule = {
  id: 'undefined-rank-term',
  severity: 'warning',
  step: 'preference',
  description: 'A term with no value, which makes the whole sum 0',
  fix: '`(term ?: 0)`',
  check: eachExpression(function* (written, subject) {
    const pool = realPool(subject);
    for (const term of termsOfSum(written)) {
      const vital = vitalIn(term);
      // A name that nothing has is reported as such.
      if (references(term).some((each) => !kindOf(each, written, subject))) continue;
      const later = vital.find((each) => isOfJob(each, written) && /^(last|machineattr)/.test(each.name));
      const optional = vital.find(({ name }) => isOptional.test(name));
      const lacking =
        pool && !later
          ? pool.machinesIn(
              whereUndefined(pool, term).and(pool.where(written.job.get('requirements') ?? term, 'empty')),
            )
          : 0;
      const where = later
        ? `${later.written} has no value before the first run`
        : lacking
          ? `${shortened(written.of(term))} has no value on ${plural(lacking, 'machine')} that the job fits`
          : !pool &&
            optional &&
            !new RegExp(`\\b${optional.name}\\b`, 'i').test(written.job.text('Requirements') ?? '') &&
            `Some machines have no ${optional.written}`;
      if (!where) continue;
      const message = `${where}, and one term without a value makes the whole rank 0.`;
      yield written.finding(term, message, {
        severity: later || lacking ? 'warning' : 'info',
        fixes: countAsZero(written, term),
      });
    }
  }),
};

export const idleRank: Rule = {
  id: 'rank-without-effect',
  severity: 'warning',
  step: 'preference',
  description: '`rank = 100` or `rank = Machine`. Info for `rank = Memory`, which most pools overrule',
  fix: 'Remove a constant rank',
  check: eachExpression(function* (written, subject) {
    const { root, role, job, nodes } = written;
    if (role !== 'rank' || !root || typeof literalOf(root) === 'string') return;
    const fixes = written.setTo('Remove the rank', '');
    const named = references(root);
    const lone = attributeOf(root);
    const bare = (expr: Expr): string =>
      printExpression(withoutParentheses(expr)).toLowerCase().replaceAll('target.', '');
    const required = job.get('requirements');
    const amounts = [conjuncts(root), disjuncts(root)].find(
      (parts) =>
        parts.length > 1 &&
        parts.every((part) => {
          const attribute = attributeOf(part);
          return attribute && kindOf(attribute, written, subject) === 'number';
        }),
    );
    const zeroed = nodes.find(
      (node) =>
        node.kind === 'binary' && node.operator === '*' && [node.left, node.right].some((side) => numberIn(side) === 0),
    );
    if (amounts) {
      const sum = amounts.map((part) => written.of(part)).join(' + ');
      const message = '&& and || give only true or false, however large the amounts are. Add them up instead.';
      yield written.finding(root, message, { fixes: written.replace(root, sum) });
    } else if (zeroed && named.length && written.spelt(zeroed)) {
      yield written.finding(zeroed, 'This term is 0 on every machine.', { severity: 'info' });
    } else if (lone && kindOf(lone, written, subject) === 'text') {
      const message = `${lone.written} is text, and a rank that is no number counts as 0. Compare it, as in ${lone.written} == "…".`;
      yield written.finding(root, message);
    } else if (
      named.every(
        (each) =>
          isOfJob(each, written) && !references(job.get(each.name) ?? root).some((inner) => !isOfJob(inner, written)),
      )
    ) {
      if (nodes.some(({ kind }) => kind === 'call') || (!named.length && !evaluate(root)) || !written.spelt(root))
        return;
      const message =
        'A rank orders the machines, and this is the same on all of them. To order your jobs, set priority.';
      yield written.finding(root, message, { fixes });
    } else if (
      required &&
      isComparing(withoutParentheses(root)) &&
      conjuncts(required).some((each) => bare(each) === bare(root))
    ) {
      const message = 'The requirements already demand this, so it is true of every machine that the job can get.';
      yield written.finding(root, message, { severity: 'info', fixes });
    } else if (
      lone &&
      /^(total)?(memory|cpus)$/.test(lone.name) &&
      !hintFor(written.doc, 'rank') &&
      !/QDate/i.test(job.text('Requirements') ?? '')
    ) {
      const message =
        'Most pools give a job the smallest machine that fits, whatever its rank. To get a large one, ask for more or insist on the best machines.';
      yield written.finding(root, message, { severity: 'info' });
    }
  }),
};

/** `Machine == "a" * 10`, and `Memory + OpSys == "LINUX"`. */
export const textArithmetic: Rule = {
  id: 'text-arithmetic',
  severity: 'warning',
  step: 'preference',
  description: 'Arithmetic on text: `Machine == "a" * 10`',
  fix: 'Parentheses',
  check: eachExpression(function* (written, subject) {
    const isText = (expr: Expr): boolean => {
      const attribute = attributeOf(expr);
      return attribute ? kindOf(attribute, written, subject) === 'text' : typeof literalOf(expr) === 'string';
    };
    const node = written.nodes.find(
      (each) => each.kind === 'binary' && '+-*/'.includes(each.operator) && (isText(each.left) || isText(each.right)),
    );
    if (!node) return;
    const mended = written.command.value.replace(
      /(?<![\w.(]\s*)[a-z][\w.]*\s*(?:==|!=|=\?=|=!=)\s*"[^"]*"|[a-z][\w.]*\s*(?:==|!=|=\?=|=!=)\s*"[^"]*"(?!\s*\))/gi,
      (match, at: number, all: string) => (/[\w.]/.test(all[at - 1] ?? '') ? match : `(${match})`),
    );
    const isGrouping =
      mended !== written.command.value && written.nodes.some((each) => isComparing(each) && isWithin(node, each));
    const advice = isGrouping
      ? 'Arithmetic comes before comparing, so put each comparison in parentheses.'
      : 'To join texts, use strcat().';
    const message = `${shortened(written.of(node))} does arithmetic on text, which gives an error. ${advice}`;
    yield written.finding(node, message, { fixes: isGrouping ? written.setTo('Add parentheses', mended) : [] });
  }),
};

export const wholeDivision: Rule = {
  id: 'whole-division',
  severity: 'warning',
  step: 'preference',
  description: 'A division that drops its fraction: `1/2 * Mips`',
  fix: '`1.0 / 2`',
  check: eachExpression(function* (written) {
    for (const node of written.nodes) {
      if (node.kind !== 'binary' || node.operator !== '/' || !written.spelt(node)) continue;
      const [top, bottom] = [literalOf(node.left), literalOf(node.right)];
      const isLarge = /^(total)?(memory|disk|kflops|mips|cpus)$/.test(attributeOf(node.right)?.name ?? '');
      if (typeof top !== 'bigint' || top < 1n || !(typeof bottom === 'bigint' ? top < bottom : top === 1n && isLarge))
        continue;
      const message = `Dividing whole numbers drops the fraction, so ${written.of(node)} gives 0.`;
      yield written.finding(node, message, { fixes: written.replace(node, `${top}.0 / ${written.of(node.right)}`) });
    }
  }),
};
