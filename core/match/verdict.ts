import { eventually } from './lapse.ts';
import type { Matcher } from './matcher.ts';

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
  const { matcher, seconds } = eventually(atSubmission);
  const { free, busy, refuse } = matcher.standing();
  const fitting = free.or(busy);
  const fit = matcher.machinesIn(fitting);
  return {
    machines: matcher.snapshot.machines.length,
    fit,
    free: matcher.machinesIn(free),
    refuse: matcher.machinesIn(fitting.or(refuse)) - fit,
    unknown: matcher.unknown,
    waitSeconds: fit ? seconds : undefined,
  };
}
