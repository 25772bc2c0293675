// A job's requirements, taken apart at each `&&`.
import type { Expr } from '../classad/ast.ts';
import type { Ad } from '../classad/classad.ts';
import { tryParseExpression } from '../classad/parse.ts';
import { printExpression } from '../classad/print.ts';
import { conjuncts, withoutParentheses } from '../classad/shape.ts';
import type { Bitset } from '../match/bitset.ts';
import type { Matcher } from '../match/matcher.ts';
import type { Clause } from '../submit/job-ad/job-ad.ts';

/** A job from the queue has only its ad, so nothing says who wrote which clause. */
export interface ExplainedJob {
  ad: Ad;
  clauses?: readonly Clause[];
}

export interface Part extends Clause {
  expr: Expr;
}

export interface Condition extends Part {
  /** The slots that meet it when they are empty. */
  slots: Bitset;
}

export function partsOfJob({ ad, clauses }: ExplainedJob, version?: string): Part[] {
  const split = (whole: Expr | undefined, { origin, reason, siteValue }: Omit<Clause, 'text'>): Part[] =>
    conjuncts(whole)
      .map(withoutParentheses)
      .map((expr) => ({ expr, text: printExpression(expr), origin, reason, siteValue }));
  if (!clauses) return split(ad.get('requirements'), { origin: 'user' });
  return clauses.flatMap((clause) =>
    split(tryParseExpression(clause.text, { version }) ?? ad.get('requirements'), clause),
  );
}

export function conditionsOf(matcher: Matcher, job: ExplainedJob): Condition[] {
  const parts = partsOfJob(job, matcher.options.version);
  return parts.map((part) => ({ ...part, slots: matcher.where(part.expr, 'empty') }));
}

export function meetingAll(conditions: readonly Condition[], among: Bitset): Bitset {
  return conditions.reduce((left, { slots }) => left.and(slots), among);
}
