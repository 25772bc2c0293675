import type { Diagnostic } from '../diagnostic.ts';
import { dismissedRules } from './dismissal.ts';
import { fileRules } from './files/index.ts';
import { fixedRequirementsRule, jobLimitRule } from './job-limit.ts';
import { matchingRules } from './matching/index.ts';
import { policyRules } from './policy/index.ts';
import type { Finding, Rule, Subject } from './rule.ts';
import { failedTransformRule, submitRequirementRule } from './site-refusals.ts';
import { textRules } from './text/index.ts';
import { windowsRules } from './windows/index.ts';

export const rules: Rule[] = [
  ...textRules,
  ...matchingRules,
  ...fileRules,
  ...windowsRules,
  ...policyRules,
  jobLimitRule,
  fixedRequirementsRule,
  submitRequirementRule,
  failedTransformRule,
];

const MOST_PER_RULE = 50;

function diagnosticOf(
  rule: Rule,
  { at, range = at.range, message, fixes, fileFix, severity = rule.severity }: Finding,
): Diagnostic {
  const command = at.kind === 'command' ? at.key : at.kind === 'queue' ? 'queue' : undefined;
  return { rule: rule.name, severity, message, line: at.line, range, command, fixes, fileFix };
}

/** Adds the rules' findings to the diagnostics of reading the file. Errors cannot be dismissed. */
export function runChecks(subject: Subject, fromReading: readonly Diagnostic[]): Diagnostic[] {
  const all = [...fromReading];
  const replaced = new Set<Diagnostic>();
  const findings = rules.flatMap((rule) =>
    Iterator.from(rule.check(subject))
      .take(MOST_PER_RULE)
      .map((finding) => ({ rule, covers: finding.covers, diagnostic: diagnosticOf(rule, finding) }))
      .toArray(),
  );
  all.push(...findings.map(({ diagnostic }) => diagnostic));
  const dismissed = dismissedRules(subject.doc);
  for (const { rule, covers, diagnostic } of findings) {
    for (const other of rule.replaces || covers ? all : []) {
      const isCovered =
        !dismissed.has(rule.name) && covers?.some(({ from, to }) => from <= other.range.from && other.range.from <= to);
      if (!isCovered && (other.line !== diagnostic.line || !rule.replaces?.includes(other.rule))) continue;
      if (other.rule === rule.name && !fromReading.includes(other)) continue;
      replaced.add(other);
      if (other.severity === 'error') diagnostic.severity = 'error';
    }
  }
  return all.filter((each) => !replaced.has(each) && (each.severity === 'error' || !dismissed.has(each.rule)));
}
