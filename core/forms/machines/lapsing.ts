// A requirement that lapses: `wish || time() - QDate > 600`.
import type { Expr } from '../../classad/ast.ts';
import { comparisonsOf } from '../../classad/comparison.ts';
import type { ExpressionText } from '../../classad/expression-text.ts';
import { attributeOf, disjuncts } from '../../classad/shape.ts';
import { PerchError } from '../../errors.ts';
import { clocks, waitIn } from '../../pool/match/verdict.ts';
import { textAt } from '../../text.ts';

const LONGEST_WAIT_MINUTES = 7 * 24 * 60;
export const NOT_THE_LAST_MACHINE = 'TARGET.Machine =!= MY.MachineAttrMachine0';

export interface Lapsing {
  kind: keyof typeof clocks;
  expr: Expr;
  /** What must hold until then, as written, and its alternatives one by one. */
  wish: string;
  alternatives: Expr[];
  seconds: number;
}

const isNotTheLastMachine = (term: Expr): boolean =>
  comparisonsOf(term).some(
    ({ attribute, operator, other }) =>
      attribute.name === 'machine' && operator === '=!=' && attributeOf(other)?.name === 'machineattrmachine0',
  );

export function lapsingOf(source: ExpressionText, expr: Expr): Lapsing | undefined {
  const terms = disjuncts(expr);
  const kind = terms.length === 2 && terms.some(isNotTheLastMachine) ? 'avoid' : 'insist';
  const [timer, ...others] = terms.filter((term) => waitIn(term, kind));
  const alternatives = terms.filter((term) => term !== timer);
  if (!timer || others.length || !alternatives.length) return undefined;
  const wish = alternatives.map((term) => textAt(source, term)).join(' || ');
  return { kind, expr, wish, alternatives, seconds: waitIn(timer, kind)! };
}

export function lapsingText(kind: Lapsing['kind'], wish: string, seconds: number): string {
  if (!(seconds >= 1 && seconds <= LONGEST_WAIT_MINUTES * 60)) {
    throw new PerchError('bad-wait', `Type a number of minutes, from 1 to ${LONGEST_WAIT_MINUTES} (a week).`);
  }
  return `${wish} || time() - ${clocks[kind]} > ${Math.round(seconds)}`;
}
