// `rank` as five sliders, and the rest of it as text.
import type { Expr } from '../../classad/ast.ts';
import {
  holdsMacro,
  joinParts,
  machineAttribute,
  problemWith,
  readExpression,
  replaceParts,
  type Unreadable,
} from '../../classad/expression-text.ts';
import { numberIn, operandsOf, withoutParentheses } from '../../classad/shape.ts';
import { PerchError } from '../../errors.ts';
import type { PoolSummary } from '../../pool/match/summary.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue, hintFor, setCommands } from '../../submit/edit.ts';
import { textAt, type Edit } from '../../text.ts';
import { listInWords } from '../../words.ts';

// The terms of a rank that a slider can stand for.

/** `usualSpread` serves where the pool is unknown. */
export const sliders = {
  speed: { attribute: 'KFlops', direction: 1, usualSpread: 2_000_000 },
  memory: { attribute: 'Memory', direction: 1, usualSpread: 64_000 },
  cores: { attribute: 'Cpus', direction: 1, usualSpread: 32 },
  disk: { attribute: 'Disk', direction: 1, usualSpread: 500_000_000 },
  load: { attribute: 'LoadAvg', direction: -1, usualSpread: 1 },
} as const;

export type Slider = keyof typeof sliders;
export const sliderNames = Object.keys(sliders) as Slider[];

/** From the pool's worst machine to its best, to three figures. */
function spreadOf(slider: Slider, pool: PoolSummary | undefined): number {
  const { attribute, usualSpread } = sliders[slider];
  const { least = 0, most = 0 } = pool?.spreads[attribute] ?? {};
  return most - least >= 0.01 ? Number((most - least).toPrecision(3)) : usualSpread;
}

/** A machine that lacks the attribute scores nothing here, where a bare name would void the whole sum. */
function termText(slider: Slider, points: number, spread: number): string {
  const { attribute, direction } = sliders[slider];
  const measure = direction > 0 ? `(${attribute} ?: 0)` : `(1 - (${attribute} ?: 1))`;
  // A real divisor keeps the fraction.
  return `${Number(points.toPrecision(6))} * ${measure} / ${Number.isInteger(spread) ? spread.toFixed(1) : spread}`;
}

interface Linear {
  attribute: string;
  factor: number;
}

/** One attribute times a number. An added constant is dropped, since it changes no machine's place. */
function linearOf(outer: Expr): Linear | undefined {
  const expr = withoutParentheses(outer);
  const scaled = (inner: Expr, factor: number): Linear | undefined => {
    const linear = linearOf(inner);
    return linear && { ...linear, factor: linear.factor * factor };
  };
  if (expr.kind === 'unary') return expr.operator === '-' ? scaled(expr.operand, -1) : undefined;
  if (expr.kind !== 'binary') {
    const attribute = machineAttribute(expr);
    return attribute ? { attribute, factor: 1 } : undefined;
  }
  const [left, right] = [numberIn(expr.left), numberIn(expr.right)];
  if (right !== undefined) {
    if (expr.operator === '?:') return scaled(expr.left, 1);
    if (expr.operator === '*') return scaled(expr.left, right);
    if (expr.operator === '/' && right) return scaled(expr.left, 1 / right);
  } else if (left !== undefined) {
    if (expr.operator === '*') return scaled(expr.right, left);
    if (expr.operator === '-') return scaled(expr.right, -1);
  }
  return undefined;
}

/** Undefined for any other term, and for one that pulls the other way, such as `-Memory`. */
function sliderTermOf(expr: Expr, subtracted: boolean): { slider: Slider; factor: number } | undefined {
  const linear = linearOf(expr);
  const slider = sliderNames.find((name) => sliders[name].attribute.toLowerCase() === linear?.attribute);
  if (!linear || !slider) return undefined;
  const factor = linear.factor * sliders[slider].direction * (subtracted ? -1 : 1);
  return factor > 0 && Number.isFinite(factor) ? { slider, factor } : undefined;
}

export const TOP_POSITION = 10;

type BySlider = Record<Slider, number>;

interface Setting {
  /** Whole numbers from 0 to TOP_POSITION. */
  positions: BySlider;
  /** The points of rank that one notch is worth between the worst machine and the best. */
  notch: number;
}

export interface Rank extends Setting {
  /** The terms that the sliders stand for, and those that they don't, as written. */
  sliderText: string;
  rest: string;
  /** Present only while it regenerates the sliders' terms. */
  hint: string | undefined;
}

const each = (value: (slider: Slider) => number): BySlider =>
  Object.fromEntries(sliderNames.map((slider) => [slider, value(slider)])) as BySlider;

