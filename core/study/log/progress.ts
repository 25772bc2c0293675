import type { InferOutput } from 'valibot';
import type { Attempt, JobState, progressSchema } from '../submission.ts';
import { eventTime, type LogClock } from './event-time.ts';
import { EVENT, numberIn, textIn, type LogEvent } from './events.ts';
import { exitInWords } from './exit-words.ts';

/** A job that is retried without end must not grow without end. */
const ATTEMPTS_KEPT = 20;

function latestAttempt({ machine, startedAt, endedAt, exitCode, signal, interruption }: Attempt): Attempt {
  return { machine, startedAt, endedAt, exitCode, signal, interruption };
}

/** The attempts that are kept, the latest first, each with its number from 1. */
export function attemptsOf(job: JobProgress): (Attempt & { number: number })[] {
  const all = job.attempts ? [...job.earlierAttempts, latestAttempt(job)] : [];
  return all.reverse().map((attempt, back) => ({ ...attempt, number: job.attempts - back }));
}

/** The attempts that the pool cut short, kept or not, and how long they had run. */
export function evictionsOf({ earlierEvictions, interruption, startedAt, endedAt }: JobProgress): Evictions {
  if (interruption !== 'evicted' && interruption !== 'lost') return earlierEvictions;
  const seconds = startedAt && endedAt ? Math.max(0, endedAt - startedAt) / 1000 : 0;
  return { count: earlierEvictions.count + 1, seconds: earlierEvictions.seconds + seconds };
}
type Evictions = JobProgress['earlierEvictions'];

/** What is remembered of the attempts so far, as another starts. */
export function pastOf(job: JobProgress): Pick<JobProgress, 'earlierAttempts' | 'earlierEvictions'> {
  const earlierAttempts = job.attempts ? [...job.earlierAttempts, latestAttempt(job)].slice(-ATTEMPTS_KEPT) : [];
  return { earlierAttempts, earlierEvictions: evictionsOf(job) };
}

const interruptions = { evicted: 'Evicted', lost: 'Contact was lost', held: 'Held', removed: 'Removed' };

export function attemptEndInWords(attempt: Attempt): string {
  if (attempt.endedAt === null) return 'Running';
  return exitInWords(attempt)?.title ?? (attempt.interruption ? interruptions[attempt.interruption] : 'Ended');
}

/** What the event log has said of one job. */
export type JobProgress = InferOutput<typeof progressSchema>;

export const notStarted: JobProgress = {
  state: 'idle',
  machine: null,
  exitCode: null,
  signal: null,
  holdReason: null,
  holdCode: null,
  holdSubcode: null,
  attempts: 0,
  earlierAttempts: [],
  earlierEvictions: { count: 0, seconds: 0 },
  interruption: null,
  requestedMemoryMb: null,
  startedAt: null,
  endedAt: null,
  memoryMb: null,
  diskKb: null,
};

export const noHold = { holdReason: null, holdCode: null, holdSubcode: null };

function hasEnded(state: JobState): boolean {
  return state === 'succeeded' || state === 'failed' || state === 'removed';
}

/** It has ended or is held, so that it may have left files and will not move by itself. */
export function hasStopped(state: JobState): boolean {
  return state !== 'idle' && state !== 'running';
}

/** Older versions log no slot name, only the machine's address. */
function machineIn(event: LogEvent): string | null {
  return (
    textIn(event, /^SlotName: (?:.*@)?(.+)/) ??
    textIn(event, /[?&]alias=([^&>]+)/) ??
    textIn(event, /host: <(.+?):\d+[?>]/)
  );
}

function exitIn(event: LogEvent): Pick<JobProgress, 'exitCode' | 'signal'> {
  return {
    exitCode: numberIn(event, /^\(1\) Normal termination \(return value (-?\d+)\)/),
    signal: numberIn(event, /^\(0\) Abnormal termination \(signal (-?\d+)\)/),
  };
}

