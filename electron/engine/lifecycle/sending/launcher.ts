import type { Clusters } from '../../../../core/study/clusters.ts';
import { EVENT, parseEvents } from '../../../../core/study/log/events.ts';
import { EVENT_LOG } from '../../../../core/study/plan/plan.ts';
import { readRemoteText } from '../../transport/remote-files.ts';
import type { Context } from '../step/context.ts';
import { jobsIn } from '../step/queue.ts';
import { SUBMIT_FILE } from '../step/root.ts';

/** What was found of a launch: all its clusters, signs that the pool took it, or nothing. */
export type Trace = Clusters | 'some' | undefined;

/** How a submission's folder is handed to HTCondor. The guard sees to it that this happens at most once. */
export interface Launcher {
  tool: string;
  /** The tool runs in the submission's folder. */
  args(root: string): string[];
  /** From what the tool printed when it succeeded. */
  clustersIn(output: string): Clusters;
  /** For a launch whose answer was lost. The first asks the scheduler nothing. */
  traceInFolder(context: Context): Promise<Trace>;
  traceInPool(context: Context): Promise<Trace>;
}

/** It says that a cluster has at least so many jobs. */
type Sighting = [cluster: number, jobs: number];

function clustersOf(sightings: Sighting[]): Clusters {
  const sizes = new Map<number, number>();
  for (const [number, jobs] of sightings) sizes.set(number, Math.max(jobs, sizes.get(number) ?? 0));
  return Array.from(sizes, ([number, jobs]) => ({ number, jobs })).sort((a, b) => a.number - b.number);
}

function traceOf(sightings: Sighting[], total: number): Trace {
  const clusters = clustersOf(sightings);
  if (!clusters.length) return undefined;
  return clusters.reduce((sum, { jobs }) => sum + jobs, 0) >= total ? clusters : 'some';
}

export const condorSubmit: Launcher = {
  tool: 'condor_submit',
  args: (root) => ['-terse', `${root}/${SUBMIT_FILE}`],

  clustersIn(output) {
    const ranges = output.matchAll(/^(\d+)\.\d+ - \d+\.(\d+)\s*$/gm);
    return clustersOf(Array.from(ranges, ([, number, last]) => [Number(number), Number(last) + 1]));
  },

  async traceInFolder({ session, record, jobs }) {
    const total = jobs.tally(record.id).jobs;
    const events = parseEvents((await readRemoteText(session.transport, `${record.root}/${EVENT_LOG}`)) ?? '');
    return traceOf(
      events.map(({ code, cluster, proc }) => [cluster, code === EVENT.clusterSubmitted ? total : proc + 1]),
      total,
    );
  },

  async traceInPool(context) {
    const total = context.jobs.tally(context.record.id).jobs;
    let sightings: Sighting[] = [];
    // The queue comes first, so that a job that ends between the two questions is found by the second.
    for (const place of ['queue', 'history'] as const) {
      const found = await jobsIn(context, place);
      sightings = sightings.concat(found.map((job) => [job.ClusterId, job.TotalSubmitProcs ?? job.ProcId + 1]));
      if (Array.isArray(traceOf(sightings, total))) break;
    }
    return traceOf(sightings, total);
  },
};
