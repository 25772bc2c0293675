// `!Routed` is undefined, not true, until something sets Routed, and an undefined REQUIREMENTS skips the rule.
import { jobNames } from '../../checks/matching/standard-names.ts';
import type { Expr } from '../../classad/ast.ts';
import { comparisonsOf, isComparing } from '../../classad/comparison.ts';
import { references, walk } from '../../classad/references.ts';
import { attributeOf } from '../../classad/shape.ts';
import type { Range } from '../../text.ts';
import type { Settings } from '../settings.ts';
import { bareText, blocksOf, expressionAt, textAt, within, type SiteRule, type WrittenTransform } from './source.ts';

/** A test that is meant to pass while an attribute is unset. */
interface Negation {
  node: Expr;
  marker: Expr;
}

function negationOf(node: Expr): Negation | undefined {
  if (node.kind === 'unary' && node.operator === '!') return { node, marker: node.operand };
  const [{ subject, operator, value } = {}] = isComparing(node) ? comparisonsOf(node) : [];
  return subject && ((operator === '==' && value === false) || (operator === '!=' && value === true))
    ? { node, marker: subject }
    : undefined;
}

/** Negations of attributes that the expression nowhere guards against being undefined. */
function unguardedNegations(condition: Expr): Negation[] {
  const negations: Negation[] = [];
  const guarded = new Set<string>();
  walk(condition, (node) => {
    const isGuard =
      (node.kind === 'binary' && ['=?=', '=!=', '?:'].includes(node.operator)) ||
      (node.kind === 'call' && /^is(?:undefined|boolean|string|integer)$/.test(node.key));
    if (isGuard) for (const { name } of references(node)) guarded.add(name);
    const negation = negationOf(node);
    if (negation && attributeOf(negation.marker)) negations.push(negation);
    return !isGuard;
  });
  return negations.filter(({ marker }) => !guarded.has(attributeOf(marker)!.name));
}

function conditionsOf(settings: Settings, rule: WrittenTransform): { condition: Expr; place: Range }[] {
  if (rule.syntax === 'native') {
    const place = rule.requirements?.valueRange;
    const condition = place && expressionAt(settings, place);
    return place && condition ? [{ condition, place }] : [];
  }
  return blocksOf(settings, rule.setting).flatMap((place) => {
    const block = expressionAt(settings, place, 'new');
    const field = block?.kind === 'record' && block.fields.findLast(({ name }) => /^requirements$/i.test(name));
    return field ? [{ condition: field.value, place }] : [];
  });
}

const setBy = ({ statements }: WrittenTransform): { name: string; value: string }[] =>
  statements
    .filter(({ verb }) => /^(?:SET|EVALSET|DEFAULT)$/.test(verb))
    .map(({ target, value }) => ({ name: target.toLowerCase(), value }));

/** A test that passes while the marker is unset, and fails for the values that the rules give it. */
function unsetTest(marker: string, values: readonly string[]): string {
  if (values.every((value) => /^(?:true|false)$/i.test(value))) return `${marker} =!= true`;
  return values.every((value) => value.startsWith('"')) ? `${marker} is undefined` : `!(${marker} ?: false)`;
}

const isForEveryJob = ({ requirements, statements, ignored }: WrittenTransform): boolean =>
  !ignored &&
  /^(?:true|GlobalJobId (?:isnt|=!=) undefined)$/i.test(requirements?.value.trim() ?? 'true') &&
  !statements.some(({ verb }) => verb === 'if' || verb === 'UNIVERSE');

export const undefinedMarker: SiteRule = {
  id: 'undefined-marker',
  severity: 'warning',
  step: 'text',
  description: '`!Routed`, `Routed != true` or `Routed == false`, where only some jobs get `Routed` from a rule',
  fix: '`Routed =!= true`, or the like for a string or number',
  *check({ settings, transforms }) {
    const markers = Map.groupBy(transforms.flatMap(setBy), ({ name }) => name);
    const alwaysSet = new Set<string>();
    for (const rule of transforms) {
      for (const { condition, place } of conditionsOf(settings, rule)) {
        for (const { node, marker } of unguardedNegations(condition)) {
          const { name, written } = attributeOf(marker)!;
          if (!markers.has(name) || alwaysSet.has(name) || jobNames.has(name)) continue;
          const range = within(place, node);
          const values = markers.get(name)!.map(({ value }) => value);
          const safe = unsetTest(textAt(settings, within(place, marker)).replace(/[()\s\\]/g, ''), values);
          // `!a` binds tighter than `=!=` does.
          const isOperand = /(?:[^\s&|(=]|[=!<>]=)\s*$/.test(bareText(settings, { from: place.from, to: range.from }));
          yield {
            message: `Until a rule sets ${written}, ${textAt(settings, range)} is undefined, not true, so ${rule.name} skips the very jobs it is meant for.`,
            range,
            fixes: [{ label: `Use ${safe}`, edits: [{ ...range, insert: isOperand ? `(${safe})` : safe }] }],
          };
        }
      }
      if (isForEveryJob(rule)) for (const { name } of setBy(rule)) alwaysSet.add(name);
    }
  },
};
