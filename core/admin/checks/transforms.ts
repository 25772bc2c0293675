// Transforms that HTCondor drops, or that skip the jobs they are meant for.
import { jobNames } from '../../checks/matching/standard-names.ts';
import type { Expr } from '../../classad/ast.ts';
import { comparisonsOf, isComparing } from '../../classad/comparison.ts';
import { parseExpression } from '../../classad/parse.ts';
import { references, walk } from '../../classad/references.ts';
import { attributeOf } from '../../classad/shape.ts';
import type { Fix } from '../../diagnostic.ts';
import { daemonExpander, type Settings } from '../../pool/settings.ts';
import { OLD_SYNTAX_ENDS } from '../../pool/transforms/old-syntax.ts';
import { Refusal } from '../../submit/refusal.ts';
import { compareVersion } from '../../submit/world.ts';
import type { Edit, Range } from '../../text.ts';
import { placeInList } from './name-lists.ts';
import {
  asBlocks,
  bareText,
  blocksOf,
  commentsIn,
  definesMacrosOf,
  expressionAt,
  MACRO,
  settingText,
  within,
  type ConfigRule,
  type WrittenTransform,
} from './source.ts';

// Transforms written as a ClassAd in [ ].

function split(settings: Settings, { name, setting }: WrittenTransform, blocks: Range[]): Fix {
  const suffixes = [''];
  for (let number = 2; suffixes.length < blocks.length; number++) {
    if (!settings.get(`${setting.name}_${number}`)) suffixes.push(`_${number}`);
  }
  const rules = blocks.map((block, index) => ({
    suffix: suffixes[index]!,
    lines: [
      ...commentsIn(settings, { from: blocks[index - 1]?.to ?? setting.nameRange.to, to: block.to }),
      ...bareText(settings, block)
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean),
    ],
  }));
  const edits = [asBlocks(settings, setting, rules)];
  const end = placeInList(settings, 'JOB_TRANSFORM_NAMES', name)?.to;
  const added = suffixes.slice(1).map((suffix) => ` ${name}${suffix}`);
  if (end !== undefined) edits.push({ from: end, to: end, insert: added.join('') });
  return { label: `Split into ${blocks.length} rules`, edits };
}

/** Writes out what a scheduler that still reads the old syntax turns it into. */
function convert(settings: Settings, { setting, statements }: WrittenTransform): Fix[] {
  // A macro from another file would be written out as nothing.
  if (!statements.length || !definesMacrosOf(settings, setting.raw)) return [];
  const lines = [...commentsIn(settings, setting.range), ...statements.map(({ text }) => text)];
  return [{ label: 'Convert to the new syntax', edits: [asBlocks(settings, setting, [{ suffix: '', lines }])] }];
}

export const severalBlocks: ConfigRule = {
  id: 'several-blocks',
  severity: 'error',
  step: 'text',
  description: 'More than one `[ ]` in a transform. HTCondor reads only the first',
  fix: 'A rule for each, listed in order',
  *check({ settings, transforms }) {
    for (const transform of transforms.filter(({ syntax }) => syntax === 'old')) {
      const blocks = blocksOf(settings, transform.setting);
      if (blocks.length < 2) continue;
      yield {
        message: `${transform.name} has ${blocks.length} [ ] blocks, and HTCondor reads only the first. Give each a rule of its own. Every rule that matches then applies, in order.`,
        range: { from: blocks[1]!.from, to: blocks.at(-1)!.to },
        fixes: [split(settings, transform, blocks)],
      };
    }
  },
};

export const oldSyntax: ConfigRule = {
  id: 'old-syntax',
  severity: 'info',
  step: 'text',
  description: 'A `[ ]` transform. An error from HTCondor 25.8, which ignores it',
  fix: 'Convert it',
  *check({ settings, transforms }) {
    const isIgnored = compareVersion(settings, OLD_SYNTAX_ENDS) >= 0;
    for (const transform of transforms.filter(({ syntax }) => syntax === 'old')) {
      const { name, setting } = transform;
      yield {
        severity: isIgnored ? 'error' : 'info',
        message: isIgnored
          ? `${name} is in the old [ ] syntax. HTCondor ${OLD_SYNTAX_ENDS} and later ignore it, and say so only in the scheduler’s log.`
          : `${name} is in the old [ ] syntax, which stops working in HTCondor ${OLD_SYNTAX_ENDS}.`,
        range: setting.nameRange,
        // Converting would drop every block but the first.
        fixes: blocksOf(settings, setting).length > 1 ? [] : convert(settings, transform),
      };
    }
  },
};

