// What the site's rules do to one job of a file, as plain data for the Review step.
import { evaluate } from '../classad/evaluate.ts';
import { printExpression } from '../classad/print.ts';
import type { SiteRule } from '../policy/decide.ts';
import { parseDocument } from '../submit/document.ts';
import { expandSubmit } from '../submit/expand.ts';
import { makeJobAd } from '../submit/job-ad/job-ad.ts';
import type { World } from '../submit/world.ts';
import { transformedAd } from './queued-job.ts';
import { siteOf } from './site.ts';
import { judgeRequirements, type RequirementResult } from './submit-requirements.ts';
import type { TransformStep } from './transforms/transform.ts';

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
  const expansion = expandSubmit(parseDocument(text), world);
  if (index >= expansion.known) return undefined;
  const job = expansion.job(index);
  const first = makeJobAd(expansion.job(index - job.process), world).ad;
  const written = makeJobAd(job, world, first).ad;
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
