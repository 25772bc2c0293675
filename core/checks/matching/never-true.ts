// Conditions that the file alone shows no machine can meet, though no two of them test the same attribute.
import type { Expr } from '../../classad/ast.ts';
import { numberOf } from '../../classad/attributes.ts';
import { asksSame, comparisonsOf, type Comparison } from '../../classad/comparison.ts';
import { attributeOf, conjuncts, literalOf, numberIn } from '../../classad/shape.ts';
import type { Finding, Rule, Subject } from '../rule.ts';
import { kindOf } from './known.ts';
import { eachExpression, type Written } from './written.ts';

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
