// Where a number lies along an axis, and the axis's ticks. ECharts is given only places from 0 to 1, since its own
// ticks round very small numbers to zero and very close ones to the same label.

export interface Axis {
  name: string;
  isLog?: boolean;
  /** The numbers are then places in this list. */
  categories?: readonly string[] | null;
  /** Numbers that it must reach, whatever the points are. */
  includes?: readonly number[];
  isWhole?: boolean;
}

/** The ends of what is shown, as logarithms on a log axis. */
export type Range = readonly [number, number];

export interface Tick {
  /** From 0 to 1. */
  place: number;
  label: string;
}

const MARGIN = 0.05;
/** Doubles have no digits left to tell ticks apart in less. */
const LEAST_SPAN = 1e-12;

export const scaled = ({ isLog }: Axis, value: number): number => (isLog ? Math.log10(value) : value);

export function widened([from, to]: Range): Range {
  const lacking = Math.max(Math.abs(from), Math.abs(to)) * LEAST_SPAN - (to - from);
  return lacking > 0 ? [from - lacking / 2, to + lacking / 2] : [from, to];
}

export function fullRange(axis: Axis, lists: readonly ArrayLike<number>[]): Range {
  if (axis.categories) return [-0.5, Math.max(1, axis.categories.length) - 0.5];
  let [least, most] = [Infinity, -Infinity];
  for (const list of [...lists, axis.includes ?? []]) {
    for (let at = 0; at < list.length; at++) {
      const value = list[at]!;
      if (axis.isLog && value <= 0) continue;
      if (value < least) least = value;
      if (value > most) most = value;
    }
  }
  if (least > most) return [0, 1];
  const [from, to] = [scaled(axis, least), scaled(axis, most)];
  const margin = (to - from) * MARGIN || (axis.isLog ? 0.5 : Math.abs(to) / 10 || 1);
  return widened([from - margin, to + margin]);
}

const tidy = (value: number): number => Number(value.toPrecision(15));

function roundValues(from: number, to: number, most: number, leastStep: number): number[] {
  const rough = Math.max((to - from) / most, leastStep);
  const power = Number(`1e${Math.floor(Math.log10(rough))}`);
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, at) => tidy((first + at) * step));
}

function logValues([from, to]: Range, most: number): number[] {
  if (to - from < 1) return roundValues(10 ** from, 10 ** to, most, 0);
  if ((to - from) * 3 > most && to - from >= 2) return roundValues(from, to, most, 1).map((at) => Number(`1e${at}`));
  return roundValues(Math.floor(from), to, Infinity, 1)
    .flatMap((power) => [1, 2, 5].map((digit) => Number(`${digit}e${power}`)))
    .filter((value) => Math.log10(value) >= from && Math.log10(value) <= to);
}

/** At most about `most`. A label has every digit of its number, and all are written in one way. */
export function ticksOf(axis: Axis, range: Range, most: number): Tick[] {
  const [from, to] = range;
  const { categories, isLog, isWhole } = axis;
  const values = isLog ? logValues(range, most) : roundValues(from, to, most, categories || isWhole ? 1 : 0);
  const hasPowers = values.some((value) => value && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e7));
  const written = (value: number): string =>
    hasPowers && value ? value.toExponential().replace('e+', 'e') : String(value);
  return values.flatMap((value) => {
    const label = categories ? categories[value] : written(value);
    return label === undefined ? [] : { place: (scaled(axis, value) - from) / (to - from), label };
  });
}

/** The part of `range` between two places, which may lie outside 0 to 1. It never reaches past `full`. */
export function zoomed([from, to]: Range, [start, end]: Range, full: Range): Range {
  const span = Math.min((end - start) * (to - from), full[1] - full[0]);
  const least = Math.min(Math.max(from + start * (to - from), full[0]), full[1] - span);
  return widened([least, least + span]);
}
