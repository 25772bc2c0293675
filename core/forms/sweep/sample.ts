// Latin hypercube samples. A stored seed must give the same rows in every release, so the order of draws is fixed.
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { plainText } from '../../amounts.ts';
import { isDecimal } from '../../submit/macros/numbers.ts';
import { refuse, refuseDecimalComma } from './ranges.ts';
import { refuseOversize, type Table } from './table.ts';

export interface Span {
  name: string;
  from: string;
  to: string;
  scale: 'linear' | 'log';
  /** Significant ones. */
  digits: number | 'whole';
}

export interface Sample {
  rows: number;
  seed: number;
  spans: Span[];
}

export const MOST_DIGITS = 12;
const GRAIN = 2 ** 30;

/** An end of a range as typed, which may still be empty. */
export function readEnd(typed: string): string {
  const text = plainText(typed);
  refuseDecimalComma(text);
  if (text && !(isDecimal(text) && Number.isFinite(Number(text))))
    refuse(`${text} is not a plain number such as 0.25.`);
  return text;
}

/** The edges of its strata. Whole numbers each take up the stretch to the next. */
function edgesOf({ name, from, to, scale, digits }: Span, rows: number): number[] {
  const [low, high] = [Number(from), Number(to)].sort((a, b) => a - b) as [number, number];
  if (low === high) refuse(`Give ${name} two different ends.`);
  if (scale === 'log' && low <= 0) refuse(`On a log scale, ${name} must stay above 0.`);
  if (digits === 'whole' && ![low, high].every(Number.isSafeInteger)) refuse(`Give ${name} whole numbers as its ends.`);
  const end = digits === 'whole' ? high + 1 : high;
  return Array.from({ length: rows + 1 }, (_, step) => {
    const edge = scale === 'log' ? low * (end / low) ** (step / rows) : low + ((end - low) * step) / rows;
    return step === rows ? end : Number(edge.toPrecision(14));
  });
}

/** The number with fewest digits, from `digits` on, that is near `value` and inside the stratum. */
function rounded(value: number, low: number, high: number, digits: number, name: string): number {
  for (let more = digits; more <= 15; more++) {
    const unit = 10 ** (Number(value.toExponential().split('e')[1]) + 1 - more);
    const near = [value, value - unit, value + unit].map((each) => Number(each.toPrecision(more)));
    const inside = near.find((each) => each >= low && each < high);
    if (inside !== undefined) return inside;
  }
  return refuse(`The range of ${name} is too narrow for so many rows.`);
}

/** Each range is cut into as many strata as there are rows, and each stratum has one row. */
export function sampled({ rows, seed, spans }: Sample): Table {
  refuseOversize(rows, spans.length);
  const random = xoroshiro128plus(seed);
  // Its first numbers follow the seed closely.
  random.jump();
  const columns = spans.map((span) => {
    const edges = edgesOf(span, rows);
    const strata = Array.from({ length: rows }, (_, index) => index);
    for (let last = rows - 1; last > 0; last--) {
      const other = uniformInt(random, 0, last);
      [strata[last], strata[other]] = [strata[other]!, strata[last]!];
    }
    return strata.map((stratum) => {
      const [low, high] = [edges[stratum]!, edges[stratum + 1]!];
      const part = (uniformInt(random, 0, GRAIN - 1) + 0.5) / GRAIN;
      if (span.digits !== 'whole') {
        const value = span.scale === 'log' ? low * (high / low) ** part : low + (high - low) * part;
        return String(rounded(value, low, high, span.digits, span.name));
      }
      // With more rows than numbers, each number is taken about as often.
      const isNarrow = high - low < 1;
      const count = Math.ceil(high) - Math.ceil(low);
      return String(isNarrow ? Math.floor((low + high) / 2) : Math.ceil(low) + Math.floor(part * count));
    });
  });
  return {
    columns: spans.map(({ name }) => name),
    rows: Array.from({ length: rows }, (_, row) => columns.map((cells) => cells[row]!)),
  };
}

export function sampleText({ rows, seed, spans }: Sample): string {
  const ranges = spans.map(
    ({ name, from, to, scale, digits }) =>
      `${name} ${from} to ${to} ${scale}, ${digits === 'whole' ? digits : `${digits} digits`}`,
  );
  return [`${rows} rows, seed ${seed}`, ...ranges].join('; ');
}

export function readSample(text: string = ''): Sample | undefined {
  const [head = '', ...ranges] = text.split(/\s*;\s*/);
  const [, rows, seed] = /^(\d{1,6}) rows, seed (\d{1,10})$/.exec(head) ?? [];
  const spans = ranges.flatMap((range): Span[] => {
    const [, name, from = '', to = '', scale, digits] =
      /^(\w+) (\S+) to (\S+) (linear|log), (?:whole|([1-9]|1[0-2]) digits)$/.exec(range) ?? [];
    if (!name || !isDecimal(from) || !isDecimal(to)) return [];
    return [{ name, from, to, scale: scale as Span['scale'], digits: digits ? Number(digits) : 'whole' }];
  });
  return rows && spans.length > 0 && spans.length === ranges.length
    ? { rows: Number(rows), seed: Number(seed), spans }
    : undefined;
}
