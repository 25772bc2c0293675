// How many machines a job fits, once it has waited out any requirement that lapses.
import { literalExpr, referenceExpr, type Expr } from '../../classad/ast.ts';
import type { Ad } from '../../classad/classad.ts';
import { sidesOf } from '../../classad/comparison.ts';
import { numberOf } from '../../classad/evaluation/attributes.ts';
import { walk } from '../../classad/references.ts';
import { elapsedSince, productOf } from '../../classad/shape.ts';
import { Matcher } from './matcher.ts';

/** The ad with some whole numbers in place of its own, by lower-case name. */
export function withNumbers(ad: Ad, numbers: ReadonlyMap<string, number>): Ad {
  const literal = (value: number): Expr => literalExpr(BigInt(Math.floor(value)));
  return { get: (name) => (numbers.has(name) ? literal(numbers.get(name)!) : ad.get(name)), names: () => ad.names() };
}

/** The job once it has waited out every requirement that lapses. Undefined if it has none. */
export function afterLapse({ snapshot, job, options }: Matcher): { matcher: Matcher; seconds: number } | undefined {
  const requirements = job.get('requirements');
  let seconds = 0;
  if (requirements) walk(requirements, (node) => void (seconds = Math.max(seconds, waitIn(node, 'insist') ?? 0)));
  if (!seconds) return undefined;
  const older = withNumbers(job, new Map([['qdate', (numberOf(job, 'qdate') ?? options.now) - seconds - 1]]));
  return { matcher: new Matcher(snapshot, older, options), seconds };
}

/** The job's attribute that each kind counts from. */
export const clocks = { insist: 'QDate', avoid: 'EnteredCurrentStatus' };

/** The seconds in `time() - QDate > 600`, which may be written `10 * 60` and with `CurrentTime`. */
export function waitIn(term: Expr, kind: keyof typeof clocks): number | undefined {
  const test = sidesOf(term).find(({ operator }) => operator.startsWith('>'));
  const since = test && elapsedSince(test.subject);
  if (since?.name !== clocks[kind].toLowerCase() || since.scope === 'target') return undefined;
  const seconds = productOf(test!.other) ?? 0;
  return seconds > 0 && Number.isFinite(seconds) ? seconds : undefined;
}

/** Counts are of machines, each by its best slot. */
export interface Verdict {
  machines: number;
  /** The job and the machine accept each other, now or once other jobs have left. */
  fit: number;
  /** Of those that fit, the ones that could start it now. */
  free: number;
  /** The job would take them, but they turn it down. */
  refuse: number;
  /** Set when the counts may not be the pool's. It completes "Perch can't tell, because …". */
  unknown?: string;
  /** Set when machines fit only once a requirement has lapsed, which takes this long. */
  waitSeconds?: number;
}

export function judge(atSubmission: Matcher): Verdict {
  // A job that fits nowhere yet is judged as it will be after its wait.
  const later = atSubmission.standing().fit.isEmpty() ? afterLapse(atSubmission) : undefined;
  const matcher = later?.matcher ?? atSubmission;
  const { free, fit: fitting, refuse } = matcher.standing();
  const fit = matcher.machinesIn(fitting);
  return {
    machines: matcher.snapshot.machines.length,
    fit,
    free: matcher.machinesIn(free),
    refuse: matcher.machinesIn(fitting.or(refuse)) - fit,
    unknown: matcher.unknown,
    waitSeconds: fit ? later?.seconds : undefined,
  };
}

/** A machine rounds each request up to a multiple of this. */
const STEP_MB = 128;
const SIZES_TRIED = 6;

/** The largest request, in MB, with which the job still fits a machine. Undefined where that can't be told. */
export function largestMemory(atSubmission: Matcher): number | undefined {
  const matcher = afterLapse(atSubmission)?.matcher ?? atSubmission;
  const { snapshot, job, options } = matcher;
  const fitting = matcher.standing().fit;
  if (snapshot.isSample || matcher.unknown || fitting.isEmpty()) return undefined;
  const sizes = matcher.numbers(referenceExpr('Memory'), 'slot', 'empty').filter((_, slot) => fitting.has(slot));
  const whole = [...new Set(sizes.map((size) => Math.floor(size / STEP_MB) * STEP_MB))].sort((a, b) => b - a);
  // A machine's own policy may give one job less than it has, usually a power of two.
  const powers = Array.from({ length: 20 }, (_, power) => STEP_MB * 2 ** power).filter((size) => size < whole[0]!);
  const fits = (size: number): boolean =>
    !new Matcher(snapshot, withNumbers(job, new Map([['requestmemory', size]])), options).standing().fit.isEmpty();
  return [...whole.slice(0, SIZES_TRIED), ...powers].sort((a, b) => b - a).find((size) => size > 0 && fits(size));
}
