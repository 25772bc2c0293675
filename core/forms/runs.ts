import { macroReferences } from '../macro-syntax.ts';
import type { Queue, SubmitDocument } from '../submit/document.ts';
import { commandValue, edited, findQueue, setCommands, setQueue } from '../submit/edit.ts';
import { fromLiteral, literal } from '../submit/literal.ts';
import { ownColumns } from '../submit/twins.ts';
import { sameName } from '../text.ts';
import type { KeptDeck } from './decks/kept.ts';
import { fieldText, hasJobNumber, JOB_NUMBER } from './field-text.ts';
import { readItems, usesColumns, writeItems } from './sweep/items.ts';
import type { RowNotes } from './sweep/refill.ts';
import type { Table } from './sweep/table.ts';

/** How each case's folder is named. `last` is the last name given, where Perch added the column. */
export interface Naming {
  namedBy: string;
  last?: string;
}

/** Null `cases` turns their folders off, and absent leaves them as they are. */
export type Runs = Listed & { cases?: Naming | null };

/** `count` is as written, and empty means 1. With a list, it is the runs of each entry. */
type Listed =
  | { mode: 'count'; count: string }
  | { mode: 'names'; count: string; variable: string; names: string[] }
  | { mode: 'numbered'; count: string; pattern: string }
  | { mode: 'folders'; count: string; variable: string; folders: string[] }
  | {
      mode: 'table';
      count: string;
      /** Absent until `file` has been read. */
      table?: Table;
      /** The item file that holds the rows, where they are not in the text. */
      file?: string;
      /** The statement's variables, for writing it back before `file` has been read. */
      variables?: string[];
      /** A column's old and new name, for the fields that use it to follow. */
      renamed?: [string, string];
      /** Columns that the file uses unquoted although they hold spaces, which may be meant as several arguments. */
      leftBare?: string[];
      /** The decks to vary, where they are not those that the text has. */
      decks?: KeptDeck[];
      notes?: RowNotes;
    };

/** Tells a table of one column from a list of names. */
export const TABLE_MARK = '# perch: table';

export type RunsMode = Runs['mode'];
export type RunsOf<Mode extends RunsMode> = Extract<Runs, { mode: Mode }>;

export function isCount(text: string): boolean {
  return /^\d*$/.test(text);
}

export function hasOwnFolders(runs: Runs | undefined): boolean {
  return runs?.mode === 'numbered' || runs?.mode === 'folders';
}

/** Whether it makes several runs, or will once its list is filled. */
export const isSweep = (runs: Runs | undefined): boolean => runs?.mode !== 'count' || Number(runs.count) > 1;

/** Each case has a folder such as `runs/LC08`, which Perch makes. */
export interface CaseFolders {
  /** The folder that holds `runs`, where that is not the submit file's. */
  base: string | undefined;
  /** The column that names them, or Process. */
  namedBy: string;
  /** From `runs` on, as written. */
  pattern: string;
}

export function readCaseFolders(doc: SubmitDocument): CaseFolders | undefined {
  const [, base, pattern, namedBy] =
    /^(?:([^$]+)[\\/])?(runs[\\/]\$\((\w+)\)(?:-\$\(Step\))?)$/i.exec(commandValue(doc, 'initialdir') ?? '') ?? [];
  if (!namedBy || ![...(findQueue(doc)?.variables ?? []), 'Process'].some((name) => sameName(name, namedBy))) return;
  // Folders whose contents are sent are the user's own.
  const isSent = /(?:^|,)\s*\.[\\/]\s*(?:,|$)/.test(commandValue(doc, 'transfer_input_files') ?? '');
  return isSent ? undefined : { base, namedBy, pattern: pattern! };
}

