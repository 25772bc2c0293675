import type { Diagnostic, FileFix, Fix } from '../diagnostic.ts';
import type { RuleId, Severity } from '../rules.ts';
import type { Range } from '../text.ts';

export interface Place {
  line: number;
  range: Range;
  key?: string;
}

/** More than anyone reads; a file that is no submit file would otherwise have one for each line. */
const MOST_DIAGNOSTICS = 200;

/** The diagnostics of one expansion. A rule speaks once on each line, however many jobs break it. */
export class Report {
  readonly diagnostics: Diagnostic[] = [];
  hasErrors = false;
  readonly #seen = new Set<string>();

  add(severity: Severity, rule: RuleId, message: string, { line, range, key }: Place, fix?: Fix | FileFix): void {
    const isFull = this.diagnostics.length >= MOST_DIAGNOSTICS && (this.hasErrors || severity !== 'error');
    if (isFull || this.#seen.has(`${rule} ${line}`)) return;
    this.#seen.add(`${rule} ${line}`);
    this.hasErrors ||= severity === 'error';
    this.diagnostics.push({
      rule,
      severity,
      message,
      line,
      range,
      ...(key && { command: key }),
      ...(fix && ('edits' in fix ? { fixes: [fix] } : { fileFix: fix })),
    });
  }
}
