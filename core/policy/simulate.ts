// Plays a job's own policy expressions through one case, which repeats at every attempt.
import type { Ad } from '../classad/classad.ts';
import { evaluateAttribute } from '../classad/evaluation/evaluate.ts';
import { toNumber } from '../classad/value.ts';
import type { SiteRule } from '../pool/site/site.ts';
import { awaitDecision, exitDecision, leastWhere, type Decision } from './decide.ts';
import { HELD, SimulatedJob, type SimulatedHold } from './simulated-job.ts';

/** `seconds` is how long each run lasts. By default that is ten minutes, or well within the job's time limit. */
export type Case = { seconds?: number } & (
  | { kind: 'exit'; code: number }
  /** A Windows crash is a signal too, such as `ACCESS_VIOLATION`. */
  | { kind: 'signal'; signal: number }
  | { kind: 'eviction' }
  | { kind: 'endless' }
  /** No machine ever takes it. */
  | { kind: 'unmatched' }
  /** The machine holds it, as when a file can't be transferred. */
  | { kind: 'held'; code: number; subcode?: number }
  /** It outgrows what it was given, unless that reaches `needsMb`. If no rule steps in, the machine holds it (34). */
  | { kind: 'memory'; needsMb?: number }
);

export const ACCESS_VIOLATION = -1073741819;
/** The hold code of a job whose input could not be transferred. */
export const INPUT_FAILED = 13;

export interface Playthrough {
  /** Infinity for a job that starts again for ever. */
  runs: number;
  /** "looping" never ends; "running" and "idle" stay as they are, with no rule to stop them. */
  end: 'completed' | 'held' | 'removed' | 'looping' | 'running' | 'idle';
  /** What gave it that end: a submit command, a site rule's name or "machine". */
  decidedBy?: string;
  /** What made it run again, where it did. */
  repeatedBy?: string;
  /** What stopped its first run. */
  stoppedBy?: string;
  /** Seconds between one run and the next, for the first few. HTCondor's checks add up to a minute. */
  waits: number[];
  /** Seconds that the first run lasted. */
  ranFor: number;
  /** The memory that it asked for at each of the first few runs. */
  memoryMb: number[];
  /** Its last hold, where it ended held or was removed while held. */
  hold?: SimulatedHold;
}

export interface Options {
  version?: string;
  /** Tried after the job's own rule of the same action. */
  siteRules?: readonly SiteRule[];
}

const HORIZON_SECONDS = 2 * 365 * 86400;
const USUAL_RUN_SECONDS = 600;
/** Past these, a loop is skipped through rather than played. */
const TURNS_PLAYED = 12;
const MOST_TURNS = 4 ** 10;
const MOST_SKIPS = 8;

/** From the queue, through a run, and back to the queue or to an end. */
interface Turn {
  end?: Playthrough['end'];
  by?: string;
  stoppedBy?: string;
  hold?: SimulatedHold;
  ranFor?: number;
  memoryMb?: number;
  wait: number;
}

function exit(job: SimulatedJob, site: readonly SiteRule[], how: { code?: number; signal?: number }): Decision {
  const whole = (number: number | undefined): bigint | undefined => (number === undefined ? number : BigInt(number));
  job.set({ ExitBySignal: how.code === undefined, ExitCode: whole(how.code), ExitSignal: whole(how.signal) });
  job.count('NumJobCompletions');
  return exitDecision(job, site);
}

function heldByMachine(code: number, subcode: number, reason: string): Decision {
  return { action: 'hold', by: 'machine', hold: { code, subcode, reason } };
}

function run(job: SimulatedJob, played: Case, site: readonly SiteRule[]): Decision | undefined {
  const early = awaitDecision(job, site, played.kind === 'endless' ? HORIZON_SECONDS : played.seconds!);
  if (early) return early;
  switch (played.kind) {
    case 'exit':
      return exit(job, site, { code: played.code });
    case 'signal':
      return exit(job, site, { signal: played.signal });
    case 'eviction':
      job.set({ LastVacateTime: BigInt(job.now) });
      return { action: 'vacate', by: 'machine' };
    case 'held':
      return heldByMachine(played.code, played.subcode ?? 0, 'The machine could not run the job');
    case 'memory': {
      const given = job.number('MemoryProvisioned')!;
      if (played.needsMb !== undefined && played.needsMb <= given) return exit(job, site, { code: 0 });
      job.useMemory(Math.min(played.needsMb ?? Infinity, given * 1.25));
      return awaitDecision(job, site, 0) ?? heldByMachine(34, 0, 'The job used more memory than it asked for');
    }
    default:
      return undefined;
  }
}

