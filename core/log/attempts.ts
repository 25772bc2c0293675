import type { Attempt } from '../study/submission.ts';
import { exitInWords } from './exit-words.ts';
import type { JobProgress } from './progress.ts';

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