// The scheduler parses REQUIREMENTS once, as it loads a rule, and expands nothing in it.

/** What the author meant by a macro. Undefined when that can't be known from this text. */
function meaningOf(macro: string, settings: Settings, { statements }: WrittenTransform): string | undefined {
  const attribute = /^\$\((MY\.\w+)\)$/i.exec(macro)?.[1];
  if (attribute) return attribute;
  let isKnown = true;
  const expander = daemonExpander(settings.version, (name) => {
    const own = statements.findLast(({ verb, target }) => verb === 'macro' && target.toLowerCase() === name);
    const raw = own?.value ?? settings.get(name)?.raw;
    if (raw === undefined) isKnown = false;
    return raw;
  });
  try {
    const value = expander
      .expand(macro)
      .replace(/\s*\n\s*/g, ' ')
      .trim();
    return isKnown && value && macro.startsWith('$(') ? value : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function grouped(value: string): string {
  const parsed = parseExpression(value);
  return parsed.ok && ['binary', 'conditional'].includes(parsed.expr.kind) ? `(${value})` : value;
}

export const requirementsMacro: ConfigRule = {
  id: 'requirements-macro',
  severity: 'error',
  step: 'text',
  description: '`$(name)` in `REQUIREMENTS`, which drops the whole rule. A warning inside quotes, where it is text',
  fix: 'Write the value in, when this text defines it',
  *check({ settings, transforms }) {
    for (const transform of transforms) {
      const { name, syntax, requirements } = transform;
      if (syntax !== 'native' || !requirements?.value.match(MACRO)) continue;
      const text = bareText(settings, requirements.valueRange);
      const strings = [...text.matchAll(/"(?:\\"|[^"])*"/g)];
      const macros = [...text.matchAll(MACRO)].map(({ 0: macro, index }) => ({
        macro,
        range: within(requirements.valueRange, { from: index, to: index + macro.length }),
        isQuoted: strings.some((string) => string.index < index && index < string.index + string[0].length),
      }));
      const edits = macros.flatMap(({ macro, range, isQuoted }): Edit[] => {
        const value = meaningOf(macro, settings, transform);
        if (value === undefined || (isQuoted && /"|^MY\./i.test(value))) return [];
        return [{ ...range, insert: isQuoted || macro === text.trim() ? value : grouped(value) }];
      });
      const first = macros.find(({ isQuoted }) => !isQuoted) ?? macros[0];
      if (!first) continue;
      yield {
        severity: first.isQuoted ? 'warning' : 'error',
        message: first.isQuoted
          ? `Macros are not expanded in REQUIREMENTS, so ${name} looks for the very characters ${first.macro}. Write the value out.`
          : `Macros are not expanded in REQUIREMENTS. Because of ${first.macro}, the scheduler drops the whole of ${name}, and says so only in its log.`,
        range: first.range,
        fixes: edits.length === macros.length ? [{ label: 'Write the value in', edits }] : [],
      };
    }
  },
};

// `!Routed` is undefined, not true, until something sets Routed, and an undefined REQUIREMENTS skips the rule.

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

export const undefinedMarker: ConfigRule = {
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
          const safe = unsetTest(settingText(settings, within(place, marker)).replace(/[()\s\\]/g, ''), values);
          // `!a` binds tighter than `=!=` does.
          const isOperand = /(?:[^\s&|(=]|[=!<>]=)\s*$/.test(bareText(settings, { from: place.from, to: range.from }));
          yield {
            message: `Until a rule sets ${written}, ${settingText(settings, range)} is undefined, not true, so ${rule.name} skips the very jobs it is meant for.`,
            range,
            fixes: [{ label: `Use ${safe}`, edits: [{ ...range, insert: isOperand ? `(${safe})` : safe }] }],
          };
        }
      }
      if (isForEveryJob(rule)) for (const { name } of setBy(rule)) alwaysSet.add(name);
    }
  },
};
