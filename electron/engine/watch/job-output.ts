import { basename, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { JobOutput, OutputSource } from '../../../core/api/watch.ts';
import { homeOf, isNamed, stagedFor } from '../../../core/study/plan/results.ts';
import type { HeldGroup } from '../../../core/study/hold-facts.ts';
import type { Session } from '../condor/session.ts';
import { perSession } from '../lifecycle/step/context.ts';
import { adsOf } from '../lifecycle/step/queue.ts';
import { stateOf, type Delivered } from '../store/ledger.ts';
import { platform } from '../workspace/world.ts';
import { localTail, remoteEnd, TAIL_BYTES, tailOf } from './tail.ts';
import type { WatchedJob } from './watched-job.ts';

/** A machine behind a firewall never answers, but on Windows a PowerShell may first have to start. */
const PATIENCE_MS = 45_000;

function refusalInWords(source: OutputSource, stderr: string): string {
  if (typeof source !== 'string' && /not authorized/i.test(stderr)) {
    return /\s/.test(source.file)
      ? 'While a job runs, HTCondor shows no file that has a space in its name.'
      : `While a job runs, HTCondor shows only the files that it names as results. For the next run, add ${source.file} under “What comes back” in the Files step.`;
  }
  if (/no such job|not running/i.test(stderr)) return 'The job is not running just now.';
  return 'The machine has nothing to show yet. The program may not have made the file, or the site may not allow looking.';
}

/** The attempt at which each job was last found in the queue. */
const found = perSession<string, number>();

/** condor_tail takes only a number, which the scheduler may have given to another job since. */
async function isInQueue({ record, proc, progress }: WatchedJob, session: Session): Promise<boolean> {
  const job = `${record.token} ${proc}`;
  if (found(session).get(job) === progress.attempts) return true;
  const isThere = (await adsOf({ session, record }, [proc])).size > 0;
  if (isThere) found(session).set(job, progress.attempts);
  return isThere;
}

/** A streamed file grows on the access point, and the machine has no copy. */
export const isStreamed = ({ command }: WatchedJob, source: OutputSource): boolean =>
  typeof source === 'string' &&
  /^(true|t|yes|1)$/i.test(command(source === 'stdout' ? 'stream_output' : 'stream_error'));

/** `start` is the file's first bytes, where they can be had. */
export type LiveEnd = { bytes: Buffer; isWhole: boolean; start?: Buffer } | { absent: string; detail?: string };

/** The last `most` bytes that a running job has written so far, straight from its machine. */
export async function liveEnd(job: WatchedJob, source: OutputSource, most: number = TAIL_BYTES): Promise<LiveEnd> {
  const { session } = job;
  if (!session) return { absent: `Connect to ${job.record.connection.name} to see it as it is written.` };
  if (typeof source === 'string') {
    const staged = isStreamed(job, source) && job.plan[source];
    const streamed = staged && (await remoteEnd(session.transport, `${job.record.root}/${staged}`, most));
    if (streamed) return streamed;
  } else if (source.file.startsWith('-')) {
    return { absent: 'While a job runs, HTCondor shows no file whose name starts with a dash.' };
  }
  if (!(await isInQueue(job, session))) return { absent: 'The job is not running just now.' };
  const which = { stdout: [job.id], stderr: ['-no-stdout', '-stderr', job.id] };
  const args = typeof source === 'string' ? which[source] : ['-no-stdout', job.id, source.file];
  const stdout = new PassThrough();
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    const [{ status, stderr }, bytes] = await Promise.all([
      session.condor('condor_tail', ['-maxbytes', String(most), ...args], { stdout, signal, expect: [0, 1] }),
      buffer(stdout),
    ]);
    if (status) return { absent: refusalInWords(source, stderr), detail: stderr.trim() };
    return { bytes, isWhole: bytes.length < most };
  } catch (error) {
    if (!signal.aborted) throw error;
    return { absent: 'The machine does not answer. Its output comes back when the job ends.' };
  }
}

type FetchedJob = Pick<WatchedJob, 'ledger' | 'record' | 'proc' | 'plan'>;

const streams = {
  stdout: { command: 'output', field: 'What it prints' },
  stderr: { command: 'error', field: 'Its error messages' },
};

