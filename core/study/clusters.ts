// A submission makes a cluster for each of its programs. A job's `proc` is its place among all the jobs that were sent.
import * as v from 'valibot';
import { count } from '../amounts.ts';
import { listInWords } from '../words.ts';

/**
 * In the order of their jobs. Their numbers rise, but need not be neighbours. Runs that came with an exported study are
 * stretches of any clusters, each from its `first` job.
 */
export const clustersSchema = v.array(v.object({ number: count, jobs: count, first: v.optional(count) }));
export type Clusters = v.InferOutput<typeof clustersSchema>;

/** A job's own ClusterId and ProcId. Undefined until the pool has the jobs. */
export function queuePlaceOf(clusters: Clusters, proc: number): { cluster: number; procId: number } | undefined {
  let procId = proc;
  for (const { number, jobs, first = 0 } of clusters) {
    if (procId < jobs) return { cluster: number, procId: first + procId };
    procId -= jobs;
  }
  return undefined;
}

/** The reverse. Undefined for a job of another submission, and for a cluster as a whole. */
export function procOf(clusters: Clusters, cluster: number, procId: number): number | undefined {
  let first = 0;
  for (const { number, jobs } of clusters) {
    if (number === cluster) return procId >= 0 && procId < jobs ? first + procId : undefined;
    first += jobs;
  }
  return undefined;
}

/** Such as "12.10". */
export function jobIdOf(clusters: Clusters, proc: number): string | null {
  const place = queuePlaceOf(clusters, proc);
  return place ? `${place.cluster}.${place.procId}` : null;
}

const CLUSTERS_NAMED = 3;

/** Such as "clusters 12 and 13". */
export function clustersInWords(clusters: Clusters): string {
  const numbers = [...new Set(clusters.map(({ number }) => String(number)))];
  if (numbers.length > CLUSTERS_NAMED) return `${numbers.length} clusters from ${numbers[0]}`;
  return `${numbers.length > 1 ? 'clusters' : 'cluster'} ${listInWords(numbers)}`;
}

/** Keeps a constraint within the 2,500 characters that a command to a Windows access point holds. */
const RUNS_AT_ONCE = 40;

/** Joins neighbours into ranges. */
export function runsOf(procs: readonly number[]): [first: number, last: number][] {
  const runs: [first: number, last: number][] = [];
  for (const proc of [...new Set(procs)].sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.[1] === proc - 1) run[1] = proc;
    else runs.push([proc, proc]);
  }
  return runs;
}

/** Tests of ProcId that together pick just these jobs. */
export function procTests(procs: readonly number[]): string[] {
  const tests = runsOf(procs).map(([first, last]) =>
    first === last ? `ProcId == ${first}` : `ProcId >= ${first} && ProcId <= ${last}`,
  );
  return Array.from({ length: Math.ceil(tests.length / RUNS_AT_ONCE) }, (_, part) =>
    tests.slice(part * RUNS_AT_ONCE, (part + 1) * RUNS_AT_ONCE).join(' || '),
  );
}
