import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { JobOutput, OutputSource } from '../../../core/api/watch.ts';
import type { Session } from '../connections/sessions.ts';
import { perSession } from '../lifecycle/step/context.ts';
import { adsOf } from '../lifecycle/step/queue.ts';
import { remoteTail, TAIL_BYTES, tailOf } from './tail.ts';
import type { WatchedJob } from './watched-job.ts';

/** A machine behind a firewall never answers. */
const PATIENCE_MS = 20_000;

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

/** What a running job has written so far, straight from its machine. */
export async function liveOutput(job: WatchedJob, session: Session, source: OutputSource): Promise<JobOutput> {
  if (typeof source === 'string') {
    // A streamed file grows on the access point, and the machine has no copy.
    const isStreamed = /^(true|t|yes|1)$/i.test(job.command(source === 'stdout' ? 'stream_output' : 'stream_error'));
    const staged = isStreamed && job.plan[source];
    const streamed = staged && (await remoteTail(session.transport, `${job.record.root}/${staged}`, true));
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
      session.condor('condor_tail', ['-maxbytes', String(TAIL_BYTES), ...args], { stdout, signal, expect: [0, 1] }),
      buffer(stdout),
    ]);
    return status ? { absent: refusalInWords(source, stderr), detail: stderr.trim() } : tailOf(bytes, true);
  } catch (error) {
    if (!signal.aborted) throw error;
    return { absent: 'The machine does not answer. Its output comes back when the job ends.' };
  }
}
