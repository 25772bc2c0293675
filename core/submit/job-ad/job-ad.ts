import type { ClassAd } from '../../classad/classad.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import type { SubmitDocument } from '../document.ts';
import { expandSubmit, type ExpandedJob } from '../jobs/expand.ts';
import type { Need, World } from '../world.ts';
import { AdBuilder } from './ad-builder.ts';
import {
  setAccounting,
  setConcurrencyLimits,
  setConsequences,
  setIdentity,
  setOwnAttributes,
  setRank,
  setSiteAttributes,
  unstartedJob,
} from './defaults.ts';
import { setPlainCommands } from './plain-commands.ts';
import { setDeferral, setNotification, setRetries, setSignals, setStatus } from './policy.ts';
import { argumentsOf, setArguments, setEnvironment, setFolder, setProgram } from './program.ts';
import { joinGpuLimits, setRequests } from './requests.ts';
import { setRequirements, type Clause } from './requirements.ts';
import { setStreams, setTransfers } from './transfer.ts';
import { setUniverse } from './universe.ts';

export type { Clause };

export interface JobAd {
  ad: ClassAd;
  arguments: string[];
  /** Null where it depends on the machine or on an earlier run. */
  requestMemoryMb: number | null;
  clauses: Clause[];
  diagnostics: Diagnostic[];
  needs: Need[];
}

/** In condor_submit's order where that matters: a step may read or replace what an earlier one set. */
const steps: ((builder: AdBuilder) => void)[] = [
  setIdentity,
  setUniverse,
  setFolder,
  setProgram,
  setArguments,
  setEnvironment,
  setStatus,
  setStreams,
  setNotification,
  setRank,
  setRetries,
  setSignals,
  setRequests,
  setConcurrencyLimits,
  setAccounting,
  setPlainCommands,
  setDeferral,
  setTransfers,
  setConsequences,
  (builder) => setSiteAttributes(builder, 'forced'),
  setOwnAttributes,
  joinGpuLimits,
];

/**
 * The ad that condor_submit would make for one job, and every reason it would refuse to. A later job starts from
 * `first`, the ad of its cluster's first job, so a command that is empty for it keeps the first job's value.
 */
export function makeJobAd(job: ExpandedJob, world: World, first?: ClassAd): JobAd {
  const inherited = job.process > 0 ? first : undefined;
  const builder = new AdBuilder(job, world, (inherited ?? unstartedJob).clone());
  if (!inherited) setSiteAttributes(builder, 'defaults');
  for (const step of steps) step(builder);
  const clauses = setRequirements(builder);
  const memory = builder.valueOf('RequestMemory');
  return {
    ad: builder.ad,
    arguments: argumentsOf(builder),
    requestMemoryMb: typeof memory === 'bigint' || Number.isFinite(memory) ? Number(memory) : null,
    clauses,
    diagnostics: builder.diagnostics,
    needs: builder.lookup.needs,
  };
}

/** The ads of consecutive jobs, from the first of a cluster. */
export function makeJobAds(jobs: readonly ExpandedJob[], world: World): JobAd[] {
  let first: ClassAd | undefined;
  return jobs.map((job) => {
    const made = makeJobAd(job, world, first);
    if (job.process === 0) first = made.ad;
    return made;
  });
}

/** One job of a file, and the ad of its cluster's first. Undefined where the file makes no such job. */
export function jobAt(
  doc: SubmitDocument,
  world: World,
  index: number,
): { job: ExpandedJob; jobAd: JobAd; first: ClassAd } | undefined {
  const expansion = expandSubmit(doc, world);
  if (index >= expansion.known) return undefined;
  const job = expansion.job(index);
  const first = makeJobAd(expansion.job(index - job.process), world);
  return { job, jobAd: job.process ? makeJobAd(job, world, first.ad) : first, first: first.ad };
}
