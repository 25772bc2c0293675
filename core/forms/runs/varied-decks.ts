// Keeps a job's varied decks in step with its inputs and its columns.
import { readFills } from '../../submit/decks/fills.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { fromLiteral } from '../../submit/literal.ts';
import { relative, resolve } from '../../submit/paths.ts';
import { sameName } from '../../text.ts';
import { columnOf, deckName, ownTemplates, readKept, withKeptComments, type KeptDeck } from '../decks/kept.ts';
import { pathForJobs, pathValue, sharedFile, type Home } from '../files.ts';
import type { Runs, RunsOf } from '../runs.ts';
import { renameMacros } from '../sweep/items.ts';
import { isFilled, refuseOversize, refuseUnspellable, sweepLimits, type Table } from '../sweep/table.ts';
import { passesOn, withPaths } from './case-folders.ts';

export const isAt = ({ folder, platform }: Home, written: string, path: string): boolean =>
  relative(resolve(folder, written, platform), path, platform) === '';

/** A job lists the filled copy of a deck that varies, and the user's own file once nothing in it does. */
export function withDecks(doc: SubmitDocument, wanted: readonly KeptDeck[], home: Home): SubmitDocument {
  // Letting go of a template that was kept on purpose would bring in the file that was turned down.
  const decks = wanted.filter(({ ties, keptOver }) => ties.length > 0 || keptOver);
  const before = readKept(doc);
  if (JSON.stringify(decks) === JSON.stringify(before)) return doc;
  const originalOf = ({ original }: KeptDeck): string => resolve(home.folder, original, home.platform);
  const gone = before.filter(({ original }) => !decks.some((deck) => deck.original === original));
  return withPaths(withKeptComments(doc, decks), (entry) => {
    const file = sharedFile(doc, home, entry);
    const varied = file && decks.find((deck) => isAt(home, deck.original, file));
    if (varied) return deckName(varied.template);
    const released = gone.find(({ template }) => sameName(deckName(template), entry));
    return released ? pathValue(pathForJobs(doc, home, originalOf(released))) : entry;
  });
}

/** The decks with the ties that these runs have a column for. */
export function withColumnsOf(decks: readonly KeptDeck[], runs: Runs): KeptDeck[] {
  const { table, variables, renamed } = runs.mode === 'table' ? runs : ({} as Record<string, undefined>);
  const columns = table?.columns ?? variables ?? [];
  return decks.map((deck) => ({
    ...deck,
    ties: deck.ties.flatMap((tie) => {
      const now = renamed ? renameMacros(tie.now, [renamed]) : tie.now;
      return columns.some((name) => sameName(name, columnOf(now))) ? { ...tie, now } : [];
    }),
  }));
}

export const followColumns = (doc: SubmitDocument, runs: Runs, home: Home): SubmitDocument =>
  withDecks(doc, withColumnsOf(readKept(doc), runs), home);

/** The user's file behind an input: the one that it is, or that its filled copy comes from. */
export function deckOf(doc: SubmitDocument, home: Home, entry: string): string | undefined {
  const isOf = (template: string): boolean => sameName(deckName(template), entry);
  const written = readKept(doc).find(({ template }) => isOf(template))?.original ?? readFills(doc).find(isOf);
  return written ? resolve(home.folder, written, home.platform) : sharedFile(doc, home, entry);
}

/** Forgets the decks whose filled copies were these inputs. */
export function withoutDecksOf(doc: SubmitDocument, removed: readonly string[]): SubmitDocument {
  const stays = (template: string): boolean => !removed.some((entry) => sameName(deckName(template), entry));
  if (readFills(doc).every(stays)) return doc;
  const decks = readKept(doc).filter(({ template }) => stays(template));
  return withKeptComments(doc, decks, ownTemplates(doc).filter(stays));
}

/** The same runs as a table, which has no columns where they are only counted. */
export function asTable(runs: Runs): RunsOf<'table'> {
  if (runs.mode === 'table') return runs;
  if (runs.mode === 'names' || runs.mode === 'folders') {
    const rows = (runs.mode === 'names' ? runs.names : runs.folders).map((cell) => [fromLiteral(cell)]);
    return { mode: 'table', count: runs.count, table: { columns: [runs.variable], rows } };
  }
  const length = Number(runs.count) || 1;
  const isMany = length > sweepLimits.rows;
  const rows = Array.from({ length: isMany ? 1 : length }, () => []);
  return { mode: 'table', count: isMany ? runs.count : '', table: { columns: [], rows } };
}

/** Adds a column with one value in every row. An empty table gains its first row, and loses a column that was unused. */
export function withValueColumn(
  doc: SubmitDocument,
  table: Table,
  { name, cell }: { name: string; cell: string },
): Table {
  refuseOversize(0, table.columns.length + 1);
  const isEmpty = table.columns.length > 0 && !table.rows.some(isFilled);
  const isUsed = (column: string): boolean => column !== 'name' || passesOn(doc, column);
  const columns = isEmpty ? table.columns.filter(isUsed) : table.columns;
  const rows = isEmpty
    ? [[...columns.map(() => ''), cell]]
    : table.rows.map((row) => [...row, row.length === 0 || isFilled(row) ? cell : '']);
  const longer = { columns: [...columns, name], rows };
  refuseUnspellable(longer);
  return longer;
}
