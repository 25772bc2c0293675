import { waitIn } from '../builders/lapsing.ts';
import type { Expr } from '../classad/ast.ts';
import { numberOf } from '../classad/attributes.ts';
import type { Ad } from '../classad/classad.ts';
import { walk } from '../classad/references.ts';
import { Matcher } from './matcher.ts';

/** The ad with some whole numbers in place of its own, by lower-case name. */
export function withNumbers(ad: Ad, numbers: ReadonlyMap<string, number>): Ad {
  const literal = (value: number): Expr => ({ kind: 'literal', value: BigInt(Math.floor(value)), from: 0, to: 0 });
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

/** The matcher to judge by. A job that fits nowhere yet is judged as it will be after its wait. */
export function eventually(matcher: Matcher): { matcher: Matcher; seconds?: number } {
  const later = afterLapse(matcher);
  if (!later) return { matcher };
  const { free, busy } = matcher.standing();
  return free.or(busy).isEmpty() ? later : { matcher };
}