function sitOutHold(job: SimulatedJob, site: readonly SiteRule[], turn: Turn): Turn {
  const since = job.now;
  const next = awaitDecision(job, site, HORIZON_SECONDS);
  if (!next) return { ...turn, end: 'held' };
  if (next.action === 'remove') return { ...turn, end: 'removed', by: next.by };
  job.release();
  return { ...turn, by: next.by, wait: job.now - since };
}

function playTurn(job: SimulatedJob, played: Case, site: readonly SiteRule[]): Turn {
  const turn: Turn = { wait: 0 };
  let decision = awaitDecision(job, site, played.kind === 'unmatched' ? HORIZON_SECONDS : 0);
  if (!decision && played.kind === 'unmatched') return { ...turn, end: 'idle' };
  if (!decision) {
    const started = job.now;
    turn.memoryMb = job.number('RequestMemory');
    job.start(played.kind !== 'held' || played.code !== INPUT_FAILED);
    decision = run(job, played, site);
    turn.ranFor = job.now - started;
  }
  if (!decision) return { ...turn, end: 'running' };
  turn.by = turn.stoppedBy = decision.by;
  if (decision.action === 'leave') return { ...turn, end: 'completed' };
  if (decision.action === 'remove') return { ...turn, end: 'removed' };
  if (decision.action === 'hold') {
    // A periodic hold of a running job is counted two or three times. The least gives the most runs that can happen.
    const isCountedTwice = turn.ranFor !== undefined && decision.by !== 'on_exit_hold' && decision.by !== 'machine';
    job.hold(decision.hold, isCountedTwice ? 2 : 1);
    return sitOutHold(job, site, { ...turn, hold: decision.hold });
  }
  job.requeue();
  return turn;
}

/** The job just before the first turn that differs from `last`, which led to it from `earlier`. None if all are alike. */
function skipLoop(
  job: SimulatedJob,
  earlier: SimulatedJob,
  last: Turn,
  play: (job: SimulatedJob) => Turn,
): SimulatedJob | undefined {
  const differs = (turns: number): boolean => {
    const turn = play(job.afterRepeating(earlier, turns - 1));
    return turn.end !== undefined || turn.by !== last.by || turn.stoppedBy !== last.stoppedBy;
  };
  const turns = differs(MOST_TURNS) ? leastWhere(differs, MOST_TURNS) : undefined;
  return turns === undefined ? undefined : job.afterRepeating(earlier, turns - 1);
}

function usualRunSeconds(job: SimulatedJob, site: readonly SiteRule[]): number {
  const trial = job.clone();
  trial.start();
  awaitDecision(trial, site, 2 * USUAL_RUN_SECONDS);
  return Math.floor((trial.now - job.now) / 2);
}

/** A job submitted on hold is played from its release. */
export function simulate(ad: Ad, given: Case, { version, siteRules = [] }: Options = {}): Playthrough {
  let job = new SimulatedJob(ad, toNumber(evaluateAttribute('QDate', { my: ad })) ?? 0, version);
  if (job.value('JobStatus') === HELD) job.release();
  else job.requeue();
  const played = { ...given, seconds: given.seconds ?? usualRunSeconds(job, siteRules) };
  const play = (each: SimulatedJob): Turn => playTurn(each, played, siteRules);

  const turns: Turn[] = [];
  let last: Turn;
  for (let skips = 0; ;) {
    const earlier = turns.length >= TURNS_PLAYED ? job.clone() : undefined;
    last = play(job);
    if (!earlier) turns.push(last);
    if (last.end) break;
    if (!earlier) continue;
    const later = ++skips <= MOST_SKIPS ? skipLoop(job, earlier, last, play) : undefined;
    if (!later) break;
    job = later;
  }

  const starts = job.number('NumJobStarts') ?? 0;
  const ran = turns.filter(({ ranFor }) => ranFor !== undefined);
  const repeats = turns.filter(({ end }) => !end);
  return {
    runs: !last.end && last.ranFor !== undefined && starts > 0 ? Infinity : starts,
    end: last.end ?? 'looping',
    decidedBy: last.by,
    repeatedBy: repeats[0]?.by,
    stoppedBy: turns[0]!.stoppedBy,
    waits: repeats.map(({ wait }) => wait),
    ranFor: ran[0]?.ranFor ?? 0,
    memoryMb: ran.flatMap(({ memoryMb }) => memoryMb ?? []),
    hold: last.end && last.hold,
  };
}
