// A job as it will stand in the queue, once the site's transforms have run.
import type { ClassAd } from '../classad/classad.ts';
import { references } from '../classad/references.ts';
import { FEEDING_COMMANDS } from '../plan/job-limits.ts';
import type { ExpandedJob } from '../submit/expand.ts';
import type { Clause, JobAd } from '../submit/job-ad/job-ad.ts';
import type { World } from '../submit/world.ts';
import { partsOfJob, type Part } from '../why-not/conditions.ts';
import { shortened } from '../words.ts';
import { siteOf } from './site.ts';
import { applyTransforms, varyingAttributes } from './transforms/index.ts';
import type { Transformed, TransformStep } from './transforms/transform.ts';

export interface QueuedJob extends JobAd {
  /** Absent where the site has no transforms. */
  transformed?: Transformed;
}

/** The rule that brought a condition into the job's requirements. */
function authorOf({ text }: Part, ad: ClassAd, steps: readonly TransformStep[]): string | undefined {
  const trial = ad.clone();
  return steps.find(({ changes }) => {
    const change = changes.find(({ name }) => name.toLowerCase() === 'requirements');
    if (change) trial.setText('Requirements', change.after);
    return change && partsOfJob({ ad: trial }).some((part) => part.text === text);
  })?.name;
}

/** Says so where a condition reads a value that is the site's rather than the file's. */
function siteValueIn({ expr }: Part, steps: readonly TransformStep[]): string | undefined {
  const read = new Set(references(expr).map(({ name }) => name));
  for (const { name, changes } of steps.toReversed()) {
    const change = changes.find((each) => read.has(each.name.toLowerCase()));
    if (change) return `The pool’s rule ${name} sets ${change.name} to ${shortened(change.after)}.`;
  }
  return undefined;
}

function clausesAfter(written: JobAd, { ad, steps, clusterSteps = [] }: Transformed, version: string): Clause[] {
  const allSteps = [...clusterSteps, ...steps];
  const own = new Map(partsOfJob(written, version).map((part) => [part.text, part]));
  const parts = new Map(partsOfJob({ ad }).map((part) => [part.text, part]));
  return Array.from(parts.values(), (part): Clause => {
    const kept = own.get(part.text);
    const { text } = part;
    if (kept) return { text, origin: kept.origin, reason: kept.reason, siteValue: siteValueIn(part, allSteps) };
    const author = authorOf(part, ad, allSteps);
    return { text, origin: 'site', reason: `It comes from the pool’s ${author ? `rule ${author}` : 'rules'}.` };
  });
}

/** `first` is the ad of the cluster's first job, as written. */
export function transformedAd(job: ExpandedJob, ad: ClassAd, world: World, first: ClassAd = ad): Transformed {
  const factory = FEEDING_COMMANDS.some((name) => job.value(name)) ? first : undefined;
  const { submitter, now } = world;
  const varying = factory && varyingAttributes(job, ad, world);
  const options = { version: submitter.version, now, submitter, factory, varying };
  return applyTransforms(siteOf(world.submitter).transforms, ad, options);
}

export function queuedJob(job: ExpandedJob, written: JobAd, world: World, first?: ClassAd): QueuedJob {
  if (!siteOf(world.submitter).transforms.length) return written;
  const transformed = transformedAd(job, written.ad, world, first);
  if (!transformed.changes.length) return { ...written, transformed };
  const clauses = clausesAfter(written, transformed, world.submitter.version);
  return { ...written, ad: transformed.ad, clauses, transformed };
}
