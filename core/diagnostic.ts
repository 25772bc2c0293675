import type { Edit, Range } from './text.ts';

/** An error means that condor_submit would refuse the file or that a needed file is missing; advice is info. */
export type Severity = 'error' | 'warning' | 'info';

export interface Fix {
  label: string;
  edits: Edit[];
}

/** A fix that acts on another file, so that only the window can make it. */
export interface FileFix {
  kind: 'convert-script' | 'choose-encoding' | 'read-as-table';
  /** In full. */
  path: string;
}

export interface Diagnostic {
  rule: string;
  severity: Severity;
  message: string;
  /** From 1. A fault in an included file is reported on the line that includes it. */
  line: number;
  range: Range;
  /** The lower-case submit command concerned, so that a form can show it beside that field. */
  command?: string;
  fixes?: Fix[];
  fileFix?: FileFix;
}

const severities: Severity[] = ['error', 'warning', 'info'];

export function worstFirst(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.toSorted((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity));
}
