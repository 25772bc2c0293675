import { tryParseExpression } from '../../classad/parse.ts';
import { printExpression } from '../../classad/print.ts';
import { listInWords } from '../../words.ts';
import type { AttributeChange } from '../transforms/transform.ts';
import { actionInWords, actionOf } from './actions.ts';
import { clauseInWords } from './conditions.ts';
import type { Routing } from './routing.ts';

const LINES_LISTED = 4;
const LONG_VALUE = 40;

/** Such as "Otherwise, if Memory is under 8 GB: set Priority to 5." */
export function routeInWords({ mode, routes }: Routing, index: number): string {
  const { locked, clauses, lines, yields, claims } = routes[index]!;
  if (locked) return locked;
  const follows = yields && routes.slice(0, index).some((earlier) => earlier.claims);
  const tests = listInWords(clauses.map(clauseInWords));
  const when = tests ? `${follows ? 'Otherwise, if' : 'If'} ${tests}` : follows ? 'Any other job' : 'Every job';
  const steps = lines.filter(({ verb }) => verb !== 'comment').map((line) => actionInWords(actionOf(line)));
  const shown = steps.length > LINES_LISTED ? [...steps.slice(0, LINES_LISTED - 1), 'more'] : steps;
  const sentence = `${when}: ${listInWords(shown) || 'leave it as it is'}.`;
  if (mode === 'all' || (yields && claims)) return sentence;
  if (yields) return `${sentence} Later rules can still take the job.`;
  return `${sentence} It applies whichever rule takes the job.`;
}

/** A long value that was only added to is cut down to the addition. */
export function changeInWords({ name, before, after }: AttributeChange): string {
  const expr = tryParseExpression(before ?? '');
  const old = expr && printExpression(expr);
  if (!old) return `${name} = ${after}`;
  const isAddedTo = old.length > LONG_VALUE && after.includes(old);
  return isAddedTo ? `${name} = ${after.replace(old, '…')}` : `${name} = ${after} (was ${old})`;
}