function written({ positions, notch }: Setting, spreads: BySlider): { terms: string; hint: string | undefined } {
  const raised = sliderNames.filter((slider) => positions[slider] > 0);
  const scales = raised.map((slider) => `${slider} ${positions[slider]} per ${spreads[slider]}`).join(', ');
  return {
    terms: raised.map((slider) => termText(slider, positions[slider] * notch, spreads[slider])).join(' + '),
    hint: raised.length ? `${scales}${notch === 1 ? '' : `, times ${notch}`}` : undefined,
  };
}

function hintedSetting(hint: string, terms: string): Setting | undefined {
  const scale = (slider: Slider): string[] => new RegExp(`${slider} (10|\\d) per ([\\d.]+)`).exec(hint) ?? [];
  const positions = each((slider) => Number(scale(slider)[1] ?? 0));
  const setting = { positions, notch: Number(/times (\S+)$/.exec(hint)?.[1] ?? 1) };
  const regenerated = written(
    setting,
    each((slider) => Number(scale(slider)[2])),
  );
  return regenerated.terms === terms && regenerated.hint === hint ? setting : undefined;
}

/** Places each slider by how hard its terms pull on this pool. */
function measuredSetting(pulls: BySlider): Setting {
  const strongest = Math.max(...Object.values(pulls));
  const isWhole = (pull: number): boolean => Math.abs(pull - Math.round(pull)) < pull * 1e-6 || pull === 0;
  const isInNotches = Math.round(strongest) <= TOP_POSITION && Object.values(pulls).every(isWhole);
  const notch = isInNotches ? 1 : Number((strongest / TOP_POSITION).toPrecision(3));
  return { positions: each((slider) => pulls[slider] && Math.max(1, Math.round(pulls[slider] / notch))), notch };
}

export function readRank(
  doc: SubmitDocument,
  pool?: PoolSummary,
  text = commandValue(doc, 'rank') ?? '',
): Rank | Unreadable {
  const source = readExpression(text);
  if ('problem' in source) return source;
  const parts = operandsOf(source.root, '+').map(({ expr, subtracted }) => ({
    expr,
    term: holdsMacro(source, expr) ? undefined : sliderTermOf(expr, subtracted),
  }));
  const without = (dropped: typeof parts): string =>
    replaceParts(source, '+', new Map(dropped.map(({ expr }) => [expr, ''])));
  const shown = parts.filter(({ term }) => term);
  const pulls = each(() => 0);
  for (const { term } of shown) pulls[term!.slider] += term!.factor * spreadOf(term!.slider, pool);

  const hint = hintFor(doc, 'rank');
  const hinted = hint && hintedSetting(hint, shown.map(({ expr }) => textAt(source, expr)).join(' + '));
  return {
    ...(hinted || measuredSetting(pulls)),
    sliderText: without(parts.filter(({ term }) => !term)),
    rest: without(shown),
    hint: hinted ? hint : undefined,
  };
}

function write(doc: SubmitDocument, rest: string, terms: string, hint: string | undefined): Edit[] {
  return setCommands(doc, { rank: joinParts([rest, terms], '+') || undefined }, { rank: hint });
}

/** Scales every slider afresh to the pool. Beside other terms, the sliders keep the weight that they had. */
export function moveSlider(doc: SubmitDocument, slider: Slider, position: number, pool?: PoolSummary): Edit[] {
  const rank = readRank(doc, pool);
  if ('problem' in rank || rank.positions[slider] === position) return [];
  const setting = { positions: { ...rank.positions, [slider]: position }, notch: rank.rest ? rank.notch : 1 };
  const { terms, hint } = written(
    setting,
    each((name) => spreadOf(name, pool)),
  );
  return write(doc, rank.rest, terms, hint);
}

export function setRankRest(doc: SubmitDocument, text: string): Edit[] {
  const problem = problemWith(text);
  if (problem) throw new PerchError('bad-rank', problem);
  const rank = readRank(doc);
  return 'problem' in rank ? [] : write(doc, text.trim(), rank.sliderText, rank.hint);
}

const qualities: Record<Slider, string> = {
  speed: 'a faster processor',
  memory: 'more memory',
  cores: 'more cores',
  disk: 'more free disk',
  load: 'less load',
};

/** No sentences where the job has no preference. The pool settles the order of a hand-written rank's terms. */
export function describeRank(doc: SubmitDocument, pool?: PoolSummary): string[] {
  const rank = readRank(doc, pool);
  if ('problem' in rank) return [`It prefers machines that score high on: ${rank.text}`];
  const { positions, rest } = rank;
  const raised = sliderNames.filter((slider) => positions[slider]).sort((a, b) => positions[b] - positions[a]);
  const levels = [...Map.groupBy(raised, (slider) => positions[slider]).values()];
  const wishes = levels.map((level) => listInWords(level.map((slider) => qualities[slider]))).join(', then ');
  return [
    wishes && `It prefers machines with ${wishes}.`,
    rest && `It ${wishes ? 'also ' : ''}prefers machines that score high on: ${rest}`,
  ].filter(Boolean);
}