function withUsage(job: JobProgress, event: LogEvent): JobProgress {
  const most = (known: number | null, seen: number | null): number | null =>
    seen === null ? known : Math.max(known ?? 0, seen);
  // A row of the table has usage, request and allocation; its first column is blank where nothing was measured.
  const memory = numberIn(event, /^(\d+) +- +MemoryUsage /) ?? numberIn(event, /^Memory \(MB\) *: +(\d+) +\d+ +\d+/);
  const disk = numberIn(event, /^Disk \(KB\) *: +(\d+) +\d+ +\d+/);
  const requestedMemoryMb = numberIn(event, /^Memory \(MB\) *: +(?:\d+ +)?(\d+) +\d+/) ?? job.requestedMemoryMb;
  return { ...job, requestedMemoryMb, memoryMb: most(job.memoryMb, memory), diskKb: most(job.diskKb, disk) };
}

const cameBack = ({ comebacks = 0 }: JobProgress): Partial<JobProgress> => ({ comebacks: comebacks + 1 });

/** A hold or removal may be logged just after the eviction that it caused. */
const SAME_MOMENT_MS = 5000;

function interruptedBy(cause: 'held' | 'removed', job: JobProgress, time: number | null): JobProgress['interruption'] {
  const followsEviction = job.state === 'idle' && job.interruption && (time ?? 0) - (job.endedAt ?? 0) < SAME_MOMENT_MS;
  return job.state === 'running' || followsEviction ? cause : job.interruption;
}

/** The job after one more event. Events that say nothing of its state leave it as it is. */
export function applyEvent(
  job: JobProgress,
  event: LogEvent,
  clock: LogClock,
  successCodes: readonly number[] = [0],
): JobProgress {
  if (hasEnded(job.state)) return job;
  const time = eventTime(event.stamp, clock);
  const endedAt = job.state === 'running' ? time : job.endedAt;
  switch (event.code) {
    case EVENT.executing: {
      const attempt = { machine: machineIn(event), startedAt: time, endedAt: null, exitCode: null, signal: null };
      // A second start with nothing between means that the access point lost track of the first.
      const past = pastOf(job.state === 'running' ? { ...job, endedAt, interruption: 'lost' } : job);
      return {
        ...job,
        ...noHold,
        ...past,
        ...attempt,
        interruption: null,
        state: 'running',
        attempts: job.attempts + 1,
      };
    }
    case EVENT.usage:
      return withUsage(job, event);
    // An exit that will be retried is logged as an eviction. When a running job is held, the two come in either order.
    case EVENT.evicted:
    case EVENT.shadowError:
    case EVENT.reconnectFailed: {
      const exit = exitIn(event);
      const cause = event.code === EVENT.evicted ? 'evicted' : 'lost';
      const hasExited = exit.exitCode !== null || exit.signal !== null;
      const interruption = hasExited ? null : job.state === 'running' ? cause : job.interruption;
      return {
        ...withUsage(job, event),
        ...exit,
        ...(hasExited && cameBack(job)),
        interruption,
        state: job.state === 'held' ? 'held' : 'idle',
        endedAt,
      };
    }
    case EVENT.terminated: {
      const exit = exitIn(event);
      const state = successCodes.includes(exit.exitCode ?? NaN) ? 'succeeded' : 'failed';
      const returnedBytes = numberIn(event, /^(\d+) +- +Run Bytes Sent By Job/) ?? undefined;
      return { ...withUsage(job, event), ...noHold, ...exit, interruption: null, state, endedAt: time, returnedBytes };
    }
    case EVENT.held: {
      const holdCode = numberIn(event, /^Code (\d+) Subcode/);
      const holdSubcode = numberIn(event, /^Code \d+ Subcode (-?\d+)/);
      const interruption = interruptedBy('held', job, time);
      return {
        ...job,
        interruption,
        state: 'held',
        holdReason: event.lines[1] ?? null,
        holdCode,
        holdSubcode,
        endedAt,
      };
    }
    case EVENT.released:
      return { ...job, ...noHold, ...cameBack(job), state: 'idle' };
    case EVENT.removed:
      return { ...job, interruption: interruptedBy('removed', job, time), state: 'removed', endedAt: endedAt ?? time };
    default:
      return job;
  }
}
