// The conditions of a site limit that have a sentence in the form.
import type { Expr } from '../../classad/ast.ts';
import { sidesOf } from '../../classad/comparison.ts';
import { joinParts, problemWith, readExpression, textOf } from '../../classad/expression-text.ts';
import { printExpression } from '../../classad/print.ts';
import { conjuncts, productOf, withoutParentheses } from '../../classad/shape.ts';
import { PerchError } from '../../errors.ts';
import { diskInWords, durationInWords, plural } from '../../words.ts';

const IN_THIS_STATE = 'time() - EnteredCurrentStatus > {amount}';

/** Each is a list of tests that must all hold. */
const templates = {
  running: ['JobStatus == 2', IN_THIS_STATE],
  idle: ['JobStatus == 1', IN_THIS_STATE],
  held: ['JobStatus == 5', IN_THIS_STATE],
  // Until a run has begun, MemoryUsage is that of the one before.
  memory: [
    'JobStatus == 2',
    'JobCurrentStartExecutingDate >= JobCurrentStartDate',
    '100.0 * MemoryUsage / RequestMemory > {amount}',
  ],
  disk: ['JobStatus == 2', 'DiskUsage > {amount}'],
  starts: ['JobStatus == 1', 'NumJobStarts >= {amount}'],
  // A job whose input never arrives has no NumJobStarts to count.
  transfer: ['(HoldReasonCode == 12 || HoldReasonCode == 13)', IN_THIS_STATE, 'NumShadowStarts < {tries}'],
};

export type LimitKind = keyof typeof templates;

export interface Measured {
  kind: LimitKind;
  /** Seconds, a percentage of the request, KB or a count. */
  amount: number;
  tries?: number;
  /** Further tests, which narrow it to some jobs. */
  only: string;
}

export type Condition = Measured | { kind: 'expression'; text: string };

export function conditionText(condition: Condition): string {
  const own = condition.kind === 'expression' ? condition.text : condition.only;
  const problem = problemWith(own);
  if (problem) throw new PerchError('bad-limit', problem);
  if (condition.kind === 'expression') return own.trim() || 'false';
  const tests = templates[condition.kind].join(' && ').replace(/\{(amount|tries)\}/g, (_, key: 'amount' | 'tries') => {
    const number = condition[key]!;
    if (Number.isSafeInteger(number) && number > 0) return String(number);
    const isCount = key === 'tries' || ['starts', 'memory'].includes(condition.kind);
    throw new PerchError('bad-limit', `Type a ${isCount ? 'whole ' : ''}number above 0.`);
  });
  return joinParts([tests, own.trim()], '&&');
}

/** The usual spellings of one test come out the same. */
const spelling = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[\s()]|\bmy\./g, '')
    .replaceAll('=?=', '==')
    .replaceAll('currenttime', 'time');

/** The number that the test has in the template's gap, or true for a template without one. */
function fit(test: Expr, template: string): number | boolean {
  const expr = withoutParentheses(test);
  const [fixed, gap] = template.split('{');
  if (!gap) return spelling(printExpression(expr)) === spelling(fixed!);
  const side = sidesOf(expr).find(
    ({ subject, operator }) => spelling(printExpression(subject) + operator) === spelling(fixed!),
  );
  const number = (side && productOf(side.other)) ?? 0;
  return Number.isSafeInteger(number) && number > 0 && number;
}

export function readCondition(text: string): Condition {
  const source = readExpression(text);
  if ('problem' in source || !source.root) return { kind: 'expression', text };
  const tests = conjuncts(source.root);
  for (const [kind, template] of Object.entries(templates) as [LimitKind, string[]][]) {
    const found = template.map((wanted) => tests.find((test) => fit(test, wanted)));
    if (found.includes(undefined)) continue;
    const [amount, tries] = template
      .map((wanted, at) => fit(found[at]!, wanted))
      .filter((fill) => typeof fill === 'number');
    const rest = tests.filter((test) => !found.includes(test));
    const only = rest.map((test) => textOf(source, rest.length > 1 ? test : withoutParentheses(test))).join(' && ');
    return { kind, amount: amount!, tries, only };
  }
  return { kind: 'expression', text };
}

/** What the job's owner is told, until the administrator words it. */
export function usualReason(condition: Condition): string {
  if (condition.kind === 'expression') return '';
  const { kind, amount } = condition;
  const time = durationInWords(amount);
  return {
    running: `It ran for over ${time}, the limit at this site.`,
    idle: `It waited for over ${time} without starting.`,
    held: `It was held for over ${time}.`,
    memory: `It used over ${amount}% of the memory it asked for. Raise request_memory.`,
    disk: `It used over ${diskInWords(amount)} of disk, the limit at this site.`,
    starts: `It was started ${plural(amount, 'time')} without finishing.`,
    transfer: 'Its file transfer is being tried again.',
  }[kind];
}
