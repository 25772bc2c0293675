import type { Expr } from '../classad/ast.ts';
import { tryParseExpression, type ParseOptions } from '../classad/parse.ts';
import { liveMacrosIn } from '../macro-syntax.ts';
import type { Settings } from '../pool/settings.ts';
import { changeValue, insertLines, removal, safeValue, wholeLines } from '../submit/edit.ts';
import type { Edit } from '../text.ts';

/** A setting's last value as it was typed, with every macro left. */
export function writtenValue(settings: Settings, name: string): string {
  return settings.get(name)?.assignments.at(-1)?.value ?? '';
}

/** Undefined where it has a macro, other than the two that keep a user's text as text. */
export function expressionWithoutMacros(text: string, options?: ParseOptions): Expr | undefined {
  return liveMacrosIn(text).length ? undefined : tryParseExpression(text, options);
}

/** Undefined removes a setting. New ones follow the setting named `after`, or else start a paragraph at the end. */
export function changeSettings(settings: Settings, values: Record<string, string | undefined>, after?: string): Edit[] {
  const { document } = settings;
  const edits: Edit[] = [];
  const added: string[] = [];
  for (const [name, value] of Object.entries(values)) {
    const assignments = settings.get(name)?.assignments ?? [];
    const last = assignments.at(-1);
    if (value === undefined) edits.push(...assignments.map(({ range }) => removal(document, range)));
    else if (last) edits.push(...changeValue(document, last, value));
    else added.push(`${name} = ${safeValue(value)}`);
  }
  if (!added.length) return edits;
  const anchor = after === undefined ? undefined : settings.get(after);
  if (anchor) return [...edits, insertLines(document, wholeLines(document.text, anchor.range).to, added)];
  const gap = /(?:^\uFEFF?|\n\s*\n)\s*$/.test(document.text.slice(-80)) ? [] : [''];
  return [...edits, insertLines(document, document.text.length, [...gap, ...added])];
}
