import { basename, resolve } from 'node:path';
import type { JobOutput, OutputSource } from '../../../core/api/watch.ts';
import { homeOf, stagedFor } from '../../../core/plan/results.ts';
import type { Platform } from '../../../core/submit/world.ts';
import { liveOutput } from './live-output.ts';
import { localTail, remoteTail } from './tail.ts';
import type { WatchedJob } from './watched-job.ts';

const streams = {
  stdout: { command: 'output', field: 'What it prints' },
  stderr: { command: 'error', field: 'Its error messages' },
};

/** Where it comes back to. `from` is absent where the job writes straight to the user's folder. */
function placeOf({ plan, command }: WatchedJob, source: OutputSource): { from?: string; to?: string } {
  const isStream = typeof source === 'string';
  const from = isStream ? plan[source] : stagedFor(plan, source.file);
  if (from) return { from, to: homeOf(plan, from, process.platform as Platform)?.to };
  const written = isStream ? command(streams[source].command) : source.file;
  return written && !plan.mirror ? { to: resolve(plan.folder, written) } : {};
}

/** A file of the same name may be another run's, so only one that is known to be this job's is shown. */
async function returnedOutput(job: WatchedJob, { from, to }: { from?: string; to: string }): Promise<JobOutput> {
  const { record, ledger, session, progress } = job;
  const origin = `${record.root}/${from}`;
  const deliveries = ledger.at(to);
  const isOwn = !from || deliveries.some((each) => each.origin === origin);
  const output =
    (isOwn ? await localTail(to) : undefined) ??
    (from && session ? await remoteTail(session.transport, origin, false) : undefined);
  if (output) return output;
  if (from && isOwn) return { absent: `${to} has been moved or deleted.` };
  if (progress.state === 'idle') return { absent: 'Output shows here once the job runs again.' };
  if (from && deliveries.length) {
    const kept = 'Perch keeps what is replaced in a “Replaced” folder beside the submit file.';
    return { absent: `${basename(to)} is from another run. ${kept}` };
  }
  return { absent: `${basename(to)} has not come back from this job.` };
}

export async function jobOutput(job: WatchedJob, wanted: OutputSource): Promise<JobOutput> {
  const source = typeof wanted === 'string' ? wanted : { file: wanted.file.trim().replaceAll('\\', '/') };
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
  if (job.progress.state !== 'running') return returnedOutput(job, { from, to });
  if (!job.session) return { absent: `Connect to ${job.record.connection.name} to see it as it is written.` };
  return liveOutput(job, job.session, source);
}
