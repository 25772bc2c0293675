// A value's course through a job, put together from looks at the end of a growing file, over several attempts.

/** Among readings, where some may have been missed. NaN is one that the job printed as no number. */
export const GAP = Infinity;

/** Enough of a text's end to know it again. */
const ANCHOR_LENGTH = 4096;

export function anchorOf(lines: string): string {
  if (lines.length <= ANCHOR_LENGTH) return lines;
  return lines.slice(lines.lastIndexOf('\n', lines.length - ANCHOR_LENGTH) + 1);
}

/** Without the last line, which may be half written, and without the first where the text starts within it. */
export function wholeLinesOf(text: string, isFromStart: boolean): string {
  return text.slice(isFromStart ? 0 : text.indexOf('\n') + 1, text.lastIndexOf('\n') + 1);
}

/** Where what is new in `lines` starts, after the `anchor` of the look before. Undefined if they don't meet. */
export function freshFrom(lines: string, anchor: string): number | undefined {
  if (anchor.length < ANCHOR_LENGTH && lines.startsWith(anchor)) return anchor.length;
  // The last, so that a text that repeats itself loses readings and doubles none.
  const found = lines.lastIndexOf(anchor);
  return found < 0 ? undefined : found + anchor.length;
}

/** Lines that don't hold all of the anchor may still start with its end. */
export const pastGap = (lines: string, anchor: string): number =>
  lines.indexOf('\n', anchor.length - 1) + 1 || lines.length;

/** The readings of a file from one start of it. */
export interface Stretch {
  attempt: number;
  values: Float64Array;
}

const SURE_RUN = 8;

function alike(a: Float64Array, aFrom: number, b: Float64Array, bFrom: number, most: number = Infinity): number {
  let count = 0;
  while (count < most && aFrom + count < a.length && Object.is(a[aFrom + count], b[bFrom + count])) count++;
  return count;
}

function find(run: Float64Array, values: Float64Array, from: number): number {
  for (let at = from; at < values.length; at++) {
    const length = Math.min(SURE_RUN, run.length, values.length - at);
    if (length > 1 && alike(run, 0, values, at, length) === length) return at;
  }
  return -1;
}

function splitAtGaps(values: Float64Array): Float64Array[] {
  const runs: Float64Array[] = [];
  for (let from = 0, to; from <= values.length; from = to + 1) {
    to = values.indexOf(GAP, from);
    if (to < 0) to = values.length;
    runs.push(values.subarray(from, to));
  }
  return runs;
}

/** How many of `later` are the `earlier` readings over again, as in a file that came back from a checkpoint. */
function inherited(earlier: Float64Array, later: Float64Array): number {
  const [fromStart, ...afterGaps] = splitAtGaps(earlier);
  let count = alike(fromStart!, 0, later, 0);
  if (later[0] === GAP) {
    const start = find(later.subarray(1), earlier, 0);
    if (start >= 0) count = 1 + alike(later, 1, earlier, start);
  }
  for (const run of afterGaps) {
    const start = find(run, later, count);
    if (start >= 0) count = start + alike(run, 0, later, start);
  }
  return count;
}

export interface Curve {
  /** `x` counts the readings that Perch has, from 1. NaN breaks the line. */
  attempts: { attempt: number; x: number[]; y: number[] }[];
  /** Along `x`. */
  restarts: { at: number; attempt: number }[];
  gaps: number[];
  readings: number;
  notNumbers: number;
  notPositive: number;
  last?: number;
}

/** Of each so many readings, only the first, last, least and greatest are kept. */
const MOST_BUCKETS = 1500;

/** `resumes` says that an attempt may find the file as an earlier one left it. */
export function curveOf(stretches: readonly Stretch[], resumes: boolean): Curve {
  // Until the log tells of a new attempt, its file passes for the old one's.
  const isEarlyLook = ({ attempt, values }: Stretch, at: number): boolean => {
    const [before, after] = [stretches[at - 1], stretches[at + 1]];
    return (
      before?.attempt === attempt && after?.attempt === attempt + 1 && inherited(values, after.values) === values.length
    );
  };
  const parts = stretches
    .filter((each, at) => !isEarlyLook(each, at))
    .map(({ attempt, values }, at, all) => {
      const before = all[at - 1];
      const goesOn = before && (resumes || before.attempt === attempt);
      return { attempt, values: values.subarray(goesOn ? inherited(before.values, values) : 0) };
    });
  const size = Math.ceil(parts.reduce((sum, { values }) => sum + values.length, 0) / MOST_BUCKETS);
  const curve: Curve = { attempts: [], restarts: [], gaps: [], readings: 0, notNumbers: 0, notPositive: 0 };

  for (const { attempt, values } of parts) {
    const isRestart = curve.attempts.at(-1)?.attempt !== attempt;
    if (isRestart && attempt > 1) curve.restarts.push({ at: curve.readings + 0.5, attempt });
    if (isRestart) curve.attempts.push({ attempt, x: [], y: [] });
    const { x, y } = curve.attempts.at(-1)!;
    const breakLine = (): void => void (x.length && !Number.isNaN(x.at(-1)) && (x.push(NaN), y.push(NaN)));
    for (const [turn, run] of splitAtGaps(values).entries()) {
      if (turn && curve.gaps.at(-1) !== curve.readings + 0.5) curve.gaps.push(curve.readings + 0.5);
      breakLine();
      for (let from = 0; from < run.length; from += size) {
        const to = Math.min(from + size, run.length);
        let [least, most, broken] = [from, from, from];
        for (let at = from; at < to; at++) {
          const value = run[at]!;
          if (Number.isNaN(value)) [broken, curve.notNumbers] = [at, curve.notNumbers + 1];
          if (value <= 0) curve.notPositive++;
          if (value < run[least]! || Number.isNaN(run[least])) least = at;
          if (value > run[most]! || Number.isNaN(run[most])) most = at;
        }
        for (const at of new Set([from, least, most, broken, to - 1].sort((a, b) => a - b))) {
          x.push(curve.readings + at + 1);
          y.push(run[at]!);
        }
      }
      curve.readings += run.length;
      curve.last = run.at(-1) ?? curve.last;
    }
  }
  return curve;
}
