import { fileRules } from '../checks/files/index.ts';
import { matchingRules } from '../checks/matching/index.ts';
import { policyRules } from '../checks/policy/index.ts';
import { failedTransformRule, submitRequirementRule } from '../checks/site-refusals.ts';
import { textRules } from '../checks/text/index.ts';
import { windowsRules } from '../checks/windows/index.ts';
import { fixedRequirementsRule, jobLimitRule } from '../checks/job-limit.ts';

/** The checks of a submit file in the order they run, by their section in docs/checks.md. */
export const jobRules = {
  text: textRules,
  matching: matchingRules,
  files: fileRules,
  windows: windowsRules,
  policy: policyRules,
  sweeps: [jobLimitRule, fixedRequirementsRule],
  site: [submitRequirementRule, failedTransformRule],
};
