// Expressions that depend on which job it is, such as `$$([ProcId + 1])`.
import { ClassAd } from '../../classad/classad.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { parseExpression } from '../../classad/parse.ts';
import { references } from '../../classad/references.ts';
import type { ExpandedJob } from './expand.ts';

const matchTimeExpression = /\$\$\(\[(.*?)\]\)/g;

/** More than any real chain of attributes, and the end of one that refers to itself. */
const DEEPEST_REFERENCE = 8;

/** Undefined where it needs more than the job's number and its own attributes. */
function valueIn(job: ExpandedJob, text: string, depth: number = 0): bigint | string | undefined {
  const parsed = parseExpression(text);
  if (!parsed.ok || depth > DEEPEST_REFERENCE || /(?:random|time|eval)\s*\(/i.test(text)) return undefined;
  const my = new ClassAd();
  for (const { name, scope } of references(parsed.expr)) {
    const own = name === 'procid' ? String(job.process) : job.value(`MY.${name}`);
    const value = scope === 'target' || own === undefined ? undefined : valueIn(job, own, depth + 1);
    if (value === undefined) return undefined;
    my.setValue(name, value);
  }
  const value = evaluate(parsed.expr, { my });
  return typeof value === 'bigint' || typeof value === 'string' ? value : undefined;
}

/** The name with each `$$([…])` worked out that is the same on every machine. */
export function settledName(job: ExpandedJob, written: string): string {
  if (!written.includes('$$([')) return written;
  return written.replace(matchTimeExpression, (whole, text: string) => String(valueIn(job, text) ?? whole));
}

const takesExpression =
  /^(?:my\.|request_|periodic_|on_exit_|(?:requirements|rank|retry_until|deferral_time)$|.*_expr$)/i;

/** For a job that the scheduler will give another ProcId than the file does, as in a rerun. */
export function withOwnNumber(command: string, value: string, process: number): string {
  if (!/procid/i.test(value)) return value;
  const numbered = (expression: string): string =>
    expression.replace(
      /("(?:\\.|[^"\\])*")|(?<![\w.])(?:my\.)?procid\b/gi,
      (_name, text?: string) => text ?? `${process}`,
    );
  const own = value.replace(matchTimeExpression, (whole) => numbered(whole));
  return takesExpression.test(command) ? numbered(own) : own;
}
