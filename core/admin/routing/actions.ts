// A line of a transform as fields: set an attribute, or send the job to certain machines.
import { machinesNamedIn } from '../../classad/comparison.ts';
import { joinParts } from '../../classad/expression-text.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { printExpression } from '../../classad/print.ts';
import { PerchError } from '../../errors.ts';
import type { AttributeChange } from '../../pool/transforms/transform.ts';
import { sameName } from '../../text.ts';
import { listInWords } from '../../words.ts';
import { clausesOf } from './clauses.ts';
import {
  checkAttribute,
  checkedExpression,
  clauseInWords,
  constantFor,
  shownValue,
  subjectOf,
  textConstant,
} from './conditions.ts';
import { statementLine, type Line, type Routing } from './routing.ts';

export type Action =
  | { kind: 'set'; attribute: string; value: string }
  | { kind: 'machines'; names: string[] }
  /** Machines that meet an expression. */
  | { kind: 'require'; expression: string }
  /** A line that has no fields. */
  | { kind: 'other'; text: string };

const OWN_REQUIREMENTS = '($(MY.Requirements))';
const fixedAttribute = /^(Owner|User|ClusterId|ProcId|MyType|TargetType|GlobalJobId|QDate)$/i;

/** What the value adds to the job's own requirements. */
function addedRequirement(value: string): string | undefined {
  const [own, ...added] = clausesOf(value.replace(/\$\(MY\.Requirements\)/i, 'ownRequirements'));
  return own === 'ownRequirements' && added.length ? joinParts(added, '&&') : undefined;
}

export function actionOf({ verb, target, value, text }: Line): Action {
  const other: Action = { kind: 'other', text: text.trim() };
  if (verb !== 'SET' || !/^\w+$/.test(target)) return other;
  if (sameName(target, 'Requirements')) {
    const expression = addedRequirement(value);
    const added = tryParseExpression(expression ?? '');
    const names = added && machinesNamedIn(added);
    return names ? { kind: 'machines', names } : expression ? { kind: 'require', expression } : other;
  }
  const expr = /\$\w*\(/.test(value) ? undefined : tryParseExpression(value);
  const shown = expr && shownValue(target, expr);
  return shown === undefined ? other : { kind: 'set', attribute: subjectOf(target)?.attribute ?? target, value: shown };
}

export function actionLine(action: Exclude<Action, { kind: 'other' }>): Line {
  if (action.kind === 'set') {
    const { attribute, value } = action;
    checkAttribute(attribute);
    if (fixedAttribute.test(attribute)) {
      throw new PerchError('rule-attribute', `The scheduler sets ${attribute} itself. Choose another attribute.`);
    }
    if (sameName(attribute, 'Requirements')) {
      throw new PerchError(
        'rule-attribute',
        'To choose machines, use "Send to machines", which keeps the job\'s own requirements.',
      );
    }
    return statementLine('SET', attribute, constantFor(attribute, value));
  }
  const wanted =
    action.kind === 'require'
      ? checkedExpression(action.expression)
      : action.names.map((name) => `TARGET.Machine == ${textConstant(name)}`).join(' || ');
  return statementLine('SET', 'Requirements', `${OWN_REQUIREMENTS} && (${wanted})`);
}

function actionInWords(action: Action): string {
  if (action.kind === 'set') return `set ${subjectOf(action.attribute)?.label ?? action.attribute} to ${action.value}`;
  if (action.kind === 'machines') return `send it to ${listInWords(action.names, 'or')}`;
  return action.kind === 'require' ? `send it to machines where ${action.expression}` : action.text;
}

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
