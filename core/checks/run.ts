// The one runner of checks, for submit files and pool rules alike.
import type { Diagnostic } from '../diagnostic.ts';
import { fillRules, planRules, readingRules, type About } from '../rules.ts';
import { stepOfCommand } from '../steps.ts';
import type { Comment, SubmitDocument } from '../submit/document.ts';
import { splitWords } from '../submit/lines.ts';
import type { Edit } from '../text.ts';
import type { Finding, Rule, TextFinding } from './rule.ts';

// A dismissal is a comment in the file, so that it travels with the file and holds for the command too.

const marker = /^\s*perch-ignore:/i;

function dismissals(doc: SubmitDocument): Comment[] {
  return doc.statements.filter((each): each is Comment => each.kind === 'comment' && marker.test(each.text));
}

function dismissedRules(doc: SubmitDocument): Set<string> {
  return new Set(dismissals(doc).flatMap(({ text }) => splitWords(text.replace(marker, '').toLowerCase())));
}

export function dismiss(doc: SubmitDocument, rule: string): Edit[] {
  const end = dismissals(doc)[0]?.range.to;
  if (end !== undefined) return [{ from: end, to: end, insert: `, ${rule}` }];
  return [{ from: 0, to: 0, insert: `# perch-ignore: ${rule}${doc.eol}` }];
}

const MOST_PER_RULE = 50;

function diagnosticOf(
  rule: Rule<never, unknown>,
  finding: Finding | TextFinding,
  { text }: SubmitDocument,
): Diagnostic {
  const { at, message, fixes, fileFix, severity = rule.severity } = finding;
  const range = finding.range ?? at!.range;
  const line = at?.line ?? text.slice(0, range.from).split('\n').length;
  const command = at?.kind === 'command' ? at.key : at?.kind === 'queue' ? 'queue' : undefined;
  return { rule: rule.id, severity, message, line, range, command, fixes, fileFix };
}

/** A field shows the diagnostics of its own command, so its step comes before the rule's. */
function withStep(diagnostic: Diagnostic, { step }: Partial<About> = {}): Diagnostic {
  return { ...diagnostic, step: stepOfCommand(diagnostic.command) ?? (step === 'text' ? undefined : step) };
}

/** Adds the rules' findings to the diagnostics of reading a document. Errors cannot be dismissed. */
export function runChecks<Of extends { doc: SubmitDocument }>(
  rules: readonly Rule<Of, Finding | TextFinding>[],
  subject: Of,
  fromReading: readonly Diagnostic[],
): Diagnostic[] {
  const found: Diagnostic[] = [];
  const findings = rules.flatMap((rule) => {
    const own = Iterator.from(rule.check(subject, found))
      .take(MOST_PER_RULE)
      .map((finding) => ({ rule, covers: finding.covers, diagnostic: diagnosticOf(rule, finding, subject.doc) }))
      .toArray();
    found.push(...own.map(({ diagnostic }) => diagnostic));
    return own;
  });
  const all = [...fromReading, ...found];
  const replaced = new Set<Diagnostic>();
  const dismissed = dismissedRules(subject.doc);
  for (const { rule, covers, diagnostic } of findings) {
    const isShown = diagnostic.severity === 'error' || !dismissed.has(rule.id);
    for (const other of rule.replaces || covers ? all : []) {
      const isCovered = isShown && covers?.some(({ from, to }) => from <= other.range.from && other.range.from <= to);
      if (!isCovered && (other.line !== diagnostic.line || !rule.replaces?.some((id) => id === other.rule))) continue;
      if (other.rule === rule.id && !fromReading.includes(other)) continue;
      replaced.add(other);
      if (other.severity === 'error') diagnostic.severity = 'error';
    }
  }
  const about = new Map(Object.entries({ ...readingRules, ...planRules, ...fillRules }));
  for (const rule of rules) about.set(rule.id, rule);
  return all
    .filter((each) => !replaced.has(each) && (each.severity === 'error' || !dismissed.has(each.rule)))
    .map((each) => withStep(each, about.get(each.rule)));
}