function itemsOf({ source }: Queue): string[] | undefined {
  const items = source.kind === 'list' ? source.items : source.kind === 'rows' ? source.rows : undefined;
  // A blank row is a job too, which a list of names cannot show.
  return items?.every(Boolean) ? items.map((item) => fieldText(item).replace(/^\$\(NIL\)(?=[#)])/, '')) : undefined;
}

/** The item file of the first queue statement, unless macros make its name. */
export function itemFileOf(doc: SubmitDocument): string | undefined {
  const source = findQueue(doc)?.source;
  if (source?.kind !== 'file' || source.path === '-') return undefined;
  const isPlain = macroReferences(source.path).every(({ body }) => body === 'DOLLAR');
  return (isPlain && fromLiteral(source.path)) || undefined;
}

function readTable(doc: SubmitDocument, { source, count, variables }: Queue): Runs | undefined {
  const file = itemFileOf(doc);
  if (file) return { mode: 'table', count, file, variables };
  const table = source.kind === 'rows' && readItems(variables, source.rows, doc);
  return table ? { mode: 'table', count, table } : undefined;
}

/** The first queue statement, or undefined where no mode can show it. */
export function readRuns(doc: SubmitDocument): Runs | undefined {
  const queue = findQueue(doc);
  const count = queue?.count ?? '';
  const folder = fieldText(commandValue(doc, 'initialdir'));
  if (queue?.fault || !isCount(count)) return undefined;
  if (!queue || queue.source.kind === 'none') {
    return hasJobNumber(folder) && !readCaseFolders(doc)
      ? { mode: 'numbered', count, pattern: folder }
      : { mode: 'count', count };
  }
  if (queue.slice || queue.table !== undefined) return undefined;
  const isMarked = queue.variables.length > 0 && doc.text.slice(queue.range.from, queue.range.to).includes(TABLE_MARK);
  if (isMarked || queue.variables.length > 1 || queue.source.kind === 'file') return readTable(doc, queue);
  const items = itemsOf(queue);
  if (!items) return undefined;
  const variable = queue.variables[0] ?? 'Item';
  return sameName(folder, `$(${variable})`)
    ? { mode: 'folders', count, variable, folders: items }
    : { mode: 'names', count, variable, names: items };
}

/** Makes a table the queue statement. An item file, which is written apart from the text, has every twin. */
export function withItems(
  doc: SubmitDocument,
  { count, table, file }: RunsOf<'table'> & { table: Table },
  isUsed: (twin: string) => boolean = (twin) =>
    Boolean(file) || usesColumns(commandValue(doc, 'environment') ?? '', [twin]),
): SubmitDocument {
  const { variables, lines, macros } = writeItems(table, isUsed);
  const rows = [...(variables.length === 1 ? [TABLE_MARK] : []), ...lines].map((line) => `  ${line}`);
  const source = file ? literal(file) : ['(', ...rows, ')'].join('\n');
  const next = edited(doc, setQueue(doc, `${count} ${variables.join(', ')} from ${source}`));
  return edited(next, setCommands(next, macros));
}

/** What a mode starts from when it is chosen. A number of runs carries over. */
export function startingRuns(mode: RunsMode, before: Runs | undefined): Runs {
  const count = before?.mode === 'count' || before?.mode === 'numbered' ? before.count : '';
  if (mode === 'table') return { mode, count: '', table: { columns: ['name'], rows: [] } };
  if (mode === 'names') return { mode, count: '', variable: 'name', names: [] };
  if (mode === 'folders') return { mode, count: '', variable: 'folder', folders: [] };
  return mode === 'count' ? { mode, count } : { mode, count, pattern: `case-${JOB_NUMBER}` };
}

export function columnMacros(doc: SubmitDocument): { macro: string; label: string }[] {
  const queue = findQueue(doc);
  const variables = !queue || queue.source.kind === 'none' ? [] : queue.variables.length ? queue.variables : ['Item'];
  return ownColumns(variables).map((variable) => ({ macro: `$(${variable})`, label: `This run's ${variable}` }));
}

/** Whether a column that stands in the text has a cell that an expression would need in quotes. */
export function holdsWords(doc: SubmitDocument, macro: string): boolean {
  const runs = readRuns(doc);
  const isWord = (cell: string = ''): boolean => !/^(-?[\d.]+(e[-+]?\d+)?|true|false|)$/i.test(cell);
  if (runs?.mode === 'names') return runs.names.some((name) => isWord(name));
  if (runs?.mode !== 'table' || !runs.table) return runs?.mode === 'folders';
  const column = runs.table.columns.findIndex((name) => `$(${name})` === macro);
  return runs.table.rows.some((row) => isWord(row[column]));
}

/** The macros that differ from job to job, for a field to offer. */
export function runMacros(doc: SubmitDocument): { macro: string; label: string }[] {
  return [
    ...columnMacros(doc),
    { macro: JOB_NUMBER, label: 'Job number: 0, 1, 2…' },
    { macro: '$(Cluster)', label: 'Submission number' },
  ];
}
