// What a plot shows, and where its points fall.
import { fullRange, scaled, type Axis, type Range } from './scale.ts';

export interface Series {
  name: string;
  /** NaN breaks the line. */
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  isJoined?: boolean;
  /** A line that has too many points for a symbol at each. */
  isCurve?: boolean;
  /** The name of a colour token, in place of the palette's next colour. */
  tone?: string;
  /** Or a place from 0 to 1 in a run of colours. */
  shade?: number;
  isCrossed?: boolean;
  /** Each symbol's size, as a multiple of the usual. */
  sizes?: ArrayLike<number>;
}

/** A dashed line across the plot. */
export interface Rule {
  axis: 'x' | 'y';
  value: number;
  label: string;
}

export interface Figure {
  x: Axis;
  y: Axis;
  series: readonly Series[];
  rules?: readonly Rule[];
}

export interface Point {
  series: number;
  at: number;
}

export type View = Record<'x' | 'y', Range>;

/** Places from 0 to 1, from the bottom left. */
export type Place = [number, number];

export function fullView({ x, y, series }: Figure): View {
  const along = (name: 'x' | 'y'): ArrayLike<number>[] => series.map((each) => each[name]);
  return { x: fullRange(x, along('x')), y: fullRange(y, along('y')) };
}

export const placeOn = (axis: Axis, [from, to]: Range, value: number): number =>
  (scaled(axis, value) - from) / (to - from);

export function placeOf(figure: Figure, view: View, { series, at }: Point): Place {
  const { x, y } = figure.series[series] ?? {};
  return [placeOn(figure.x, view.x, x?.[at] ?? NaN), placeOn(figure.y, view.y, y?.[at] ?? NaN)];
}

export const isInView = ([x, y]: Place): boolean => x >= 0 && x <= 1 && y >= 0 && y <= 1;

export interface Size {
  width: number;
  height: number;
}

const CELL_PIXELS = 3;

/**
 * For each series, the x, y and size of its points in view, one to a cell. With `sharesCells` a cell goes to any one of
 * all the points in it, or else the series that is drawn last would seem to be everywhere. A cross always gets it.
 */
export function symbolsOf(figure: Figure, view: View, { width, height }: Size, sharesCells: boolean): number[][] {
  const [columns, rows] = [Math.ceil(width / CELL_PIXELS), Math.ceil(height / CELL_PIXELS)];
  const cells = (columns + 1) * (rows + 1);
  const [rivals, owners, points] = [new Int32Array(cells), new Int32Array(cells), new Int32Array(cells)];
  const kept = figure.series.map((): number[] => []);
  let chance = 0;
  for (const [owner, series] of figure.series.entries()) {
    for (let at = 0; at < series.x.length; at++) {
      // A curve has a symbol wherever it ends, so that a lone point is seen too.
      if (series.isCurve && Number.isFinite(series.y[at + 1])) continue;
      const x = placeOn(figure.x, view.x, series.x[at]!);
      const y = placeOn(figure.y, view.y, series.y[at]!);
      if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1)) continue;
      const cell = Math.floor(y * rows) * (columns + 1) + Math.floor(x * columns);
      chance = (chance + 0.618_033_988_75) % 1;
      if (chance * ++rivals[cell]! >= 1 && !series.isCrossed) continue;
      owners[cell] = owner;
      points[cell] = at;
    }
    if (sharesCells && owner < kept.length - 1) continue;
    for (let cell = 0; cell < cells; cell++) {
      if (!rivals[cell]) continue;
      const { x, y, sizes } = figure.series[owners[cell]!]!;
      const at = points[cell]!;
      kept[owners[cell]!]!.push(placeOn(figure.x, view.x, x[at]!), placeOn(figure.y, view.y, y[at]!), sizes?.[at] ?? 1);
    }
    rivals.fill(0);
  }
  return kept;
}

/** A line's corners. Of those in one column of pixels, the first, last, least and greatest draw the same picture. */
export function lineOf(figure: Figure, view: View, series: Series, { width }: Size): Place[] {
  const line: Place[] = [];
  let column = NaN;
  let kept: number[] = [];
  const cornerAt = (at: number): Place => [
    placeOn(figure.x, view.x, series.x[at]!),
    placeOn(figure.y, view.y, series.y[at]!),
  ];
  for (let at = 0; at <= series.x.length; at++) {
    const x = placeOn(figure.x, view.x, series.x[at] ?? NaN);
    const y = series.y[at]!;
    const now = Number.isFinite(y) ? Math.floor(Math.max(-1, Math.min(x * width, width + 1))) : NaN;
    if (now === column) {
      if (y < series.y[kept[1]!]!) kept[1] = at;
      if (y > series.y[kept[2]!]!) kept[2] = at;
      kept[3] = at;
      continue;
    }
    for (const corner of new Set(kept.sort((a, b) => a - b))) line.push(cornerAt(corner));
    if (Number.isNaN(now) && kept.length) line.push([NaN, NaN]);
    [column, kept] = [now, Number.isNaN(now) ? [] : [at, at, at, at]];
  }
  return line;
}

export function nearest(figure: Figure, view: View, to: Place, size: Size, mostPixels: number): Point | undefined {
  let best: Point | undefined;
  let least = mostPixels ** 2;
  for (const [series, { x, y }] of figure.series.entries()) {
    for (let at = 0; at < x.length; at++) {
      const across = (placeOn(figure.x, view.x, x[at]!) - to[0]) * size.width;
      if (!(across ** 2 <= least)) continue;
      const distance = across ** 2 + ((placeOn(figure.y, view.y, y[at]!) - to[1]) * size.height) ** 2;
      if (distance <= least) [best, least] = [{ series, at }, distance];
    }
  }
  return best;
}

/** The point of a series that follows `from` along x, or comes before it. Without `from`, its first or last. */
export function neighbour({ x, y }: Series, from: number | undefined, step: 1 | -1): number | undefined {
  const isAfter = (a: number, b: number): boolean => (x[a]! - x[b]! || a - b) * step > 0;
  let next: number | undefined;
  for (let at = 0; at < x.length; at++) {
    if (!Number.isFinite(y[at]) || (from !== undefined && !isAfter(at, from))) continue;
    if (next === undefined || isAfter(next, at)) next = at;
  }
  return next;
}
