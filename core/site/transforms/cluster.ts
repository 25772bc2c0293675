import type { ClassAd } from '../../classad/classad.ts';
import { isSame, WorkingAd } from './working-ad.ts';

/** Every queued job has one, but a cluster has none, so rules use it to tell them apart. */
const GLOBAL_JOB_ID = '"access-point#1.0#0"';

const neverInCluster = ['procid', 'jobstatus', 'globaljobid'];

export const materializesLate = (job: ClassAd): boolean =>
  job.has('JobMaterializeLimit') || job.has('JobMaterializeMaxIdle');

export const ordinaryJob = (job: ClassAd): WorkingAd => new WorkingAd(job, { GlobalJobId: GLOBAL_JOB_ID });

/** The stand-in for a job that the rules see when a cluster is submitted for late materialization. */
export function factoryJob(first: ClassAd): WorkingAd {
  const cluster = first.clone();
  for (const name of neverInCluster) cluster.delete(name);
  const added = { ProcId: '0', JobStatus: '1', JobFactoryId: first.text('ClusterId') ?? '1' };
  return new WorkingAd(cluster, added, cluster, []);
}

/**
 * A job as it is made from the transformed `cluster`, whose Requirements it takes whole.
 * It sets the `varying` attributes afresh, unless they are `fixed`. Both are in lower case.
 */
export function materializedJob(
  job: ClassAd,
  first: ClassAd,
  cluster: ClassAd,
  varying: Set<string>,
  fixed: Set<string>,
): WorkingAd {
  const own = job.names().filter((name) => {
    const key = name.toLowerCase();
    if (neverInCluster.includes(key)) return true;
    if (key === 'requirements' || fixed.has(key)) return false;
    return (varying.has(key) || !isSame(first, job, name)) && !isSame(cluster, job, name);
  });
  const queued = cluster.clone();
  for (const name of own) queued.setText(name, job.text(name)!);
  return new WorkingAd(queued, { GlobalJobId: GLOBAL_JOB_ID }, cluster, own);
}
