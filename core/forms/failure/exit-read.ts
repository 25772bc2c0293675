// Reads the rules about how a run ends from what the expressions do, however they are written. An expression that only
// compares known attributes with constants can change its mind only at those constants, so trying them tries everything.
import type { Expr } from '../../classad/ast.ts';
import { ClassAd } from '../../classad/classad.ts';
import { sidesOf } from '../../classad/comparison.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { readExpression } from '../../classad/expression-text.ts';
import { attributeOf, elapsedSince, isLogical, productOf, withoutParentheses } from '../../classad/shape.ts';
import type { Scalar } from '../../classad/value.ts';
import { SUCCESS_CODES } from '../../policy/cases.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue } from '../../submit/edit.ts';
import { MOST_CODES } from './exit-codes.ts';
import { compileExitRules } from './exit-write.ts';
import {
  bounded,
  MOST_RETRIES,
  namedCodes,
  orderedExitRules,
  responseKey,
  type ExitRule,
  type Response,
} from './rule.ts';
import { termsOf, type Term } from './terms.ts';

const STOCK_RETRIES = 2;
const MOST_CONSTANTS = 600;
const OTHER_SUBCODE = 999_999;
const counters = ['numjobcompletions', 'numjobstarts', 'jobruncount', 'numshadowstarts'];
const deciding = ['max_retries', 'success_exit_code', 'retry_until', 'on_exit_remove', 'on_exit_hold'];
const asAttributes = ['+OnExitRemove', '+OnExitHold', '+JobMaxRetries'];

export const exitCommands = [...deciding, ...asAttributes, `+${SUCCESS_CODES}`];

type Facts = Record<string, Scalar>;
interface Constant {
  of: 'code' | 'count' | 'pause' | 'other';
  value: number;
}

function quantityOf(expr: Expr): Constant['of'] | undefined {
  const name = attributeOf(expr)?.name ?? '';
  if (name === 'exitcode') return 'code';
  if (counters.includes(name)) return 'count';
  if (['exitbysignal', 'holdreasoncode', 'holdreasonsubcode', 'jobstatus'].includes(name)) return 'other';
  return elapsedSince(expr)?.name === 'enteredcurrentstatus' ? 'pause' : undefined;
}

function listOf(expr: Expr | undefined): number[] {
  return expr?.kind === 'list' ? expr.items.map((item) => productOf(item) ?? NaN) : [NaN];
}

/** NaN stands for a part that is no comparison of a known attribute with a constant. */
function constantsIn(outer: Expr | undefined): Constant[] {
  const expr = outer && withoutParentheses(outer);
  const compared = (side: Expr, values: number[]): Constant[] => {
    const of = quantityOf(side);
    return values.map((value) => (of ? { of, value } : { of: 'other', value: NaN }));
  };
  if (expr && (expr.kind === 'literal' || attributeOf(expr)?.name === 'exitbysignal')) return [];
  if (expr?.kind === 'unary' && expr.operator === '!') return constantsIn(expr.operand);
  if (expr?.kind === 'conditional') return [expr.condition, expr.then, expr.otherwise].flatMap(constantsIn);
  if (expr?.kind === 'call' && expr.key === 'ifthenelse') return expr.args.flatMap(constantsIn);
  if (expr?.kind === 'call' && expr.key === 'member' && expr.args[0])
    return compared(expr.args[0], listOf(expr.args[1]));
  if (expr && isLogical(expr)) return [expr.left, expr.right].flatMap(constantsIn);
  const [left, right] = expr ? sidesOf(expr) : [];
  if (!left || !right) return [{ of: 'other', value: NaN }];
  const { subject, other, value } = quantityOf(left.subject) ? left : right;
  return typeof value === 'boolean' ? constantsIn(subject) : compared(subject, [productOf(other) ?? NaN]);
}

const isPlain = (constants: Constant[]): boolean =>
  constants.length <= MOST_CONSTANTS && constants.every(({ value }) => Number.isInteger(value));

function valueFor(expr: Expr | undefined, facts: Facts, now = 0): unknown {
  const my = new ClassAd();
  for (const [name, value] of Object.entries(facts)) if (value !== undefined) my.setValue(name, value);
  return expr && evaluate(expr, { my, now });
}

const afterRuns = (runs: number): Facts => Object.fromEntries(counters.map((name) => [name, BigInt(runs)]));
const heldWith = (code: number, subcode: unknown): Facts => ({
  JobStatus: 5n,
  EnteredCurrentStatus: 0n,
  HoldReasonCode: BigInt(code),
  HoldReasonSubCode: typeof subcode === 'bigint' ? subcode : 0n,
});
const endingWith = (code: number | undefined): Facts =>
  code === undefined ? { ExitBySignal: true } : { ExitBySignal: false, ExitCode: BigInt(code) };

/** A term that would release other holds too is the file's own, and stays as it is. */
function releasesOnlyExits({ expr }: Term): boolean {
  const constants = constantsIn(expr);
  const others = [heldWith(3, BigInt(OTHER_SUBCODE)), ...[1, 12, 13, 21, 26, 34, 47].map((code) => heldWith(code, 0n))];
  const isReleased = (held: Facts): boolean => valueFor(expr, { ...held, ...afterRuns(1) }, 2 ** 31) === true;
  return isPlain(constants) && !others.some(isReleased);
}

export interface ExitReading {
  rules: ExitRule[];
  /** The terms of periodic_release that the rules account for. */
  releases: string[];
}

/** Null where it has a macro or does not parse. */
function parsed(text: string | undefined): Expr | undefined | null {
  const source = readExpression(text ?? '');
  return 'problem' in source || source.macros.length > 0 ? null : source.root;
}

