// What a trial run came to, and the requests that it suggests.
import { parseSize } from '../../submit/units.ts';
import { durationInWords } from '../../words.ts';

/** What follows "Job 3", such as "failed with exit code 2 after 5 s". */
export function endingInWords({ ending, exitCode, reason, seconds }: TrialResult): string {
  const after = seconds !== null && seconds >= 1 ? ` after ${durationInWords(seconds)}` : '';
  if (ending === 'held') return `is held: ${reason ?? 'no reason was given'}`;
  if (ending === 'stopped') return `was stopped${after}`;
  if (ending === 'out-of-time') return `was still running${after}, and was stopped`;
  return exitCode === null ? `was ended by ${reason}${after}` : `${ending} with exit code ${exitCode}${after}`;
}

/** Something in a job's working folder. Its path is from there, with forward slashes. */
export interface FolderEntry {
  path: string;
  kind: 'file' | 'folder';
  bytes: number;
}

export interface MissingInput {
  name: string;
  /** What to add to transfer_input_files. */
  entry: string;
}

export interface Usage {
  memoryMb: number | null;
  diskKb: number | null;
}

export interface TrialResult extends Usage {
  ending: 'succeeded' | 'failed' | 'stopped' | 'out-of-time' | 'held';
  exitCode: number | null;
  /** The signal that ended it, or why it is held. */
  reason: string | null;
  seconds: number | null;
  /** Its last lines. Null where the job keeps none. */
  stderr: string | null;
  made: FolderEntry[];
  missing: MissingInput[];
}

export interface Proposal {
  command: 'request_memory' | 'request_disk';
  usedBytes: number;
  /** As the submit file takes it, such as "1536 MB". */
  value: string;
}

const HEADROOM = 1.5;
const SMALLEST_MB = 128;

/** Rounded up to a quarter of its power of two, which gives sizes that people would write. */
function withHeadroom(usedMb: number): string {
  const wanted = Math.max(usedMb * HEADROOM, SMALLEST_MB);
  const step = 2 ** Math.floor(Math.log2(wanted)) / 4;
  const megabytes = Math.ceil(wanted / step) * step;
  return megabytes % 1024 ? `${megabytes} MB` : `${megabytes / 1024} GB`;
}

/** Requests that would hold the largest of these runs. What none of them measured is left out. */
export function proposeRequests(runs: readonly Usage[]): Proposal[] {
  const most = (read: (run: Usage) => number | null): number =>
    runs.reduce((largest, run) => Math.max(largest, read(run) ?? 0), 0);
  const usedMb = [
    ['request_memory', most((run) => run.memoryMb)],
    ['request_disk', most((run) => run.diskKb) / 1024],
  ] as const;
  return usedMb
    .filter(([, used]) => used > 0)
    .map(([command, used]) => ({ command, usedBytes: used * 2 ** 20, value: withHeadroom(used) }));
}

/** Anything else is a sweep's column or a rule that asks for more on a retry, which one size would erase. */
export const isFixedSize = (request: string): boolean => /^[\d.,]*\s*[kmgt]?b?$/i.test(request);

/** Those proposals that replace no request, one that is tight, or one that is at least twice too large. */
export function requestsWorthChanging(usage: Usage, requested: (command: string) => string | undefined): Proposal[] {
  return proposeRequests([usage]).filter(({ command, usedBytes, value }) => {
    const request = requested(command);
    if (!request) return true;
    const bytes = parseSize(request, command === 'request_memory' ? 'MB' : 'KB');
    return bytes !== undefined && (bytes < usedBytes * 1.1 || bytes >= 2 * parseSize(value, 'MB')!);
  });
}
