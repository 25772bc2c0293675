// Quotes that are missing, or that make text of something else.
import {
  asksOther,
  asksSame,
  comparisonsOf,
  editedComparison,
  isComparing,
  type Comparison,
} from '../../classad/comparison.ts';
import { parseExpression } from '../../classad/parse.ts';
import { attributeOf, disjuncts, isLogical, literalOf, withoutParentheses } from '../../classad/shape.ts';
import { isNumber } from '../../classad/value.ts';
import { isWithin } from '../../text.ts';
import type { Rule, Subject } from '../rule.ts';
import { kindOf } from './known.ts';
import { jobNames, machineNames } from './standard-names.ts';
import { eachExpression, type Written } from './written.ts';

/** The comparisons whose other side was meant as text, and is read as the name of an attribute. */
export function unquotedIn(written: Written, subject: Subject): Comparison[] {
  return written.comparisons.filter((comparison) => {
    const { attribute, subject: reference, other, node } = comparison;
    if (!asksSame(comparison) && !asksOther(comparison)) return false;
    const text = written.of(other);
    const named = attributeOf(other);
    if (named && kindOf(named, written, subject)) return false;
    if (/^'[^']*'$/.test(text)) return reference === node.left || !written.of(reference).startsWith("'");
    const isName = other.kind !== 'literal' && /^(?!my\.|target\.)[a-z][\w.-]*$/i.test(text);
    const isStandard = jobNames.has(named?.name ?? '') || machineNames.has(named?.name ?? '');
    return isName && !isStandard && kindOf(attribute, written, subject) === 'text';
  });
}

export const unquotedValue: Rule = {
  id: 'unquoted-value',
  severity: 'warning',
  step: 'machines',
  description: "Text that is read as a name: `OpSys == WINDOWS`, `'WINDOWS'`",
  fix: '`"WINDOWS"`',
  check: eachExpression(function* (written, subject) {
    for (const { other } of unquotedIn(written, subject)) {
      const text = written.of(other);
      const cause = text.startsWith("'") ? 'In single quotes' : 'Without quotes';
      const quoted = `"${text.replace(/^'|'$/g, '')}"`;
      const message = `${cause}, ${text} is read as the name of an attribute, not as text. Write ${quoted}.`;
      yield written.finding(other, message, { fixes: written.replace(other, quoted) });
    }
  }),
};

export const wrongKind: Rule = {
  id: 'compared-kinds',
  severity: 'warning',
  step: 'machines',
  description: 'A number compared with text: `TotalMemory > "4000"`',
  fix: '`4000`',
  check: eachExpression(function* (written, subject) {
    for (const { attribute, operator, other, value } of written.comparisons) {
      // The policy checks know each status by its word.
      if (attribute.name === 'jobstatus' && written.command.key.startsWith('periodic_')) continue;
      const kind = kindOf(attribute, written, subject);
      const isFlag = typeof value === 'string' && /^(true|false)$/i.test(value);
      if (typeof value === 'string' && (kind === 'number' || kind === 'flag')) {
        const message = `${attribute.written} is ${kind === 'flag' ? 'true or false' : 'a number'}, and can't be compared with the text ${written.of(other)}.`;
        const fixes = isFlag || /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value) ? written.replace(other, value) : [];
        yield written.finding(other, message + (fixes.length ? ' Remove the quotes.' : ''), { fixes });
      } else if (isFlag && !kind) {
        const message = `In quotes, ${written.of(other)} is text. If ${attribute.written} is true or false, as most are, remove them.`;
        yield written.finding(other, message, { severity: 'info', fixes: written.replace(other, value) });
      } else if (kind === 'flag' && operator.length === 3 && (value === 0n || value === 1n)) {
        const message = `${attribute.written} is true or false, and to ${operator} neither is the same as ${value}.`;
        yield written.finding(other, message, { fixes: written.replace(other, String(value === 1n)) });
      } else if (kind === 'text' && isNumber(value)) {
        const message = `${attribute.written} is text, and can't be compared with the number ${written.of(other)}. Put it in double quotes.`;
        yield written.finding(other, message, { fixes: written.replace(other, `"${written.of(other)}"`) });
      }
    }
  }),
};

