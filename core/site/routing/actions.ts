// A line of a transform as fields: set an attribute, or send the job to certain machines.
import { machinesNamedIn } from '../../classad/comparison.ts';
import { joinParts } from '../../classad/expression-text.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { PerchError } from '../../errors.ts';
import { sameName } from '../../text.ts';
import { listInWords } from '../../words.ts';
import { clausesOf } from './clauses.ts';
import { checkAttribute, checkedExpression, constantFor, shownValue, subjectOf, textConstant } from './fields.ts';
import { statementLine, type Line } from './routing.ts';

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

export function actionInWords(action: Action): string {
  if (action.kind === 'set') return `set ${subjectOf(action.attribute)?.label ?? action.attribute} to ${action.value}`;
  if (action.kind === 'machines') return `send it to ${listInWords(action.names, 'or')}`;
  return action.kind === 'require' ? `send it to machines where ${action.expression}` : action.text;
}
