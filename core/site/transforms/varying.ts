import type { ClassAd } from '../../classad/classad.ts';
import type { ExpandedJob } from '../../submit/expand.ts';
import { makeJobAd } from '../../submit/job-ad/job-ad.ts';
import type { World } from '../../submit/world.ts';
import { isSame } from './working-ad.ts';

/**
 * The attributes that come from commands with a value for each job. Late materialization runs those commands again,
 * even for a job whose values are the first job's. They are found by making the ad without them.
 */
export function varyingAttributes(job: ExpandedJob, ad: ClassAd, world: World): string[] {
  const withoutThem: ExpandedJob = {
    ...{ index: job.index, process: job.process, queue: job.queue, row: job.row },
    names: () => job.names().filter((name) => !job.varies(name)),
    value: (name) => (job.varies(name) ? undefined : job.value(name)),
    varies: () => false,
    source: (name) => job.source(name),
    expand: (text) => job.expand(text),
  };
  const plain = makeJobAd(withoutThem, world).ad;
  // A value that equals the default leaves no trace in the ad.
  const namesakes = job.names().filter((name) => /^request_/i.test(name) && job.varies(name));
  return [...ad.names().filter((name) => !isSame(ad, plain, name)), ...namesakes.map((name) => name.replace('_', ''))];
}
