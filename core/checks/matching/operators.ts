// Expressions that HTCondor can’t read, or reads otherwise than they look.
import type { Expr } from '../../classad/ast.ts';
import { editedComparison, isComparing } from '../../classad/comparison.ts';
import { builtins, functionNames } from '../../classad/evaluation/functions.ts';
import { parseExpression } from '../../classad/parse.ts';
import { walk } from '../../classad/references.ts';
import { withoutParentheses } from '../../classad/shape.ts';
import { nearMiss } from '../../pool/why-not/near-miss.ts';
import { secondsPer, shortened } from '../../words.ts';
import type { Rule } from '../rule.ts';
import { bytesInUnitOf } from './requests.ts';
import { eachExpression } from './written.ts';

// Conditions that HTCondor can't read, written as another language would have them.

interface Repair {
  pattern: RegExp;
  /** Undefined leaves the match as it is. */
  mend(match: string, before: string): string | undefined;
  advice: string;
}

const operators: Record<string, string> = {
  '=': '==',
  '===': '==',
  '!==': '!=',
  '<>': '!=',
  '=>': '>=',
  '=<': '<=',
  '=?': '=?=',
  '?=': '=?=',
  '~=': '!=',
};
const words: Record<string, string> = { and: '&&', or: '||', not: '!' };

function withoutUnit(match: string, before: string): string | undefined {
  const amount = parseFloat(match);
  const unit = match.replace(/^[\d.\s]+/, '').toLowerCase();
  const bytes = bytesInUnitOf(/([a-z_]\w*)[^a-z]*$/i.exec(before.slice(-80))?.[1] ?? '');
  if (bytes && /^[kmgt](i?b)?$/.test(unit)) {
    return String(Math.round((amount * 1024 ** ('kmgt'.indexOf(unit[0]!) + 1)) / bytes));
  }
  const isTime = /^(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)$/.test(unit);
  return isTime ? String(Math.round(amount * secondsPer[unit[0]!]!)) : undefined;
}

function unclosedIn(text: string): number {
  const plain = text.replace(/"(?:\\"|[^"])*"/g, '');
  return Math.max(0, plain.split('(').length - plain.split(')').length);
}

const repairs: Repair[] = [
  {
    pattern: /[=<>?~]=?[=<>?]*|!=+/g,
    mend: (match) => operators[match],
    advice: 'Compare with ==, !=, >= or <=.',
  },
  {
    pattern: /\b(?:and\b|or\b|not\b\s*(?=\())/gi,
    mend: (match) => words[match.trim().toLowerCase()],
    advice: 'Write && for "and", || for "or" and ! for "not".',
  },
  {
    pattern: /(?<![\w.-])\d+(?:\.\d+)?\s*[a-z]+\b(?![.-])/gi,
    mend: withoutUnit,
    advice: 'A number in a condition takes no unit: memory counts in MB, disk in KB and time in seconds.',
  },
  {
    pattern: /(?<=\b(?:Machine|Name)\s*(?:==|!=|=\?=|=!=)\s*)\w+[.@-][\w.@-]+/gi,
    mend: (match) => (/^(my|target)\./i.test(match) ? undefined : `"${match}"`),
    advice: 'A machine’s name needs double quotes.',
  },
  { pattern: /(?<![\w.-])0+(?=\d+(?![\w.-]))/g, mend: () => '', advice: 'A number may not start with 0.' },
  {
    pattern: /\s*(?:;|&&|\|\|)\s*$|^\s*(?:&&|\|\|)\s*/g,
    mend: () => '',
    advice: 'It starts or ends with a stray sign.',
  },
  {
    pattern: /(?<=["\d)]|true|false)\s*[,; ]\s*(?=\(*[a-z][\w.]*\s*(?:[=!<>]=|[<>]|=[?!]=))/gi,
    mend: () => ' && ',
    advice: 'Join conditions with &&.',
  },
  { pattern: /$/g, mend: (_, before) => ')'.repeat(unclosedIn(before)), advice: 'A parenthesis is not closed.' },
];

/** Quoted text and macros are matched first, so that nothing in them is touched. */
function applied(text: string, repair: Repair): string {
  const either = new RegExp(
    `("(?:\\\\"|[^"])*"|\\$+\\w*\\([^()]*\\)|=!=)|${repair.pattern.source}`,
    repair.pattern.flags,
  );
  return text.replace(either, (match: string, kept: string | undefined, at: number) =>
    kept ? match : (repair.mend(match, text.slice(0, at)) ?? match),
  );
}

export const mistypedCondition: Rule = {
  id: 'mistyped-condition',
  severity: 'error',
  step: 'machines',
  description: 'Another language’s operators or units: `OpSys = "LINUX" AND TotalMemory => 8GB`',
  fix: '`==`, `&&`, `>= 8192`',
  replaces: ['bad-expression'],
  check: eachExpression(function* (written, { world }) {
    if (written.root || written.role === 'amount') return;
    let [text, value] = [written.text, written.command.value];
    const advice: string[] = [];
    for (const repair of repairs) {
      const mended = applied(text, repair);
      if (mended === text) continue;
      advice.push(repair.advice);
      [text, value] = [mended, applied(value, repair)];
      if (!parseExpression(text, world.submitter).ok) continue;
      const fixes =
        value === written.command.value
          ? []
          : written.setTo(value.length > 50 ? 'Correct it' : `Write ${value}`, value);
      yield written.finding({ from: 0, to: written.text.length }, `HTCondor can't read this. ${advice.join(' ')}`, {
        fixes,
      });
      return;
    }
  }),
};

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

export const textAfterCondition: Rule = {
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
