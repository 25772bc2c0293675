import type { ExpandedJob } from '../submit/expand.ts';
import type { SuccessRules } from '../success/rules.ts';
import type { PlannedJob } from './plan.ts';
import type { Planner } from './planner.ts';

/** Gives the job its own rules, with the macros in them expanded. */
export function planSuccess(planner: Planner, job: ExpandedJob, rules: SuccessRules, planned: PlannedJob): void {
  const entries = Object.entries(rules) as [string, string][];
  if (!entries.length) return;
  planned.success = Object.fromEntries(entries.map(([rule, value]) => [rule, job.expand(value)]));
  const isKept = (stream: string): boolean => !/^(?:|\/dev\/null|nul)$/i.test(job.value(stream) ?? '');
  if ((rules.text || rules.failureText) && !rules.textIn && !isKept('output') && !isKept('error')) {
    const message =
      'Success depends on what the job prints, but that is not kept. Add a line such as "output = job-$(Process).out".';
    planner.refuse(job, 'success-without-output', 'output', message);
  }
}
