// Inside `arguments` and `environment` a quote must be doubled, and elsewhere it must not. The submit language cannot
// replace text, so a column that holds quotes has a twin, `name_quoted`, in which they are doubled already.
import type { SubmitDocument } from '../submit/document.ts';
import { findQueue } from '../submit/edit.ts';

export const twinOf = (column: string): string => `${column}_quoted`;
export const doubleQuotes = (cell: string): string => cell.replace(/['"]/g, '$&$&');

/** The queue statement's variables, less twins. */
export function ownColumns(variables: readonly string[]): string[] {
  const twins = new Set(variables.map(twinOf));
  return variables.filter((name) => !twins.has(name));
}

export function columnsWithTwins(doc: SubmitDocument): string[] {
  const variables = findQueue(doc)?.variables ?? [];
  return variables.filter((name) => variables.includes(twinOf(name)));
}

/** Points `$(old)`, `$(old:default)` and `$INT(old,…)` at other names. */
export function renameMacros(text: string, renames: readonly (readonly [string, string])[]): string {
  const names = new Map(renames.map(([from, to]) => [from.toLowerCase(), to]));
  return text.replace(/(?<=(?<!\$)\$(?!ENV\()\w*\()[\w.]+(?=[:,)])/g, (name) => names.get(name.toLowerCase()) ?? name);
}

export function usesColumns(text: string, columns: readonly string[]): boolean {
  return (
    renameMacros(
      text,
      columns.map((name) => [name, '']),
    ) !== text
  );
}

export function toTwins(text: string, doc: SubmitDocument): string {
  return renameMacros(
    text,
    columnsWithTwins(doc).map((name) => [name, twinOf(name)]),
  );
}

export function fromTwins(text: string, doc: SubmitDocument): string {
  return renameMacros(
    text,
    columnsWithTwins(doc).map((name) => [twinOf(name), name]),
  );
}
