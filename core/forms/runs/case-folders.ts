// A folder for each case. HTCondor then looks for inputs from there, so a shared one is written `../../mesh.dat`.
import { macroReferences } from '../../macro-syntax.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue, edited, findQueue, setCommands } from '../../submit/edit.ts';
import { markedValues, setMarkedValue } from '../../submit/marked-comments.ts';
import { isAbsolute, isUrl } from '../../submit/paths.ts';
import { sameName } from '../../text.ts';
import { isFilledCopy } from '../decks/kept.ts';
import { JOB_NUMBER, readFlag, typedPath } from '../field-text.ts';
import { isWholeFolder, LIST_ENTRY, readInputs, readTransfer } from '../files.ts';
import {
  hasOwnFolders,
  isSweep,
  readCaseFolders,
  readRuns,
  type CaseFolders,
  type Naming,
  type Runs,
} from '../runs.ts';
import {
  areFolderNames,
  cellsIn,
  isCaseColumn,
  namingColumn,
  placeOf,
  withFirstColumn,
  withNames,
} from '../sweep/case-names.ts';
import { usesColumns } from '../sweep/items.ts';
import { columnNames, definedNames } from '../sweep/names.ts';
import { isFilled, type Table } from '../sweep/table.ts';

const UP = '../../';
const climbing = /^(?:\.\.[\\/]){2}/;
const readCommands = ['transfer_input_files', 'input', 'jar_files', 'container_image'];
/** Says that Perch added the column of names, and the last that it gave, so that a removed row's is not given again. */
const LAST_NAME = 'perch-last-case';

/** Why the job would break in a folder that starts empty. */
export function whyNoCaseFolders(doc: SubmitDocument): string | undefined {
  const isShared = readTransfer(doc) === 'NO' || /^(?:local|scheduler)$/i.test(commandValue(doc, 'universe') ?? '');
  if (isShared) return 'This job opens its files where they are.';
  if (readFlag(commandValue(doc, 'preserve_relative_paths'), false) !== false)
    return 'This job keeps the paths of its inputs as they are written.';
  if (readInputs(doc).some(isWholeFolder)) return 'This job sends all that is in its folder.';
  if (commandValue(doc, 'initialdir')?.includes('$')) return 'This job names its folders itself.';
  const isPlain = doc.statements.every(
    (each) => ['comment', 'command', 'invalid'].includes(each.kind) || each === findQueue(doc),
  );
  return isPlain ? undefined : 'This file has several parts, so set initialdir in the text.';
}

/** Whether an input is the same file from any folder. A leading macro may bring a whole path. */
function standsAlone(entry: string, doc: SubmitDocument, runs: Runs | undefined): boolean {
  const [macro] = macroReferences(entry);
  if (macro?.from !== 0) return isAbsolute(entry) || isUrl(entry) || entry.startsWith('$$');
  if (macro.call) return macro.call === 'ENV' || /^F\w*f/.test(macro.call);
  const isListed = runs?.mode === 'names' && sameName(runs.variable, macro.body);
  const cells = isListed ? runs.names : runs?.mode === 'table' && runs.table ? cellsIn(runs.table, macro.body) : [];
  const values = [...cells, commandValue(doc, macro.body) ?? ''].filter(Boolean);
  return values.length > 0 && values.every((value) => isAbsolute(value) || isUrl(value) || value.startsWith('$'));
}

/** An input as the user knows it: from the submit file's folder, and not from each case's. */
export function shownInput(doc: SubmitDocument, entry: string, runs?: Runs): string {
  const folders = readCaseFolders(doc);
  if (!folders || !entry || isFilledCopy(doc, entry)) return entry;
  if (climbing.test(entry)) return entry.replace(climbing, '') || './';
  return standsAlone(entry, doc, runs ?? (entry.startsWith('$') ? readRuns(doc) : undefined))
    ? entry
    : `${folders.pattern}/${entry}`;
}

export function writtenInput(doc: SubmitDocument, typed: string, runs?: Runs): string {
  const folders = readCaseFolders(doc);
  const entry = typedPath(typed) ?? '';
  if (!folders || !entry || isFilledCopy(doc, entry)) return entry;
  const own = entry.startsWith(`${folders.pattern}/`) && entry.slice(folders.pattern.length + 1);
  if (own) return own;
  return standsAlone(entry, doc, runs ?? (entry.startsWith('$') ? readRuns(doc) : undefined)) ? entry : UP + entry;
}

