// Expressions that HTCondor reads, but not as they look.
import type { Expr } from '../../classad/ast.ts';
import { editedComparison, isComparing } from '../../classad/comparison.ts';
import { builtins, functionNames } from '../../classad/functions/index.ts';
import { parseExpression } from '../../classad/parse.ts';
import { walk } from '../../classad/references.ts';
import { withoutParentheses } from '../../classad/shape.ts';
import { nearMiss } from '../../why-not/near-miss.ts';
import { shortened } from '../../words.ts';
import type { Rule } from '../rule.ts';
import { eachExpression } from './written.ts';

export const bitOperator: Rule = {
  id: 'single-and-or',
  severity: 'warning',
  step: 'machines',
  description: '`&` or `|` between conditions',
  fix: '`&&`',
  check: eachExpression(function* (written) {
    for (const node of written.nodes) {
      if (node.kind !== 'binary' || (node.operator !== '&' && node.operator !== '|')) continue;
      if (![node.left, node.right].map(withoutParentheses).some(isComparing)) continue;
      const gap = { from: node.left.to, to: node.right.from };
      const doubled = node.operator.repeat(2);
      const message = `A single ${node.operator} works on the bits of numbers, and gives an error on conditions. Write ${doubled}.`;
      yield written.finding(gap, message, { fixes: written.replace(gap, ` ${doubled} `, `Write ${doubled}`) });
    }
  }),
};

export const chainedComparison: Rule = {
  id: 'chained-comparison',
  severity: 'warning',
  step: 'machines',
  description: 'A comparison of a comparison: `2 < Cpus < 9`, `!OpSys == "LINUX"`',
  fix: 'Two comparisons; parentheses',
  check: eachExpression(function* (written) {
    for (const node of written.nodes) {
      if (node.kind !== 'binary' || !isComparing(node)) continue;
      const { left, right, operator } = node;
      if (
        left.kind === 'unary' &&
        left.operator === '!' &&
        right.kind === 'literal' &&
        /^(string|bigint)$/.test(typeof right.value)
      ) {
        const mended = `!(${written.of({ from: left.operand.from, to: node.to })})`;
        const message = `The ! applies to ${written.of(left.operand)} alone, not to the comparison. Write ${mended}.`;
        yield written.finding(node, message, { fixes: written.replace(node, mended) });
      }
      // `a > b == true` and `a > b =?= c > d` mean what they say.
      const isOnTruth = isComparing(right) || /^(true|false|undefined|error)$/i.test(written.of(right));
      if (left.kind !== 'binary' || !isComparing(left) || isOnTruth) continue;
      const mended = `${written.of(left)} && ${written.of(left.right)} ${operator} ${written.of(right)}`;
      const message = `Comparisons can't be chained: this compares the first one's true or false with ${written.of(right)}. Write ${mended}.`;
      yield written.finding(node, message, { fixes: written.replace(node, mended) });
    }
  }),
};

export const comparedWithUndefined: Rule = {
  id: 'equals-undefined',
  severity: 'warning',
  step: 'machines',
  description: 'A test that is never true: `JavaVersion != undefined`',
  fix: '`=!=`',
  check: eachExpression(function* (written) {
    for (const comparison of written.comparisons) {
      const { node, operator, other } = comparison;
      if (other.kind !== 'literal' || other.value !== undefined || (operator !== '==' && operator !== '!=')) continue;
      const mended = editedComparison(comparison, written.of, {
        operator: operator === '==' ? '=?=' : '=!=',
        other: 'undefined',
      });
      const message = `${operator} undefined is never true, whether the attribute is there or not. Write ${mended}.`;
      yield written.finding(node, message, { fixes: written.replace(node, mended) });
    }
  }),
};

export const strayText: Rule = {
  id: 'text-after-condition',
  severity: 'warning',
  step: 'machines',
  description: 'Text after `a ? b : c`',
  fix: 'Remove it',
  check: eachExpression(function* (written) {
    const rest = { from: written.root?.to ?? Infinity, to: written.text.length };
    const text = written.of(rest).trim();
    if (!text) return;
    // condor_submit puts requirements in parentheses, where it does read on.
    const isRefused = written.command.key === 'requirements';
    const message = `HTCondor ${isRefused ? "can't read" : 'ignores'} "${shortened(text)}" after the choice with ? and :. Join it on with an operator, or remove it.`;
    yield written.finding(rest, message, {
      severity: isRefused ? 'error' : 'warning',
      fixes: written.replace(rest, '', 'Remove it'),
    });
  }),
};

export const unknownFunction: Rule = {
  id: 'unknown-function',
  severity: 'warning',
  step: 'machines',
  description: 'A function that HTCondor lacks: `regex()`',
  fix: '`regexp()`',
  check: eachExpression(function* (written) {
    for (const node of written.nodes) {
      if (node.kind !== 'call' || builtins.has(node.key)) continue;
      const name = { from: node.from, to: node.from + node.name.length };
      const meant =
        node.key === 'now'
          ? 'time'
          : node.key === 'if'
            ? 'ifThenElse'
            : node.key.length > 3
              ? nearMiss(node.name, functionNames)
              : undefined;
      const advice = node.key === 'not' ? ' Write ! for "not".' : meant ? ` Did you mean ${meant}()?` : '';
      const mended = node.key === 'not' ? '!' : meant;
      const message = `HTCondor has no function ${node.name}(), so this gives an error.${advice}`;
      yield written.finding(name, message, { fixes: mended ? written.replace(name, mended) : [] });
    }
  }),
};

function defaultsIn(text: string, version: string): Expr[] {
  const parsed = parseExpression(text, { version });
  const found: Expr[] = [];
  if (parsed.ok)
    walk(parsed.expr, (node) => void (node.kind === 'binary' && node.operator === '?:' && found.push(node)));
  return found;
}

export const looseDefault: Rule = {
  id: 'default-precedence',
  severity: 'warning',
  step: 'preference',
  description: '`KFlops ?: 1 + Mips`, which versions 23 and 25 read differently',
  fix: 'Parentheses',
  check: eachExpression(function* (written) {
    if (!written.text.includes('?:')) return;
    const [loose, tight] = [defaultsIn(written.text, '23.0.0'), defaultsIn(written.text, '25.7.2')];
    for (const wide of loose) {
      // `a ?: b ?: c` gives the same however it is grouped, and `a ?: -1` has only one reading.
      if (wide.kind !== 'binary' || tight.some(({ from, to }) => from <= wide.from && to === wide.to)) continue;
      const narrow = tight.find((each) => each.kind === 'binary' && each.left.to === wide.left.to);
      if (!narrow) continue;
      const message = `HTCondor 23 applies this ?: to all of ${shortened(written.of(wide))}, and 25 only to ${shortened(written.of(narrow))}. Say which with parentheses.`;
      yield written.finding(narrow, message, { fixes: written.replace(narrow, `(${written.of(narrow)})`) });
      return;
    }
  }),
};
