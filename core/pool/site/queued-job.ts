// A job as it will stand in the queue, once the site's transforms have run.
import type { Expr } from '../../classad/ast.ts';
import type { Ad, ClassAd } from '../../classad/classad.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { printExpression } from '../../classad/print.ts';
import { references } from '../../classad/references.ts';
import { conjuncts, withoutParentheses } from '../../classad/shape.ts';
import { FEEDING_COMMANDS } from '../../submit/commands.ts';
import { parseDocument } from '../../submit/document.ts';
import { jobAt, type Clause, type JobAd } from '../../submit/job-ad/job-ad.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import type { World } from '../../submit/world.ts';
import { shortened } from '../../words.ts';
import { applyTransforms } from '../transforms/apply.ts';
import type { Transformed, TransformStep } from '../transforms/transform.ts';
import { varyingAttributes } from '../transforms/working-ad.ts';
import { judgeRequirements, siteOf, type RequirementResult, type SiteRule } from './site.ts';

export interface QueuedJob extends JobAd {
  /** Absent where the site has no transforms. */
  transformed?: Transformed;
}

/** The rule that brought a condition into the job's requirements. */
function authorOf({ text }: ParsedClause, ad: ClassAd, steps: readonly TransformStep[]): string | undefined {
  const trial = ad.clone();
  return steps.find(({ changes }) => {
    const change = changes.find(({ name }) => name.toLowerCase() === 'requirements');
    if (change) trial.setText('Requirements', change.after);
    return change && partsOfJob({ ad: trial }).some((part) => part.text === text);
  })?.name;
}

/** Says so where a condition reads a value that is the site's rather than the file's. */
function siteValueIn({ expr }: ParsedClause, steps: readonly TransformStep[]): string | undefined {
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

/** A job from the queue has only its ad, so nothing says who wrote which clause. */
export interface ExplainedJob {
  ad: Ad;
  clauses?: readonly Clause[];
}

export interface ParsedClause extends Clause {
  expr: Expr;
}

export function partsOfJob({ ad, clauses }: ExplainedJob, version?: string): ParsedClause[] {
  const split = (whole: Expr | undefined, { origin, reason, siteValue }: Omit<Clause, 'text'>): ParsedClause[] =>
    conjuncts(whole)
      .map(withoutParentheses)
      .map((expr) => ({ expr, text: printExpression(expr), origin, reason, siteValue }));
  if (!clauses) return split(ad.get('requirements'), { origin: 'user' });
  return clauses.flatMap((clause) =>
    split(tryParseExpression(clause.text, { version }) ?? ad.get('requirements'), clause),
  );
}

// What the site's rules do to one job of a file, as plain data for the Review step.

export interface AttributeRow {
  name: string;
  before?: string;
  after: string;
}

export interface SiteEffects {
  problems: string[];
  steps: TransformStep[];
  /** Under late materialization, the rules that change the cluster, and so every job. */
  clusterSteps: TransformStep[];
  /** The whole job, by name. */
  attributes: AttributeRow[];
  requirements: RequirementResult[];
  limits: { name: string; action: SiteRule['action']; text: string; reason?: string }[];
}

export function siteEffects(text: string, world: World, index: number): SiteEffects | undefined {
  const found = jobAt(parseDocument(text), world, index);
  if (!found) return undefined;
  const { job, first } = found;
  const written = found.jobAd.ad;
  const { ad, steps, clusterSteps = [] } = transformedAd(job, written, world, first);
  const site = siteOf(world.submitter);
  const options = { now: world.now, version: world.submitter.version };
  return {
    problems: site.problems,
    steps,
    clusterSteps: clusterSteps.filter((step) => step.changes.length),
    attributes: ad
      .names()
      .sort((a, b) => a.localeCompare(b, 'en'))
      .map((name) => {
        const [before, after] = [written.get(name.toLowerCase()), printExpression(ad.get(name.toLowerCase())!)];
        return { name, before: before && printExpression(before), after };
      }),
    requirements: judgeRequirements(site.requirements, ad, options),
    limits: site.limits.map(({ name, action, when, reason }) => {
      const words = reason && evaluate(reason, { ...options, my: ad });
      return { name, action, text: printExpression(when), reason: typeof words === 'string' ? words : undefined };
    }),
  };
}

const SHORT_TEXT = 40;

/** What a rule has put around a long expression that it kept whole, as rules do with Requirements. */
export function addedAround({ before, after }: AttributeRow): { start: string; end: string } | undefined {
  const at = before && before.length > SHORT_TEXT ? after.indexOf(before) : -1;
  return at < 0 ? undefined : { start: after.slice(0, at), end: after.slice(at + before!.length) };
}