/** Those that the user has not touched stay as they are written. */
export function writtenInputs(doc: SubmitDocument, shown: readonly string[]): string[] {
  const before = new Map(readInputs(doc).map((entry) => [shownInput(doc, entry), entry]));
  return shown.map((entry) => before.get(entry) ?? writtenInput(doc, entry));
}

type Respell = (path: string) => string;

/** Respells each file that the job reads, and each place that it names for a result. */
export function withPaths(doc: SubmitDocument, read: Respell, written: Respell = (path) => path): SubmitDocument {
  const each = (command: string, part: RegExp, respell: Respell): [string, string][] => {
    const value = commandValue(doc, command);
    return value && value !== '""'
      ? [[command, value.replace(part, (spaced) => spaced.replace(/\S(?:.*\S)?/, respell))]]
      : [];
  };
  const values = [
    ...readCommands.flatMap((command) => each(command, command.endsWith('files') ? LIST_ENTRY : /.+/, read)),
    ...['output', 'error', 'log'].flatMap((command) => each(command, /.+/, written)),
    ...each('transfer_output_remaps', /(?<==)[^;"]+/g, written),
  ];
  return edited(doc, setCommands(doc, Object.fromEntries(values)));
}

/** An input such as `$(file)` must climb out of the case's folder or not, as its column's paths are relative or whole. */
export function followCells(before: SubmitDocument, doc: SubmitDocument, runs: Runs): SubmitDocument {
  return withPaths(doc, (entry) => {
    const shown = entry.replace(climbing, '');
    if (!shown.startsWith('$')) return entry;
    if (standsAlone(shown, doc, runs)) return shown;
    return standsAlone(entry, before, readRuns(before)) ? UP + entry : entry;
  });
}

const patternOf = (namedBy: string, count: string): string =>
  `runs/$(${namedBy})${Number(count) > 1 && namedBy !== 'Process' ? '-$(Step)' : ''}`;

/** Gives the cases folders, or names those that they have, as `was` says, after another column. */
export function withCaseFolders(doc: SubmitDocument, namedBy: string, runs: Runs, was?: CaseFolders): SubmitDocument {
  const base = was ? was.base : commandValue(doc, 'initialdir')?.replace(/[\\/]$/, '');
  const initialdir = (base ? `${base}/` : '') + patternOf(namedBy, runs.count);
  if (was) return edited(doc, setCommands(doc, { initialdir }));
  // On a shared disk the job would run in its empty folder, with no inputs beside it.
  const next = edited(doc, setCommands(doc, { initialdir, should_transfer_files: 'YES' }));
  return withPaths(
    next,
    (entry) => writtenInput(next, entry, runs),
    // A result that is bound for a folder of the user's still goes there.
    (path) =>
      /[\\/]/.test(path) && !standsAlone(path, doc, runs)
        ? UP + path
        : path.replace(/^job-\$\(Process\)(?=\.(?:out|err)$)/, 'job'),
  );
}

export function withoutCaseFolders(doc: SubmitDocument): SubmitDocument {
  const folders = readCaseFolders(doc);
  if (!folders) return doc;
  const next = withPaths(
    doc,
    (entry) => shownInput(doc, entry),
    (path) => path.replace(/^job(?=\.(?:out|err)$)/, () => `job-${JOB_NUMBER}`).replace(climbing, ''),
  );
  return edited(next, setCommands(next, { initialdir: folders.base }));
}

/** The first column, if Perch added it for the cases' names. Rows that come from elsewhere have no cell for it. */
export function addedColumn(doc: SubmitDocument, table: Table): string | undefined {
  const [first = '', second] = table.columns;
  const stem = markedValues(doc, LAST_NAME)[0]?.replace(/\d+$/, '');
  if (!second || !isCaseColumn(first) || stem === undefined) return undefined;
  const names = cellsIn(table, first).filter(Boolean);
  return names.length === 0 || names.some((name) => name.startsWith(stem)) ? first : undefined;
}

export const withLastName = (doc: SubmitDocument, name: string | undefined): SubmitDocument =>
  edited(doc, setMarkedValue(doc, LAST_NAME, name ?? ''));

/** Whether a column does more than name the folders. */
export const passesOn = (doc: SubmitDocument, column: string): boolean =>
  doc.statements.some((each) =>
    each.kind === 'command'
      ? each.key !== 'initialdir' && usesColumns(each.value, [column])
      : each.kind === 'comment' && usesColumns(each.text, [column]),
  );

type Named = Naming & { table: Table };

/** The table with a column that can name its rows' folders. `inUse` names them now, and `spent` are on the disk. */
function namedTable(
  doc: SubmitDocument,
  table: Table,
  before: Table | undefined,
  inUse: string | undefined,
  spent: readonly string[],
): Named {
  const [last] = markedValues(doc, LAST_NAME);
  const filledIn = (whole: Table, namedBy: string, isAdded: boolean, earlier = before): Named => {
    // A row that has been emptied is no case, whatever it was called.
    const isEmptied = (row: string[], index: number): boolean =>
      isAdded &&
      !isFilled(row.slice(1)) &&
      earlier?.rows.length === whole.rows.length &&
      isFilled(earlier.rows[index]!.slice(1));
    const rows = whole.rows.map((row, index) => (isEmptied(row, index) ? row.map(() => '') : row));
    const named = withNames({ ...whole, rows }, namedBy, earlier, last ? [...spent, last] : spent);
    return { table: named.table, namedBy, last: isAdded ? (named.last ?? last ?? 'case00') : undefined };
  };
  const added = addedColumn(doc, table);
  if (added) return filledIn(table, added, true);

  // While the table was empty, its column was only a guess.
  const isSettled = inUse !== undefined && placeOf(table, inUse) >= 0 && (before?.rows.some(isFilled) ?? true);
  const namedBy = isSettled ? inUse : (table.columns.find(isCaseColumn) ?? namingColumn(table));
  if (namedBy && areFolderNames(cellsIn(table, namedBy))) return { table, namedBy };
  // Rows that shared a folder already were written so by hand.
  if (isSettled && before && !areFolderNames(cellsIn(before, inUse))) return { table, namedBy: inUse };
  const isMendable = !passesOn(doc, namedBy ?? '') || areFolderNames(cellsIn(table, namedBy ?? '').filter(Boolean));
  if (namedBy && isCaseColumn(namedBy) && isMendable) return filledIn(table, namedBy, false);

  const [name] = columnNames(['case'], [...definedNames(doc), ...table.columns]) as [string];
  // The names that were usable stay, and so do their folders.
  const seeded = (each: Table): Table => {
    const place = placeOf(each, namedBy ?? '');
    return withFirstColumn(each, name, place < 0 ? [] : each.rows.map((row) => row[place]));
  };
  return filledIn(seeded(table), name, true, before && seeded(before));
}

/** The runs with their folders' naming settled. A table may gain names by it. `before` are its rows until now. */
export function withCases<Each extends Runs>(
  doc: SubmitDocument,
  runs: Each,
  isWanted: boolean,
  before?: Table,
  spent: readonly string[] = [],
): Each {
  const [was, old] = [readCaseFolders(doc), readRuns(doc)];
  const isPossible = was || hasOwnFolders(old) || !whyNoCaseFolders(doc);
  if (!isWanted || !isPossible || !isSweep(runs) || hasOwnFolders(runs)) return { ...runs, cases: null };
  // A list that becomes a table has its names as a column.
  const isSameList =
    old?.mode === runs.mode || (old?.mode === 'names' && was?.namedBy !== 'Process' && runs.mode === 'table');
  const inUse = isSameList ? was?.namedBy : undefined;
  const named = (namedBy: string): Each => ({ ...runs, cases: { namedBy } });
  if (runs.mode === 'names') {
    const canName = (names: string[]): boolean => areFolderNames(names.flatMap((name) => name.trim() || []));
    if (inUse && old?.mode === 'names' && canName(old.names) === canName(runs.names)) return named(inUse);
    return named(canName(runs.names) ? runs.variable : 'Process');
  }
  if (runs.mode !== 'table' || sameName(inUse ?? '', 'Process')) return named('Process');
  if (!runs.table) return named(inUse ?? runs.variables?.find(isCaseColumn) ?? 'Process');
  const { renamed } = runs;
  const now = (name: string): string => (renamed && sameName(name, renamed[0]) ? renamed[1] : name);
  const earlier = before ?? (old?.mode === 'table' ? old.table : undefined);
  const renamedToo = earlier && { ...earlier, columns: earlier.columns.map(now) };
  const { table, ...cases } = namedTable(doc, runs.table, renamedToo, inUse && now(inUse), spent);
  return { ...runs, table, cases };
}
