import { PerchError } from '../../../../core/errors.ts';
import { LeftStore, type Left } from '../../store/left-results.ts';
import type { JobRecord } from '../../store/submission-jobs.ts';
import { commit, type Context } from '../step/context.ts';
import { transferAll } from '../../transport/transfer-all.ts';
import { Courier, type Result } from './courier.ts';
import { ProgressMeter } from '../step/progress-meter.ts';
import { sorterFor, type Sorter } from './returned.ts';

/** Jobs are fetched in batches, which bounds memory and lets the count of those that are home rise as it goes. */
const JOBS_AT_ONCE = 100;

/** Gives, by origin, why some results could not be saved. They hold up no other. */
export async function deliverAll(
  { record, host, lease }: Context,
  courier: Courier,
  results: Result[],
  onHome?: (result: Result) => void,
): Promise<Map<string, PerchError>> {
  const total = results.reduce((sum, { bytes }) => sum + bytes, 0);
  const meter = new ProgressMeter(host, record.id, 'down', total);
  const failures = new Map<string, PerchError>();
  await transferAll(results, async (result) => {
    try {
      await meter.measure(result.bytes, (onProgress) => courier.deliver(result, onProgress));
    } catch (error) {
      lease.signal.throwIfAborted();
      if (!(error instanceof PerchError) || error.code === 'connection-lost') throw error;
      return failures.set(result.origin, error);
    }
    return onHome?.(result);
  });
  return failures;
}

/** A job with a result that could not be saved stays due. */
async function fetchBatch(context: Context, courier: Courier, sort: Sorter, batch: JobRecord[]): Promise<PerchError[]> {
  const { record, jobs } = context;
  const sorted = new Map<number, { wanted: Result[]; left: Left[] }>();
  // By origin, since jobs share logs.
  const results = new Map<string, Result>();
  await transferAll(batch, async (job) => {
    const { wanted, left } = await sort(job);
    for (const result of wanted) results.set(result.origin, result);
    sorted.set(job.proc, { wanted, left: left.filter(({ result }) => !courier.isHome(result)) });
  });

  const failures = await deliverAll(context, courier, [...results.values()]);
  const store = new LeftStore(context.database, record.id);
  commit(context, () => {
    for (const [proc, { wanted, left }] of sorted) {
      store.setForJob(proc, left);
      if (!wanted.some(({ origin }) => failures.has(origin))) jobs.markFetched(record.id, proc);
    }
  });
  return [...failures.values()];
}

/** Brings home the files of each job that has ended or is held. */
export async function fetchResults(context: Context): Promise<void> {
  const due = context.jobs.unfetched(context.record.id);
  if (!due.length) return;
  const courier = new Courier(context);
  const sort = sorterFor(context, new LeftStore(context.database, context.record.id).rules());
  let failure: PerchError | undefined;
  for (let start = 0; start < due.length; start += JOBS_AT_ONCE) {
    const failures = await fetchBatch(context, courier, sort, due.slice(start, start + JOBS_AT_ONCE));
    failure ??= failures[0];
    context.announce();
  }
  if (failure) throw failure;
}