/** A condition in quotes, with the quotes inside it escaped or doubled as people do. */
function withoutQuotes(text: string): string | undefined {
  const inner = /^(["'])(.*)\1$/s.exec(text)?.[2]?.replace(/\\"|""/g, '"');
  return inner && parseExpression(inner).ok ? inner : undefined;
}

export const quotedCondition: Rule = {
  id: 'quoted-condition',
  severity: 'warning',
  step: 'machines',
  description: 'A condition or a name in quotes: `"Cpus > 4"`, `"Machine" != "a"`',
  fix: 'Remove the quotes',
  replaces: ['bad-expression'],
  check: eachExpression(function* (written) {
    if (written.role === 'amount') return;
    const { root, nodes, text } = written;
    const whole = root ? withoutParentheses(root) : { from: 0, to: text.length };
    const inner = withoutQuotes(written.of(whole));
    if (root ? typeof literalOf(root) === 'string' || (inner && attributeOf(root)) : inner) {
      const effect = written.role === 'rank' ? 'ranks all machines alike' : 'is never true';
      const fixes = inner ? written.replace(whole, inner, 'Remove the quotes') : [];
      yield written.finding(whole, `The quotes make this a piece of text, which ${effect}. Write it without them.`, {
        fixes,
      });
    }
    for (const node of nodes) {
      if (node.kind !== 'binary' || !isComparing(node)) continue;
      const name = literalOf(node.left);
      if (typeof name !== 'string' || literalOf(node.right) === undefined || !written.spelt(node.left)) continue;
      const key = name.toLowerCase().replace(/^(my|target)\./, '');
      if (!machineNames.has(key) && !jobNames.has(key)) continue;
      const message = `In quotes, "${name}" is just that word, not the attribute, so this comes out the same everywhere. Remove its quotes.`;
      yield written.finding(node.left, message, { fixes: written.replace(node.left, name) });
    }
  }),
};

/** `Machine == "a" || "b"`, and `Machine == ("a" || "b")`. */
export const bareValue: Rule = {
  id: 'bare-value',
  severity: 'warning',
  step: 'machines',
  description: 'A value that is compared with nothing: `ExitCode == 0 || 3`',
  fix: '`|| ExitCode == 3`',
  check: eachExpression(function* (written) {
    for (const node of written.nodes) {
      if (!isLogical(node)) continue;
      const value = literalOf(node.right);
      if (value === undefined || typeof value === 'boolean' || !written.spelt(node)) continue;
      const list = written.comparisons.find(({ other }) => isLogical(other) && isWithin(node, other));
      if (list) {
        if (list.other !== node) continue;
        const each = disjuncts(node).map((choice) => editedComparison(list, written.of, { other: written.of(choice) }));
        const mended = `(${each.join(asksOther(list) ? ' && ' : ' || ')})`;
        const fixes = node.operator === '||' ? written.replace(list.node, mended) : [];
        yield written.finding(
          node,
          `${node.operator} joins conditions, not values. Compare with each value by itself.`,
          { fixes },
        );
        continue;
      }
      const chain = written.nodes.filter((each) => isWithin(each, node.left));
      const before = chain.filter(isComparing).flatMap(comparisonsOf).at(-1);
      if (typeof value !== 'string' && !(before && asksSame(before) && node.operator === '||')) continue;
      const text = written.of(node.right);
      const whole = before && editedComparison(before, written.of, { other: text });
      const inner = typeof value === 'string' && /[<>=]/.test(value) ? withoutQuotes(text) : undefined;
      const mended = inner ? `(${inner})` : whole;
      const message = `${text} by itself is no condition: each side of ${node.operator} needs a whole comparison${mended ? `, as in ${mended}` : ''}.`;
      yield written.finding(node.right, message, { fixes: mended ? written.replace(node.right, mended) : [] });
    }
  }),
};
