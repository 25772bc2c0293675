// Rows that may belong to a sheet's layout rather than to its cases.
import { filledIn, rowsThat, type SourceRow } from './cells.ts';
import type { Interview } from './interview.ts';
import { looksNumeric } from './written-numbers.ts';

const SAMPLE_ROWS = 200;
/** More empty rows than anyone leaves between groups of cases. */
const LONG_GAP = 20;

const isPlaceholder = (cell: string): boolean => /^(?:[-–—−_=:/]+|n\/?a|none|text|units?|einheit(?:en)?)$/i.test(cell);
const isBracketed = (cell: string): boolean =>
  /^(?:\[(?:1|[^\d,][^,]*|1\/[^,]+)\]|\((?:[^\d,][^,]*|1\/[^,]+)\))$/.test(cell);
const unit =
  '(?:[kMGcmµμun]?(?:m|g|s|N|Nm|Pa|J|W|Wh|V|A|Hz|K|l|L|B|bar|mol|rad)|°[CF]?|%|deg|rpm|min|h|t|in|ft|lbf?|[kp]si)';
const unitPattern = new RegExp(String.raw`^(?:1|${unit}(?:\^?-?\d|[²³])?)(?:[/*·. ]${unit}(?:\^?-?\d|[²³])?)*$`);

