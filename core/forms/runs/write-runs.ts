import { readFills } from '../../submit/decks/fills.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue, edited, editsTo, findQueue, setCommands, setQueue } from '../../submit/edit.ts';
import { literal } from '../../submit/literal.ts';
import { setMarkedValue } from '../../submit/marked-comments.ts';
import type { Edit } from '../../text.ts';
import { isFilledCopy } from '../decks/kept.ts';
import { hasJobNumber } from '../field-text.ts';
import { followFolders, inputsValue, isWholeFolder, readInputs, WHOLE_FOLDER, type Home } from '../files.ts';
import { argumentsValue, readArguments, readLaunched, readVariables, variablesValue } from '../program/arguments.ts';
import { keepingCarriers, twinForScript, withCarriers } from '../program/carriers.ts';
import {
  hasOwnFolders,
  isCount,
  itemFileOf,
  readCaseFolders,
  readRuns,
  withItems,
  type Runs,
  type RunsOf,
} from '../runs.ts';
import { renameMacros, toTwins, twinsOf, usesColumns, writeItems } from '../sweep/items.ts';
import { isCarrier } from '../../submit/cmd.ts';
import { ROWS_SAMPLE, ROWS_SOURCE } from '../sweep/refill.ts';
import { isFilled, type Table } from '../sweep/table.ts';
import {
  followCells,
  whyNoCaseFolders,
  withCaseFolders,
  withCases,
  withLastName,
  withoutCaseFolders,
} from './case-folders.ts';
import { withColumnsOf, followColumns, withDecks } from './varied-decks.ts';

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
  const variables = readVariables(doc) ?? [];
  const safeVariables = variables.map((row) => {
    const isSpelled = isCarrier(row.name) || twinForScript(row);
    return !isSpelled && isUnsafe(row.written ?? row.value) ? { name: row.name, value: row.value } : row;
  });
  return setCommands(doc, {
    ...(safeArgs.some((row) => !args.includes(row)) && { arguments: argumentsValue(doc, safeArgs, readLaunched(doc)) }),
    ...(safeVariables.some((row) => !variables.includes(row)) && { environment: variablesValue(safeVariables, doc) }),
  });
}

function renameEdits(doc: SubmitDocument, renames: [string, string][]): Edit[] {
  return doc.statements.flatMap((statement) => {
    if (statement.kind !== 'command') return [];
    const { from, to } = statement.valueRange;
    return [{ from, to, insert: renameMacros(doc.text.slice(from, to), renames) }];
  });
}

const withoutTwins = (doc: SubmitDocument): SubmitDocument => edited(doc, renameEdits(doc, twinsOf(doc)));

/** For leaving a table: what served only its rows goes. */
function withoutTableHelpers(doc: SubmitDocument): SubmitDocument {
  // An item file can be returned to without being read, so what it relies on stays.
  if (itemFileOf(doc)) return doc;
  const plain = withoutTwins(doc);
  return edited(plain, setCommands(plain, writeItems({ columns: [], rows: [] }).macros));
}

/** The document with the table as its queue statement, and everything that uses its columns kept right. */
export function withTable(doc: SubmitDocument, runs: RunsOf<'table'>): SubmitDocument {
  const { count, table, file, renamed, leftBare = [] } = runs;
  if (!table)
    return edited(doc, setQueue(doc, `${count} ${runs.variables?.join(', ') ?? ''} from ${literal(file ?? '')}`));
  let next = withoutTwins(doc);
  if (renamed) next = edited(next, renameEdits(next, [renamed]));
  const start = withItems(next, { ...runs, table });
  const delicate = delicateColumns(table).filter((name) => !leftBare.includes(name));
  return withCarriers(start, edited(start, keepCellsWhole(start, delicate)), { runs: { table } });
}

const LONGEST_INLINE_LIST = 60;

const itemsOf = (runs: Runs | undefined): string[] =>
  runs?.mode === 'names' ? runs.names : runs?.mode === 'folders' ? runs.folders : [];

function queueText(doc: SubmitDocument, runs: Exclude<Runs, { mode: 'table' }>): string {
  if (runs.mode === 'count' || runs.mode === 'numbered') return runs.count;
  const items = itemsOf(runs)
    .map((item) => item.trim())
    .filter(Boolean);
  const head = `${runs.count} ${runs.variable}`;
  const inline = items.join(', ');
  const queue = findQueue(doc);
  const hasRows = queue?.source.kind === 'rows' && items.length > 0;
  if (!hasRows && inline.length <= LONGEST_INLINE_LIST && items.every((item) => /^[\w./+-]+$/.test(item))) {
    return `${head} in (${inline})`;
  }
  // A row of its own keeps its spaces and commas, but must not look like a comment, the end, or a continued line.
  const rows = items.map((item) => `  ${item.replace(/^[#)]/, '$$(NIL)$&').replace(/\\$/, '$&$$(NIL)')}`);
  return [`${head} from (`, ...rows, ')'].join('\n');
}