/** Where it comes back to. `from` is absent where the job writes straight to the user's folder. */
function placeOf({ plan, command }: WatchedJob, source: OutputSource): { from?: string; to?: string } {
  const isStream = typeof source === 'string';
  const from = isStream ? plan[source] : stagedFor(plan, source.file);
  if (from) return { from, to: homeOf(plan, from, platform)?.to };
  const written = isStream ? command(streams[source].command) : source.file;
  return written && !plan.mirror ? { to: resolve(plan.folder, written) } : {};
}

/** A file is asked for by its name in the job's list of results, or by the one that the job gave it. */
function ownFile({ ledger, record, proc, plan }: FetchedJob, source: OutputSource): Delivered | undefined {
  const files = ledger.filesOf(record.id, proc);
  if (typeof source === 'string') return files.find(({ origin }) => isNamed(plan[source], origin));
  const [home, staged] = [resolve(plan.folder, source.file), stagedFor(plan, source.file)];
  return files.find((file) => file.home === home) ?? files.find(({ origin }) => origin === staged);
}

/** The file in its usual place may be another run's, so this job's own is shown, wherever that is now. */
async function deliveredOutput(file: Delivered): Promise<JobOutput> {
  const { path, home, fate } = file;
  const name = basename(home);
  if (fate === 'lost') return { absent: `${name} vanished from the access point before it was fetched.` };
  if (stateOf(file) === 'edited')
    return {
      absent: `${name} has been changed since it came back, so it is no longer what this job wrote.`,
      path: path!,
    };
  return (path && (await localTail(path))) || { absent: `${path ?? home} has been moved or deleted.` };
}

async function awaitedOutput(job: WatchedJob, { from, to }: { from?: string; to: string }): Promise<JobOutput> {
  const { record, ledger, session, progress } = job;
  const end = from && session && (await remoteEnd(session.transport, `${record.root}/${from}`));
  const output = from ? end && tailOf(end.bytes, false, end.start) : await localTail(to);
  if (output) return output;
  if (progress.state === 'idle') return { absent: 'Output shows here once the job runs again.' };
  return {
    absent: `${basename(to)} ${from && ledger.at(to) ? 'is from another run' : 'has not come back from this job'}.`,
  };
}

export async function jobOutput(
  job: WatchedJob,
  wanted: OutputSource,
  look: (job: WatchedJob, source: OutputSource) => Promise<LiveEnd>,
): Promise<JobOutput> {
  const source = typeof wanted === 'string' ? wanted : { file: wanted.file.trim().replaceAll('\\', '/') };
  const isRunning = job.progress.state === 'running';
  const own = isRunning || (typeof source !== 'string' && !source.file) ? undefined : ownFile(job, source);
  if (own && own.fate !== 'unsaved') return deliveredOutput(own);
  if (typeof source !== 'string' && /^$|^\/|^\w:|(^|\/)\.\.(\/|$)|\p{Cc}/u.test(source.file)) {
    return { absent: 'Type the name that the file has in the job’s own folder, such as residuals.txt.' };
  }
  const { from, to } = placeOf(job, source);
  if (!to) {
    if (typeof source !== 'string') return { absent: `${source.file} is not a result.` };
    return {
      absent: `It is not kept. For the next run, name a file under “${streams[source].field}” in the Files step.`,
    };
  }
  if (!isRunning) return awaitedOutput(job, { from, to });
  const end = await look(job, source);
  return 'absent' in end ? end : tailOf(end.bytes.subarray(-TAIL_BYTES), true, end.start);
}

/** The end of what a job printed, as it came back. Empty where that has gone or been edited. */
export async function printedBy(job: FetchedJob, stream: 'stdout' | 'stderr'): Promise<string> {
  const own = ownFile(job, stream);
  const output = own && (await deliveredOutput(own));
  return output && 'text' in output ? output.text : '';
}

const LAST_LINES = 6;

/** The end of its standard error, or else of its output, where many solvers put their errors. */
export async function lastWordsOf(job: FetchedJob): Promise<HeldGroup['example']['lastWords']> {
  for (const stream of ['stderr', 'stdout'] as const) {
    const lines = (await printedBy(job, stream)).split('\n').filter((line) => line.trim());
    if (lines.length) return { stream, text: lines.slice(-LAST_LINES).join('\n') };
  }
  return undefined;
}
