import type { ErrorCode } from './errors.ts';
import type { RuleId, Severity } from './rules.ts';
import type { Step } from './steps.ts';
import type { Edit, Range } from './text.ts';

export interface Fix {
  label: string;
  edits: Edit[];
  /** The lines that it writes, for the command to print. */
  lines?: string[];
}

/** A fix that acts on another file, so that only the window can make it. */
export interface FileFix {
  kind: 'convert-script' | 'choose-encoding' | 'read-as-table' | 'keep-exit-code' | 'take-original' | 'remake-template';
  /** In full. */
  path: string;
  /** The line of that file which it concerns. */
  line?: number;
  /** How to make it by hand, for the command to print. */
  advice?: string;
}

export interface Diagnostic {
  /** For a file that cannot be read at all, the code of that failure. */
  rule: RuleId | ErrorCode;
  severity: Severity;
  message: string;
  /** From 1. A fault in an included file is reported on the line that includes it. */
  line: number;
  range: Range;
  /** The lower-case submit command concerned, so that a form can show it beside that field. */
  command?: string;
  /** The step that shows it. The check runner fills this in. */
  step?: Step;
  fixes?: Fix[];
  fileFix?: FileFix;
}

const severities: Severity[] = ['error', 'warning', 'info'];

export function worstFirst(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.toSorted((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity));
}
