// Conditions on one attribute that no value meets, or that every value does.
import type { Expr } from '../../classad/ast.ts';
import { asksOther, asksSame, constantComparisonOf, type Comparison } from '../../classad/comparison.ts';
import { evaluate } from '../../classad/evaluate.ts';
import { joinParts } from '../../classad/expression-text.ts';
import { applyBinary } from '../../classad/operators.ts';
import { isLogical, operandsOf, withoutParentheses } from '../../classad/shape.ts';
import { isNumber, isTrue, type Scalar } from '../../classad/value.ts';
import type { Fix } from '../../diagnostic.ts';
import { listInWords, shortened } from '../../words.ts';
import type { Rule } from '../rule.ts';
import { eachExpression, type Written } from './written.ts';

type Joiner = '&&' | '||';

/** Comparisons of one attribute with constants, joined in any way. */
interface Test {
  expr: Expr;
  comparisons: Comparison[];
  holds(value: Scalar): boolean;
}

/** Trying each constant on each comparison grows with the square of this. */
const MOST_COMPARISONS = 300;

const subjectOf = ({ comparisons: [first] }: Test): string =>
  `${first!.attribute.scope === 'my'} ${first!.attribute.name}`;

function testOf(expr: Expr): Test | undefined {
  const inner = withoutParentheses(expr);
  if (isLogical(inner)) {
    const isAll = inner.operator === '&&';
    const parts = operandsOf(inner, inner.operator).map(({ expr }) => testOf(expr));
    if (!parts.every((part) => part !== undefined) || new Set(parts.map(subjectOf)).size > 1) return undefined;
    const holds = (value: Scalar): boolean => parts[isAll ? 'every' : 'some']((part) => part.holds(value));
    return { expr, comparisons: parts.flatMap((part) => part.comparisons), holds };
  }
  const comparison = constantComparisonOf(inner);
  if (comparison?.value === undefined) return undefined;
  return {
    expr,
    comparisons: [comparison],
    holds: (value) => isTrue(applyBinary(comparison.operator, value, comparison.value)),
  };
}

/** A value from each stretch that the constants mark off. None where they are of several kinds. */
function valuesToTry(comparisons: Comparison[]): Scalar[] {
  const values = comparisons.map(({ value }) => value);
  if (comparisons.length > MOST_COMPARISONS) return [];
  if (values.every((value) => typeof value === 'boolean')) return [true, false, undefined];
  if (values.every((value) => typeof value === 'string'))
    return ['', ...values.flatMap((value) => [value, `${value}\x01`])];
  if (!values.every(isNumber)) return [];
  return values.flatMap((value) => [value, Number(value) - 1e-4, Number(value) + 1e-4]);
}

interface Group {
  chain: Expr;
  parts: Expr[];
  tests: Test[];
  comparisons: Comparison[];
  values: Scalar[];
}

/** In each whole chain of the operator, the parts that test the same attribute. */
function* groupsIn({ nodes }: Written, joiner: Joiner): Generator<Group> {
  const links = nodes.filter((node) => node.kind === 'binary' && node.operator === joiner);
  const inner = new Set(
    links.flatMap((link) => (link.kind === 'binary' ? [link.left, link.right].map(withoutParentheses) : [])),
  );
  for (const chain of links.filter((link) => !inner.has(link))) {
    const parts = operandsOf(chain, joiner).map(({ expr }) => expr);
    for (const tests of Map.groupBy(
      parts.flatMap((part) => testOf(part) ?? []),
      subjectOf,
    ).values()) {
      const comparisons = tests.flatMap((test) => test.comparisons);
      const values = tests.length > 1 ? valuesToTry(comparisons) : [];
      if (values.length) yield { chain, parts, tests, comparisons, values };
    }
  }
}

function rejoined(written: Written, { chain, parts, tests }: Group, outer: Joiner, inner: Joiner): Fix[] {
  const moved = tests.map(({ expr }) => expr);
  const joined = moved.map((expr) => written.of(expr)).join(` ${inner} `);
  const texts = parts.map((part) => (part === moved[0] ? joined : moved.includes(part) ? '' : written.of(part)));
  const text = joinParts(texts, outer);
  const isEnclosed =
    chain === written.root || written.nodes.some((node) => node.kind === 'parentheses' && node.inner === chain);
  return written.replace(chain, isEnclosed ? text : `(${text})`, `Join them with ${inner}`);
}

const inWords = (written: Written, { tests }: Group, joiner: 'and' | 'or'): string =>
  listInWords(
    tests.slice(0, 3).map(({ expr }) => shortened(written.of(expr))),
    joiner,
  ) + (tests.length > 3 ? ' (and the rest)' : '');

export const contradiction: Rule = {
  id: 'contradiction',
  severity: 'warning',
  step: 'machines',
  description: 'Conditions that exclude each other: `OpSys == "LINUX" && OpSys == "WINDOWS"`',
  fix: '`||`',
  check: eachExpression(function* (written) {
    for (const group of groupsIn(written, '&&')) {
      const { chain, tests, values, comparisons } = group;
      if (values.some((value) => tests.every((test) => test.holds(value)))) continue;
      // Where a macro makes one of several alternatives impossible, that is how the file chooses among them.
      if (!written.spelt(chain) && chain !== withoutParentheses(written.root!)) continue;
      const isChoice = comparisons.every((each) => asksSame(each) && typeof each.value !== 'boolean');
      const advice = isChoice ? 'To allow any of them, join them with ||.' : 'Change or remove one.';
      const message = `${inWords(written, group, 'and')} can never hold together. ${advice}`;
      yield written.finding(chain, message, { fixes: isChoice ? rejoined(written, group, '&&', '||') : [] });
    }
    const { root, role, nodes } = written;
    const isConstant = nodes.every(({ kind }) => kind !== 'reference' && kind !== 'call');
    if (root && role === 'requirements' && isConstant && written.spelt(root) && evaluate(root) === false) {
      yield written.finding(
        root,
        'This is never true, so the job would wait for ever. To keep a job back, set hold = true.',
      );
    }
  }),
};

export const alwaysTrue: Rule = {
  id: 'always-true',
  severity: 'warning',
  step: 'machines',
  description: 'A condition that rules nothing out: `Machine != "a" || Machine != "b"`',
  fix: '`&&`',
  check: eachExpression(function* (written) {
    for (const group of groupsIn(written, '||')) {
      const { chain, tests, values, comparisons } = group;
      // `OpSys == "LINUX" || OpSys != "LINUX"` is a way to mention an attribute, and so keep HTCondor from choosing.
      if (new Set(comparisons.map(({ value }) => value)).size < 2) continue;
      if (!values.every((value) => tests.some((test) => test.holds(value)))) continue;
      const advice = comparisons.every(asksOther) ? 'To rule out all of them, join them with &&.' : 'Did you mean &&?';
      const message = `Any value meets ${inWords(written, group, 'or')}, so this rules nothing out. ${advice}`;
      const isPossible = values.some((value) => tests.every((test) => test.holds(value)));
      yield written.finding(chain, message, { fixes: isPossible ? rejoined(written, group, '||', '&&') : [] });
    }
  }),
};
