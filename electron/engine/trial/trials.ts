import type { Database } from 'better-sqlite3';
import type { TrialCalls } from '../../../core/api/trial.ts';
import type { Host } from '../connections/host.ts';
import type { TextReader } from '../workspace/text-file.ts';
import { leftOutResults, planChosenJob } from './chosen-job.ts';
import { poolTrialResult } from './pool-result.ts';
import { tryHere } from './try-here.ts';

/** One try runs on this computer at a time: a new one ends the last. */
export function trialCalls(database: Database, host: Host, read: TextReader): TrialCalls {
  let current: { stopping: AbortController; result: Promise<unknown> } | undefined;
  return {
    viewJob: async (job) => (await planChosenJob(job, { read, database })).view,
    leftOutResults: (job) => leftOutResults(job, { read, database }),
    tryHere(request) {
      current?.stopping.abort();
      const stopping = new AbortController();
      const result = tryHere(request, {
        signal: stopping.signal,
        read,
        database,
        onOutput: (text) => host.emit('trialOutput', text),
      });
      current = { stopping, result };
      return result;
    },
    async stopTrial() {
      current?.stopping.abort();
      await Promise.allSettled([current?.result]);
    },
    poolTrialResult: ({ submission, submitter }) => poolTrialResult(database, submission, submitter, read),
  };
}
