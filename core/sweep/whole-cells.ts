import { readArguments, readEnvironment, writeArguments, writeEnvironment } from '../builders/program-arguments.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { commandValue } from '../submit/edit.ts';
import type { Edit } from '../text.ts';
import { toTwins, usesColumns } from './quoted-columns.ts';
import { isFilled, type Table } from './table.ts';

/** The columns with a cell that would split, break or vanish outside single quotes. */
export function delicateColumns({ columns, rows }: Table): string[] {
  return columns.filter((_, column) => rows.some((row) => /^$|[ \t'"]/.test(row[column]!) && isFilled(row)));
}

/** Quotes the arguments and environment values that use these columns, and points quoted ones at their twins. */
export function keepCellsWhole(doc: SubmitDocument, columns: readonly string[]): Edit[] {
  const isUnsafe = (written: string): boolean =>
    /^(?:\w+=)?'(?:[^']|'')*'$/.test(written) ? toTwins(written, doc) !== written : usesColumns(written, columns);

  const args = readArguments(doc) ?? [];
  const safeArgs = args.map((row) => (isUnsafe(row.written ?? row.text) ? { text: row.text } : row));
  const variables = readEnvironment(doc, commandValue(doc, 'environment')?.includes('|') ? 'win32' : 'linux') ?? [];
  const safeVariables = variables.map((row) =>
    isUnsafe(row.written ?? row.value) ? { name: row.name, value: row.value } : row,
  );
  return [
    ...(safeArgs.some((row) => !args.includes(row)) ? writeArguments(doc, safeArgs) : []),
    ...(safeVariables.some((row) => !variables.includes(row)) ? writeEnvironment(doc, safeVariables) : []),
  ];
}