const errorPattern = /^(?:#(?:N\/A|NV|[\p{Lu}_/0¡¿]{3,14}[!?])|#{3,}|Err:\d{3})$/u;

function shareOfNumbers(rows: readonly SourceRow[], place: number): number {
  const cells = rows.map((row) => row.cells[place]?.trim() ?? '').filter((cell) => cell && !errorPattern.test(cell));
  return cells.filter(looksNumeric).length / (cells.length || 1);
}

/** It has no value, and has a known unit above numbers, a dash and a word above numbers, or nothing else but brackets. */
function isUnits(row: SourceRow, below: readonly SourceRow[], heading: SourceRow): boolean {
  const signs = row.cells.flatMap((written, place) => {
    const cell = written.trim();
    if (!cell || cell === '1') return [];
    if (looksNumeric(cell)) return 'value';
    if (isPlaceholder(cell)) return 'dash';
    if (isBracketed(cell) || cell === heading.cells[place]) return 'filler';
    if (shareOfNumbers(below, place) < 0.5) return 'word';
    return unitPattern.test(cell) ? 'unit' : row.cells.length > 1 ? 'label' : 'word';
  });
  if (below.length === 0 || signs.includes('value')) return false;
  if (signs.includes('unit') || (signs[0] === 'dash' && signs.includes('label'))) return true;
  return signs.length > 0 && !signs.includes('word') && !filledIn(row).includes('1');
}

/** Headings run to a second or third row at times. */
function unitsOf(body: readonly SourceRow[], heading: SourceRow): SourceRow[] {
  const top = body.slice(0, 3);
  const count = top.findIndex((row, index) => !isUnits(row, body.slice(index + 1, SAMPLE_ROWS), heading));
  return count < 0 ? top.slice(0, 1) : top.slice(0, count);
}

const totalLabel = /^(?:(?:grand |sub-?)?totals?|(?:zwischen|gesamt)?summe|gesamt(?:ergebnis)?):?$/i;
const summaryLabel = /^(?:sum|average|avg|mean|mittelwert|moyenne|somme|.+ total|total .+):?$/i;

/** A label that could also name a case counts only at the end, beside numbers that stand under numbers. */
function totalsOf(body: readonly SourceRow[]): SourceRow[] {
  const labelOf = ({ cells }: SourceRow): string => cells.find((cell) => cell.trim())!.trim();
  const isSummary = (row: SourceRow): boolean =>
    summaryLabel.test(labelOf(row)) &&
    filledIn(row).length > 1 &&
    row.cells.every(
      (cell, place) => !cell.trim() || cell.trim() === labelOf(row) || shareOfNumbers(cases, place) >= 0.8,
    );
  const cases = body.slice(0, SAMPLE_ROWS);
  const last = body.findLastIndex((row) => !totalLabel.test(labelOf(row)) && !isSummary(row));
  const totals = body.filter((row, index) => index > last || /^(?:sub-?total|zwischensumme)/i.test(labelOf(row)));
  return last < 0 ? [] : totals;
}

/** Comment lines, and rows of a single cell that stand apart from a table or in a wide one. */
function remarksOf(body: readonly SourceRow[]): SourceRow[] {
  const widths = body.slice(0, SAMPLE_ROWS).map((row) => filledIn(row).length);
  const usual = widths.toSorted((a, b) => a - b)[Math.floor(widths.length / 2)]!;
  const isLone = (row: SourceRow): boolean => row.cells.filter((cell) => cell.trim()).length === 1;
  const lastFull = body.findLastIndex((row) => !isLone(row));
  const isTailApart = (body[lastFull + 1]?.number ?? 0) > (body[lastFull]?.number ?? Infinity) + 1;
  return body.filter(
    (row, index) =>
      /^(?:#|\/\/) /.test(row.cells[0] ?? '') ||
      (usual > 1 && isLone(row) && (usual > 2 || (isTailApart && index > lastFull))),
  );
}

/** After an empty row, words where the table has numbers. */
function secondHeadings(body: readonly SourceRow[]): SourceRow[] {
  const top = body.slice(0, SAMPLE_ROWS);
  const numeric = [...top[0]!.cells.keys()].filter((place) => shareOfNumbers(top, place) > 0.5);
  const isWord = (cell: string = ''): boolean => /^\p{L}/u.test(cell);
  return body.filter(
    (row, index) =>
      row.number > (body[index - 1]?.number ?? Infinity) + 1 &&
      numeric.length > 0 &&
      numeric.every((place) => isWord(row.cells[place])),
  );
}

function farRows(body: readonly SourceRow[]): SourceRow[] {
  const gap = body.findIndex((row, index) => index > 0 && row.number - body[index - 1]!.number > LONG_GAP);
  return gap < 0 ? [] : body.slice(gap);
}

interface Context {
  heading?: SourceRow;
  /** A comma in a number may have split it. */
  isSplitAtCommas: boolean;
}

interface Kind {
  id: string;
  find: (body: readonly SourceRow[], context: Context) => SourceRow[];
  says: [one: string, many: string];
  /** Where it is safe to leave them out with a word. Otherwise the user must choose. */
  isLayout?: boolean;
}

const kinds: Kind[] = [
  {
    id: 'repeated-names',
    find(body, { heading }) {
      const names = heading && filledIn(heading).join('\n');
      return body.filter((row) => row.cells[0] === heading?.cells[0] && filledIn(row).join('\n') === names);
    },
    says: ['repeats the column names', 'repeat the column names'],
    isLayout: true,
  },
  {
    id: 'units',
    find: (body, { heading }) => (heading ? unitsOf(body, heading) : []),
    says: ['looks like units', 'look like units'],
    isLayout: true,
  },
  { id: 'totals', find: totalsOf, says: ['looks like a total', 'look like totals'], isLayout: true },
  { id: 'far', find: farRows, says: ['stands far below the rest', 'stand far below the rest'] },
  { id: 'remarks', find: remarksOf, says: ['looks like a remark', 'look like remarks'] },
  { id: 'second-heading', find: secondHeadings, says: ['looks like a heading', 'look like headings'] },
  {
    id: 'errors',
    find: (body) => body.filter(({ cells }) => cells.some((cell) => errorPattern.test(cell.trim()))),
    says: ['has an error in place of a value', 'have an error in place of a value'],
  },
  {
    id: 'overfull',
    find: (body, { heading, isSplitAtCommas }) =>
      heading && isSplitAtCommas ? body.filter(({ cells }) => cells.slice(heading.cells.length).join('').trim()) : [],
    says: [
      'has more cells than there are names: a comma may have split a value',
      'have more cells than there are names: a comma may have split a value',
    ],
  },
];

/**
 * Asks about each kind of doubtful row, and gives the rows that are to run. With `keepsPlaces`, leaving one out would
 * put those below it beside the wrong cells, so that all but a first or a last stay, and are pointed out.
 */
export function askAboutRows(
  rows: readonly SourceRow[],
  context: Context & { keepsPlaces: boolean },
  interview: Interview,
): SourceRow[] {
  const leftOut = new Set<SourceRow>();
  let rest = rows;
  for (const { id, find, says, isLayout } of kinds) {
    const found = new Set(rest.length > 0 ? find(rest, context) : []);
    if (found.size === 0) continue;
    const text = `${rowsThat([...found], ...says)}.`;
    const isAtEdge = found.size === 1 && (id === 'units' || found.has(rows.at(-1)!));
    if (context.keepsPlaces && !(isLayout && isAtEdge)) interview.say(text);
    else if (
      interview.ask(id, text, { leave: 'Leave out', run: 'Run as well' }, isLayout ? 'leave' : undefined) === 'leave'
    )
      found.forEach((row) => leftOut.add(row));
    // Rows that are kept from afar, or despite an error, may still be wrong in another way.
    rest = rest.filter((row) => !leftOut.has(row) && !((isLayout || id === 'remarks') && found.has(row)));
  }
  return rows.filter((row) => !leftOut.has(row));
}
