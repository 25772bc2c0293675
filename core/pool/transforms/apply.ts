import type { Expr } from '../../classad/ast.ts';
import type { ClassAd } from '../../classad/classad.ts';
import { printValue } from '../../classad/print.ts';
import { references } from '../../classad/references.ts';
import { conjuncts, withoutParentheses } from '../../classad/shape.ts';
import { truthOf, type Value } from '../../classad/value.ts';
import { Refusal } from '../../submit/refusal.ts';
import { RuleRun } from './run-rule.ts';
import type { Transform, Transformed, TransformOptions, TransformStep } from './transform.ts';
import {
  changesBetween,
  factoryJob,
  materializedJob,
  materializesLate,
  ordinaryJob,
  type WorkingAd,
} from './working-ad.ts';

const VALUES_SHOWN = 4;

/** Names the first condition that the job does not meet, and what the job has instead. */
function whySkipped(text: string, requirements: Expr, run: RuleRun, ad: ClassAd): string {
  const unmet = withoutParentheses(conjuncts(requirements).find((term) => !run.isTrue(term)) ?? requirements);
  const shown = (value: Value): string => printValue(value).replace(/^(.{60}).+$/s, '$1…');
  const facts = references(unmet).map(({ name, written, scope }) => {
    if (scope === 'target') return `TARGET.${written} means nothing in a transform`;
    const expr = ad.get(name);
    return expr ? `${written} is ${shown(run.evaluated(expr)?.value)}` : `the job has no ${written}`;
  });
  const because = [...new Set(facts)].slice(0, VALUES_SHOWN).join(' and ');
  return `It needs ${text.slice(unmet.from, unmet.to)}${because ? `, but ${because}` : ', which never holds'}.`;
}

function applyOne(
  transform: Transform,
  job: WorkingAd,
  macros: Map<string, string>,
  options: TransformOptions,
): TransformStep {
  const { name, ignored, requirements } = transform;
  if (ignored) return { name, outcome: 'ignored', reason: ignored.reason, changes: [] };
  const run = new RuleRun(transform, job, macros, options);
  const step = (
    outcome: TransformStep['outcome'],
    reason: string,
    changes: TransformStep['changes'] = [],
  ): TransformStep => ({
    ...{ name, outcome, reason, changes },
    ...(run.notes.size ? { notes: [...run.notes] } : {}),
  });
  const condition = requirements && run.parse(requirements.value);
  // A condition that the scheduler gives up on counts as met.
  const verdict = condition && run.evaluated(condition);
  if (condition && verdict && truthOf(verdict.value) !== true)
    return step('skipped', whySkipped(requirements.value, condition, run, job.ad));
  const before = job.stored();
  try {
    run.run();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return step('failed', error.message);
  }
  const reason = condition ? `The job meets ${requirements.value}.` : 'It is for every job.';
  return step('applied', reason, changesBetween(before, job.stored(), job.markedNames()));
}

function applyAll(transforms: readonly Transform[], job: WorkingAd, options: TransformOptions): TransformStep[] {
  const system = options.submitter?.opSys ?? 'LINUX';
  const flag = (isSet: boolean): string => (isSet ? '1' : '0');
  // The scheduler defines the last three, but never sets them.
  const macros = new Map([
    ['islinux', flag(system === 'LINUX')],
    ['iswindows', flag(system === 'WINDOWS')],
    ...['isclusterad', 'latematerialization', 'iterating'].map((macro) => [macro, '0'] as const),
  ]);
  let hasFailed = false;
  return transforms.map((transform) => {
    if (hasFailed) return { name: transform.name, outcome: 'skipped', reason: 'An earlier rule fails.', changes: [] };
    const step = applyOne(transform, job, macros, options);
    hasFailed = step.outcome === 'failed';
    return step;
  });
}

function outcomeOf(job: ClassAd, stored: ClassAd, steps: TransformStep[], clusterSteps?: TransformStep[]): Transformed {
  const failed = steps.find(({ outcome }) => outcome === 'failed');
  const ad = failed ? job.clone() : stored;
  const applied = steps
    .filter((step, index) => step.outcome === 'applied' || clusterSteps?.[index]?.outcome === 'applied')
    .map(({ name }) => name);
  const failure =
    failed && `The scheduler would refuse the job, because the site's rule ${failed.name} fails. ${failed.reason}`;
  return { ad, steps, applied, changes: changesBetween(job, ad), clusterSteps, failure };
}

/** The rules run on the cluster, and then again on each job that is made from it. */
function applyLate(
  transforms: readonly Transform[],
  job: ClassAd,
  first: ClassAd,
  options: TransformOptions,
): Transformed {
  const factory = factoryJob(first);
  const clusterSteps = applyAll(transforms, factory, options);
  const isClusterOnly = /^(?:false|no|0)$/i.test(transforms[0]?.settings.value('TRANSFORM_FACTORY_AND_JOB_ADS') ?? '');
  const lowered = (names: readonly string[]): Set<string> => new Set(names.map((name) => name.toLowerCase()));
  const fixed = lowered(isClusterOnly ? factory.markedNames() : []);
  const varying = lowered(options.varying ?? []);
  const made = materializedJob(job, first, factory.stored(), varying, fixed);
  if (isClusterOnly || clusterSteps.some(({ outcome }) => outcome === 'failed'))
    return outcomeOf(job, made.stored(), clusterSteps, clusterSteps);
  const steps = applyAll(transforms, made, options).map((step, index) =>
    clusterSteps[index]!.outcome === 'applied' && clusterSteps[index]!.changes.length
      ? {
          ...step,
          notes: [
            ...(step.notes ?? []),
            'Under late materialization it has already applied to the cluster, whose edits every job inherits.',
          ],
        }
      : step,
  );
  return outcomeOf(job, made.stored(), steps, clusterSteps);
}

/** The job as the scheduler would queue it, and what each rule did. */
export function applyTransforms(
  transforms: readonly Transform[],
  job: ClassAd,
  options: TransformOptions = {},
): Transformed {
  const first = options.factory ?? (materializesLate(job) ? job : undefined);
  if (first && transforms.length) return applyLate(transforms, job, first, options);
  const working = ordinaryJob(job);
  const steps = applyAll(transforms, working, options);
  return outcomeOf(job, working.stored(), steps);
}