function queueEdits(doc: SubmitDocument, before: Runs | undefined, runs: Runs): Edit[] {
  if (runs.mode === 'table') return [];
  const isSame = before && before.mode !== 'table' && findQueue(doc) && queueText(doc, before) === queueText(doc, runs);
  return isSame ? [] : setQueue(doc, queueText(doc, runs));
}

function folderValue(doc: SubmitDocument, before: Runs | undefined, runs: Runs): string | undefined {
  if (runs.mode === 'numbered') return runs.pattern.trim();
  if (runs.mode === 'folders' && before?.mode !== 'folders') return `$(${runs.variable})`;
  const folder = commandValue(doc, 'initialdir');
  if (runs.mode === 'folders') return folder;
  // A folder named after the old statement's variables would lose its meaning with them.
  const variables = before?.mode === runs.mode ? [] : (findQueue(doc)?.variables ?? []);
  const isOrphan = variables.some((name) => folder?.toLowerCase().includes(`$(${name.toLowerCase()})`));
  return hasOwnFolders(before) || isOrphan ? undefined : folder;
}

/**
 * Also sets each job's folder, sends its contents, and keeps shared inputs within reach of it and decks in step with the
 * columns. A half-typed count or pattern changes nothing.
 */
export function writeRuns(doc: SubmitDocument, wanted: Runs, home: Home): Edit[] {
  if (!isCount(wanted.count) || (wanted.mode === 'numbered' && !hasJobNumber(wanted.pattern))) return [];
  const [before, was] = [readRuns(doc), readCaseFolders(doc)];
  const runs = wanted.cases === undefined ? withCases(doc, wanted, Boolean(was)) : wanted;
  let next = followColumns(doc, runs, home);
  // A filled copy with no folder of its own would take the place of the user's file.
  const needsFolders = was && !hasOwnFolders(runs) && readFills(next).length > 0;
  const naming = runs.cases ?? (needsFolders ? { namedBy: 'Process' } : undefined);
  if (!naming) next = withoutCaseFolders(next);
  // Varying a deck makes a table of a job whose folders are the user's own.
  const keepsOwn = hasOwnFolders(before) && runs.mode === 'table' && runs.decks !== undefined && !naming;
  next = withQueue(next, before, runs, home, keepsOwn || Boolean(was && naming));

  if (naming && was) {
    const isRepeated = (each?: Runs): boolean => Number(each?.count) > 1;
    if (naming.namedBy !== was.namedBy || isRepeated(before) !== isRepeated(runs))
      next = withCaseFolders(next, naming.namedBy, runs, was);
    next = followCells(doc, next, runs);
  } else if (naming && !whyNoCaseFolders(next)) next = withCaseFolders(next, naming.namedBy, runs);
  if (naming || runs.mode !== 'table') next = withLastName(next, naming?.last);
  if (runs.mode === 'table' && runs.decks) next = withDecks(next, withColumnsOf(runs.decks, runs), home);
  const notes =
    runs.mode === 'table' ? runs.notes : before?.mode === 'table' && { [ROWS_SOURCE]: '', [ROWS_SAMPLE]: '' };
  for (const [marker, note] of Object.entries(notes || {})) next = edited(next, setMarkedValue(next, marker, note));
  return editsTo(doc, next.text);
}

function withQueue(
  doc: SubmitDocument,
  before: Runs | undefined,
  runs: Runs,
  home: Home,
  keepsFolders: boolean,
): SubmitDocument {
  const editsOf = (start: SubmitDocument): Edit[] =>
    keepsFolders ? queueEdits(start, before, runs) : folderAndQueueEdits(start, before, runs, home);
  if (runs.mode !== 'table' && before?.mode !== 'table')
    return edited(doc, keepingCarriers(doc, editsOf(doc), { runs: {} }));
  const start = runs.mode === 'table' ? doc : withoutTableHelpers(doc);
  const moved = edited(start, editsOf(start));
  return runs.mode === 'table' ? withTable(moved, runs) : withCarriers(start, moved, { runs: {} });
}

function folderAndQueueEdits(doc: SubmitDocument, before: Runs | undefined, runs: Runs, home: Home): Edit[] {
  const queue = queueEdits(doc, before, runs);
  const values: Record<string, string | undefined> = { initialdir: folderValue(doc, before, runs) };
  const after = edited(doc, [...setCommands(doc, values), ...queue]);
  const follow = (entry: string): string => (isFilledCopy(doc, entry) ? entry : followFolders(entry, doc, after, home));

  const inputs = readInputs(doc);
  const shared = inputs.filter((entry) => !isWholeFolder(entry)).map(follow);
  const moved =
    hasOwnFolders(before) === hasOwnFolders(runs)
      ? inputs.map((entry) => (isWholeFolder(entry) ? entry : follow(entry)))
      : [...(hasOwnFolders(runs) ? [WHOLE_FOLDER] : []), ...shared];
  if (moved.join() !== inputs.join()) values.transfer_input_files = inputsValue(doc, moved);
  const standardInput = commandValue(doc, 'input');
  if (standardInput) values.input = follow(standardInput);
  return [...setCommands(doc, values), ...queue];
}
