// The cases worth playing: those that a job's expressions name, and those that the user types.
import type { Expr } from '../classad/ast.ts';
import type { Ad } from '../classad/classad.ts';
import { isComparing, sidesOf } from '../classad/comparison.ts';
import { evaluate, evaluateAttribute } from '../classad/evaluation/evaluate.ts';
import { references, walk } from '../classad/references.ts';
import { attributeOf } from '../classad/shape.ts';
import { isList, toNumber } from '../classad/value.ts';
import type { SiteRule } from '../pool/site/site.ts';
import { codeInHex } from '../words.ts';
import type { Case } from './simulate.ts';

// prettier-ignore
export const policyAttributes = [
  'onexithold', 'onexitremove', 'periodichold', 'periodicrelease', 'periodicremove', 'periodicvacate',
  'allowedjobduration', 'allowedexecuteduration',
];

const MOST_NAMED = 16;

/** The expressions of these attributes and site rules, and of every attribute of the job that they lead to. */
export function reachedFrom(
  ad: Ad,
  attributes: readonly string[],
  site: readonly SiteRule[] = [],
): Map<string, Expr | undefined> {
  const reached = new Map(attributes.map((name) => [name, ad.get(name)]));
  for (const { name, when } of site) reached.set(name, when);
  for (const expr of reached.values()) {
    for (const { name } of expr ? references(expr) : []) if (!reached.has(name)) reached.set(name, ad.get(name));
  }
  return reached;
}

function numbersIn(expr: Expr, ad: Ad): number[] {
  const value = evaluate(expr, { my: ad });
  if (isList(value))
    return value.items.flatMap((item) => (item.kind === 'list' ? [] : Number(toNumber(evaluate(item, { my: ad })))));
  if (typeof value === 'string') return (value.match(/-?\d+/g) ?? []).map(Number);
  return typeof value === 'bigint' ? [Number(value)] : [];
}

/** The numbers that the policy compares an attribute with. Of a range, the first one inside it. */
export function namedNumbers(ad: Ad, attribute: string, site: readonly SiteRule[] = []): number[] {
  const isIt = (expr: Expr): boolean =>
    attributeOf(expr)?.name === attribute || (expr.kind === 'call' && expr.args.length === 1 && isIt(expr.args[0]!));
  const found: number[] = [];
  const visit = (node: Expr): void => {
    if (node.kind === 'call' && node.key.includes('member') && node.args[1] && isIt(node.args[0]!)) {
      found.push(...numbersIn(node.args[1], ad));
    }
    for (const { subject, operator, other } of isComparing(node) ? sidesOf(node) : []) {
      const step = Number(operator === '>') - Number(operator === '<');
      if (isIt(subject)) found.push(...numbersIn(other, ad).map((number) => number + step));
    }
  };
  for (const expr of reachedFrom(ad, policyAttributes, site).values()) if (expr) walk(expr, visit);
  return [...new Set(found.filter(Number.isSafeInteger))].sort((a, b) => a - b);
}

export interface ExitCodes {
  success: number;
  /** That one, and those that a rule counts as success. */
  successes: number[];
  named: number[];
  /** One that stands for the rest. */
  other: number;
}

export function exitCodesOf(ad: Ad, site: readonly SiteRule[] = []): ExitCodes {
  const given = evaluateAttribute('JobSuccessExitCode', { my: ad });
  const success = typeof given === 'bigint' ? Number(given) : 0;
  const listed = ad.get(SUCCESS_CODES.toLowerCase());
  const successes = [success, ...(listed ? numbersIn(listed, ad) : [])];
  const named = new Set([...namedNumbers(ad, 'exitcode', site), ...successes]);
  named.delete(success);
  const checkpoint = checkpointCode(ad);
  if (checkpoint !== undefined) named.delete(checkpoint);
  let other = 1;
  while (other === success || other === checkpoint || named.has(other)) other++;
  return { success, successes, named: [...named].slice(0, MOST_NAMED), other };
}

/** The code with which the program asks to have its restart files saved, and to be started again. */
export function checkpointCode(ad: Ad): number | undefined {
  const code = evaluateAttribute('SuccessCheckpointExitCode', { my: ad });
  return typeof code === 'bigint' ? Number(code) : undefined;
}

/** Whether a job that is put off its machine finds its restart files on the next. */
export function keepsRestartFiles(ad: Ad): boolean {
  const moment = evaluateAttribute('WhenToTransferOutput', { my: ad });
  return checkpointCode(ad) !== undefined || (typeof moment === 'string' && /EVICT/i.test(moment));
}

/** The processor exceptions, which HTCondor on Windows reports as signals. */
// prettier-ignore
const windowsExceptions = new Set([
  0xc0000005, 0xc0000006, 0xc000001d, 0xc000008c, 0xc000008d, 0xc000008e, 0xc000008f, 0xc0000090, 0xc0000091,
  0xc0000092, 0xc0000093, 0xc0000094, 0xc0000095, 0xc0000096, 0xc00000fd,
]);

/** Reads "3", "-1073741515", "0xC0000135" or "signal 9". Windows' unsigned codes are signed to HTCondor. */
export function readCase(typed: string): Case | undefined {
  const text = typed.trim().toLowerCase().replace('−', '-');
  const [, word, digits] = /^(signal|(?:exit)?\s*(?:code)?)\s*(-?\d+|0x[\da-f]+|[8c][\da-f]{7})$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const number = /^-?\d+$|^0x/.test(digits) ? Number(digits) : parseInt(digits, 16);
  if (number < -(2 ** 31) || number >= 2 ** 32) return undefined;
  const isSignal = word === 'signal' || windowsExceptions.has(number >>> 0);
  return isSignal ? { kind: 'signal', signal: number | 0 } : { kind: 'exit', code: number | 0 };
}

/** Windows' status codes are known by their hexadecimal form. */
export function codeInWords(code: number): string {
  return code < -0xffff ? codeInHex(code) : String(code);
}

/** HTCondor knows one success code, which replaces 0. Perch counts the codes in this list as well. */
export const SUCCESS_CODES = 'PerchSuccessCodes';
