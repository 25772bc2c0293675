import { macroReferences } from '../macro-syntax.ts';

/** A value as a field shows it: macros stay, but not the `$(NIL)` that guards a final backslash. */
export function fieldText(value: string | undefined): string {
  return (value ?? '').replace(/\\\$\(NIL\)$/, '\\');
}

/** A typed path, less the quotes that Explorer's "Copy as path" adds. Undefined, if empty, removes the command. */
export function typedPath(text: string): string | undefined {
  return (
    text
      .trim()
      .replace(/^"([^"]*)"$/, '$1')
      .trim() || undefined
  );
}

/** Undefined where only HTCondor can tell, as with a macro. */
export function readFlag(value: string | undefined, whenAbsent: boolean): boolean | undefined {
  if (!value) return whenAbsent;
  return /^(true|1)$/i.test(value) ? true : /^(false|0)$/i.test(value) ? false : undefined;
}

export const JOB_NUMBER = '$(Process)';

export function hasJobNumber(text: string): boolean {
  return /\$\((Process|ProcId)\)|\$INT\((Process|ProcId)[,)]/i.test(text);
}

/** Whether a macro in the text could bring spaces with it. */
export function mayExpandToWords(text: string): boolean {
  const isOneWord = /^(Process|ProcId|Cluster|ClusterId|Step|Row|ItemIndex|DOLLAR|NIL)$/i;
  return macroReferences(text).some(({ body }) => !isOneWord.test(body));
}
