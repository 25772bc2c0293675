import { literalExpr, type Expr } from '../../classad/ast.ts';
import type { ClassAd } from '../../classad/classad.ts';
import { printExpression } from '../../classad/print.ts';
import { makeJobAd } from '../../submit/job-ad/job-ad.ts';
import { jobWith, type ExpandedJob } from '../../submit/jobs/expand.ts';
import type { World } from '../../submit/world.ts';
import type { AttributeChange } from './transform.ts';

/** The scheduler passes over a rule's edits to these without a word. */
export const keptByScheduler =
  /^(?:ProcId|TotalSubmitProcs|x509UserProxy(?:Subject|Email|VOName|FirstFQAN|FQAN)|AuthToken(?:Subject|Issuer|Groups|Id|Scopes))$/i;

function isSame(a: ClassAd, b: ClassAd, name: string): boolean {
  if (a.text(name) === b.text(name)) return true;
  const [one, other] = [a, b].map((ad) => ad.get(name.toLowerCase()));
  return one !== undefined && other !== undefined && printExpression(one) === printExpression(other);
}

export function changesBetween(
  before: ClassAd,
  after: ClassAd,
  names: readonly string[] = after.names(),
): AttributeChange[] {
  return names
    .filter((name) => !isSame(before, after, name))
    .map((name) => ({ name, before: before.text(name), after: after.text(name)! }));
}

/** The scheduler's scratch copy of a job. Rules edit it, and only the attributes that it marks reach the queue. */
export class WorkingAd {
  /** What the rules see. */
  readonly ad: ClassAd;
  readonly #queued: ClassAd;
  readonly #cluster: ClassAd | undefined;
  readonly #own: Set<string>;
  readonly #marked = new Map<string, string>();

  /** Under late materialization, a job holds only the attributes in `own`, and the rest show through from `cluster`. */
  constructor(
    queued: ClassAd,
    added: Record<string, string>,
    cluster?: ClassAd,
    own: readonly string[] = queued.names(),
  ) {
    this.#queued = queued;
    this.#cluster = cluster;
    this.ad = queued.clone();
    for (const [name, text] of Object.entries(added)) if (!queued.has(name)) this.ad.setText(name, text);
    this.#own = new Set([...own, ...Object.keys(added)].map((name) => name.toLowerCase()));
  }

  /** The names that a /pattern/ is tried on. */
  ownNames(): string[] {
    return this.ad.names().filter((name) => this.#own.has(name.toLowerCase()));
  }

  markedNames(): string[] {
    return [...this.#marked.values()].filter((name) => !keptByScheduler.test(name));
  }

  set(name: string, expr: Expr): void {
    this.ad.set(name, expr);
    this.#own.add(name.toLowerCase());
    this.#mark(name);
  }

  delete(name: string): void {
    if (!this.ad.has(name)) return;
    this.hide(name);
    this.#mark(name);
  }

  /** Takes an attribute from later rules without marking it, as RENAME does. An inherited one can only be covered. */
  hide(name: string): void {
    if (this.#cluster?.has(name)) this.set(name, literalExpr(undefined));
    else this.ad.delete(name);
  }

  /** The job as the queue would now hold it. */
  stored(): ClassAd {
    const stored = this.#queued.clone();
    for (const name of this.markedNames()) stored.set(name, this.ad.get(name.toLowerCase()) ?? literalExpr(undefined));
    return stored;
  }

  #mark(name: string): void {
    if (!this.#marked.has(name.toLowerCase())) this.#marked.set(name.toLowerCase(), name);
  }
}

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

/**
 * The attributes that come from commands with a value for each job. Late materialization runs those commands again,
 * even for a job whose values are the first job's. They are found by making the ad without them.
 */
export function varyingAttributes(job: ExpandedJob, ad: ClassAd, world: World): string[] {
  const withoutThem = jobWith(job, {
    names: () => job.names().filter((name) => !job.varies(name)),
    value: (name) => (job.varies(name) ? undefined : job.value(name)),
    varies: () => false,
  });
  const plain = makeJobAd(withoutThem, world).ad;
  // A value that equals the default leaves no trace in the ad.
  const namesakes = job.names().filter((name) => /^request_/i.test(name) && job.varies(name));
  return [...ad.names().filter((name) => !isSame(ad, plain, name)), ...namesakes.map((name) => name.replace('_', ''))];
}
