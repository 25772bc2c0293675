// Conditions that no machine meets or that every machine does, and alternatives that are grouped wrongly.
import type { Expr } from '../../classad/ast.ts';
import { asksOther, asksSame, comparisonsOf, constantComparisonOf, type Comparison } from '../../classad/comparison.ts';
import { numberOf } from '../../classad/evaluation/attributes.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { applyBinary } from '../../classad/evaluation/operators.ts';
import { joinParts } from '../../classad/expression-text.ts';
import { references } from '../../classad/references.ts';
import {
  attributeOf,
  conjuncts,
  isLogical,
  literalOf,
  numberIn,
  operandsOf,
  withoutParentheses,
} from '../../classad/shape.ts';
import { isNumber, isTrue, type Scalar } from '../../classad/value.ts';
import type { Fix } from '../../diagnostic.ts';
import { listInWords, shortened } from '../../words.ts';
import type { Finding, Rule, Subject } from '../rule.ts';
import { kindOf } from './known.ts';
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

// Conditions that the file alone shows no machine can meet, though no two of them test the same attribute.

function belowRequest(written: Written, { attribute, operator, other, node }: Comparison): Finding | undefined {
  const resource = /^(?:total(?:slot)?)?(memory|cpus|disk|gpus)$/.exec(attribute.name)?.[1];
  const [most, asked] = [numberIn(other), resource ? numberOf(written.job, `request${resource}`) : undefined];
  if (most === undefined || asked === undefined || !/^(<=?|=\??=)$/.test(operator)) return undefined;
  if (operator === '<' ? most > asked : most >= asked) return undefined;
  const message = `The job asks for more than this with request_${resource}, so no machine can meet both.`;
  return written.finding(node, message, { fixes: written.setTo('Remove the condition', written.without(node)) });
}

function twoSystems(written: Written, needed: Comparison[]): Finding | undefined {
  const named = needed.filter((each) => asksSame(each) && /^opsys(andver|name|shortname)?$/.test(each.attribute.name));
  const linux = named.find(({ value }) => /^(linux|ubuntu|debian|centos|redhat|rocky|alma)/i.test(String(value)));
  const windows = named.find(({ value }) => /^win/i.test(String(value)));
  if (!linux || !windows || linux.attribute.name === windows.attribute.name) return undefined;
  const message = `No machine has both ${written.of(linux.node)} and ${written.of(windows.node)}. Remove one, or join them with ||.`;
  return written.finding(windows.node, message);
}

function bareText(written: Written, clause: Expr, subject: Subject): Finding | undefined {
  const attribute = attributeOf(clause);
  if (!attribute || kindOf(attribute, written, subject) !== 'text') return undefined;
  return written.finding(
    clause,
    `${attribute.written} is text, not true or false. Compare it, as in ${attribute.written} == "…".`,
  );
}

function swappedPattern(written: Written, node: Expr): Finding | undefined {
  if (node.kind !== 'call' || node.key !== 'regexp') return undefined;
  const [first, second] = node.args;
  const pattern = second && literalOf(second);
  if (!first || !attributeOf(first) || typeof pattern !== 'string' || !/^\^|\.\*|\$$|\[.+\]/.test(pattern))
    return undefined;
  const fixes = written.replace(
    { from: first.from, to: second!.to },
    `${written.of(second!)}, ${written.of(first)}`,
    'Swap them',
  );
  return written.finding(node, 'regexp() takes the pattern first, and then the text to look in.', { fixes });
}

export const neverTrue: Rule = {
  id: 'never-true',
  severity: 'warning',
  step: 'machines',
  description: 'What cannot hold: `Memory < 8000` with `request_memory = 16GB`, `regexp(Machine, "^a")`',
  fix: 'Remove it; swap them',
  check: eachExpression((written, subject) => {
    const clauses = written.role === 'requirements' ? conjuncts(written.root) : [];
    const needed = clauses.flatMap(comparisonsOf);
    return [
      ...needed.map((comparison) => belowRequest(written, comparison)),
      twoSystems(written, needed),
      ...clauses.map((clause) => bareText(written, clause, subject)),
      ...written.nodes.map((node) => swappedPattern(written, node)),
    ].filter((finding) => finding !== undefined);
  }),
};

// `a || b && c`, where a and b are alternatives and c was meant for both.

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