/** When a job leaves the queue, as condor_submit composes it. Null where a part is not understood. */
function leaveCondition(doc: SubmitDocument): Expr | undefined | null {
  const [retries, success, until, own] = deciding.map((command) => commandValue(doc, command) || undefined);
  if (!retries && !success && !until) return parsed(own);
  if (!/^\d+$/.test(retries ?? '0') || (success ?? '0') !== '0') return null;
  const stop = until && /^-?\d+$/.test(until) ? `ExitCode =?= ${until}` : until;
  const terms = [`NumJobCompletions > ${retries ?? STOCK_RETRIES}`, 'ExitCode =?= 0', stop, own];
  return parsed(terms.flatMap((term) => (term ? [`(${term})`] : [])).join(' || '));
}

/** Undefined where the file does something that no rules would. */
export function readExitRules(doc: SubmitDocument): ExitReading | undefined {
  const leave = leaveCondition(doc);
  const [hold, subcode, successList] = ['on_exit_hold', 'on_exit_hold_subcode', `+${SUCCESS_CODES}`].map((command) =>
    parsed(commandValue(doc, command)),
  );
  if (leave === null || hold === null || successList === null) return undefined;
  if (asAttributes.some((name) => commandValue(doc, name))) return undefined;
  const successes = successList ? listOf(successList) : [];
  const releases = hold ? termsOf(doc, 'periodic_release').filter(releasesOnlyExits) : [];
  const atExit = [leave, hold].flatMap((expr) => (expr ? constantsIn(expr) : []));
  const constants = [
    ...atExit,
    ...releases.flatMap(({ expr }) => constantsIn(expr)),
    ...successes.map((value) => ({ of: 'code', value }) as const),
  ];
  if (!isPlain(constants) || atExit.some(({ of }) => of === 'pause' || of === 'other')) return undefined;

  const sorted = (values: number[]): number[] => [...new Set(values)].sort((a, b) => a - b);
  const valuesOf = (of: Constant['of']): number[] =>
    sorted(constants.flatMap((each) => (each.of === of ? each.value : [])));
  const around = (values: number[]): number[] => values.flatMap((value) => [value - 1, value, value + 1]);
  const runCounts = sorted([1, ...around(valuesOf('count'))]).filter((runs) => runs > 0);
  const pauses = sorted([0, ...valuesOf('pause')]);
  const used = new Set<Term>();

  /** A number is the pause before it runs again. */
  function outcomeOf(facts: Facts): number | 'hold' | 'give-up' {
    if (valueFor(hold ?? undefined, facts) !== true)
      return valueFor(leave ?? undefined, facts) === false ? 0 : 'give-up';
    const held = { ...facts, ...heldWith(3, valueFor(subcode ?? undefined, facts)) };
    for (const pause of pauses) {
      // Half a second past the pause, which satisfies both `>` and `>=`.
      const term = releases.find(({ expr }) => valueFor(expr, { ...held, EnteredCurrentStatus: -0.5 }, pause) === true);
      if (!term) continue;
      used.add(term);
      return pause;
    }
    return 'hold';
  }

  function responseTo(code: number | undefined): Response | undefined {
    const outcomes = runCounts.map((runs) => outcomeOf({ ...endingWith(code), ...afterRuns(runs) }));
    const [first, last] = [outcomes[0]!, outcomes.at(-1)!];
    const change = outcomes.indexOf(last);
    if (outcomes.some((outcome, index) => outcome !== (index < change ? first : last))) return undefined;
    if (typeof first !== 'number') return first === last ? { action: first } : undefined;
    const retry = { action: 'retry', pauseSeconds: first } as const;
    if (first === last) return { ...retry, times: undefined, afterwards: 'give-up' };
    const times = runCounts[change]! - 1;
    return typeof last === 'number' || times > MOST_RETRIES ? undefined : { ...retry, times, afterwards: last };
  }

  const edges = sorted([0, ...valuesOf('code')]);
  const [crash, other, above] = [undefined, edges[0]! - 1, edges.at(-1)! + 1].map(responseTo);
  if (!crash || !other || !above || responseKey(above) !== responseKey(other)) return undefined;
  if (responseTo(0)?.action !== 'give-up') return undefined;
  const named: ExitRule[] = [{ when: 'failure', ...other }];
  for (const [place, code] of edges.entries()) {
    const response = responseTo(code);
    const isSuccess = successes.includes(code);
    if (!response || (isSuccess && response.action !== 'give-up')) return undefined;
    if (code !== 0) named.push({ when: 'exit', codes: [code], ...(isSuccess ? { action: 'succeed' } : response) });

    // The codes up to the next constant all fare alike. Where they fare unlike any other failure, they are a range.
    const between = (edges[place + 1] ?? code + 1) - code - 1;
    const inside = between > 0 ? responseTo(code + 1) : other;
    if (inside && responseKey(inside) === responseKey(other)) continue;
    if (!inside || between > MOST_CODES) return undefined;
    named.push({ when: 'exit', codes: Array.from({ length: between }, (_, at) => code + 1 + at), ...inside });
  }
  if (namedCodes(named).length > MOST_CODES) return undefined;

  // A crash that is treated like any failure has a rule of its own only where the text spells one out.
  const withCrash = orderedExitRules([...named, { when: 'crash', ...crash }]);
  const isSpeltOut = (): boolean =>
    Object.entries(compileExitRules(withCrash.map(bounded)).commands).every(
      ([command, value]) => commandValue(doc, command) === value,
    );
  const rules = responseKey(crash) !== responseKey(other) || isSpeltOut() ? withCrash : orderedExitRules(named);
  return { rules, releases: [...used].map(({ text }) => text) };
}
