import type { Expr } from '../classad/ast.ts';
import { afterLapse, withNumbers } from './lapse.ts';
import { Matcher } from './matcher.ts';

/** A machine rounds each request up to a multiple of this. */
const STEP_MB = 128;
const SIZES_TRIED = 6;

const memory: Expr = { kind: 'reference', name: 'Memory', key: 'memory', from: 0, to: 0 };

function fittingSlots(matcher: Matcher): ReturnType<Matcher['where']> {
  const { free, busy } = matcher.standing();
  return free.or(busy);
}

/** The largest request, in MB, with which the job still fits a machine. Undefined where that can't be told. */
export function largestMemory(atSubmission: Matcher): number | undefined {
  const matcher = afterLapse(atSubmission)?.matcher ?? atSubmission;
  const { snapshot, job, options } = matcher;
  const fitting = fittingSlots(matcher);
  if (snapshot.isSample || matcher.unknown || fitting.isEmpty()) return undefined;
  const sizes = matcher.numbers(memory, 'slot', 'empty').filter((_, slot) => fitting.has(slot));
  const whole = [...new Set(sizes.map((size) => Math.floor(size / STEP_MB) * STEP_MB))].sort((a, b) => b - a);
  // A machine's own policy may give one job less than it has, usually a power of two.
  const powers = Array.from({ length: 20 }, (_, power) => STEP_MB * 2 ** power).filter((size) => size < whole[0]!);
  const fits = (size: number): boolean =>
    !fittingSlots(new Matcher(snapshot, withNumbers(job, new Map([['requestmemory', size]])), options)).isEmpty();
  return [...whole.slice(0, SIZES_TRIED), ...powers].sort((a, b) => b - a).find((size) => size > 0 && fits(size));
}
