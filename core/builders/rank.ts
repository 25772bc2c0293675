// `rank` as five sliders, and the rest of it as text.
import {
  holdsMacro,
  joinParts,
  problemWith,
  readExpression,
  replaceParts,
  textOf,
  type Unreadable,
} from '../classad/expression-text.ts';
import { operandsOf } from '../classad/shape.ts';
import { PerchError } from '../errors.ts';
import type { PoolSummary } from '../match/summary.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { commandValue, hintFor, setCommands } from '../submit/edit.ts';
import type { Edit } from '../text.ts';
import { sliderNames, sliderTermOf, spreadOf, termText, type Slider } from './rank-terms.ts';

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
  const hinted = hint && hintedSetting(hint, shown.map(({ expr }) => textOf(source, expr)).join(' + '));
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
