// From the cells of a sheet, as people lay them out, to a table. Every source of cells comes through here.
import { PerchError } from '../../errors.ts';
import { listInWords, plural } from '../../words.ts';
import { rowName, rowsThat, shortCell, wordsOf, type Cells, type Merge, type SourceRow } from './cells.ts';
import { readDelimited, type DelimitedText } from './delimited.ts';
import { firstTableRow, headingVerdict } from './headings.ts';
import { Interview } from './interview.ts';
import { columnNames } from './names.ts';
import { askAboutNumbers } from './number-questions.ts';
import { isOverRows, placeRows, type Target } from './place-rows.ts';
import { askAboutRows } from './side-rows.ts';
import { refuseOversize, refuseUnspellable, type Table } from './table.ts';
import { looksNumeric } from './written-numbers.ts';

/** The number of the row that names the columns. */
export type Header = number | 'none';

const SAMPLE_ROWS = 200;

interface Layout {
  heading?: SourceRow;
  body: SourceRow[];
  /** The number of the first row that may be a run. */
  start: number;
}

function visibleRows({ rows }: Cells, interview: Interview): SourceRow[] {
  const hidden = rows.filter(({ isHidden }) => isHidden);
  if (hidden.length === 0) return rows;
  const text = `${rowsThat(hidden, 'is', 'are')} hidden or filtered out in the sheet.`;
  const answer = interview.ask('hidden-rows', text, { leave: 'Leave out', run: 'Run as well' });
  return answer === 'run' ? rows : rows.filter(({ isHidden }) => !isHidden);
}

function startsWithNames(rows: readonly SourceRow[], target: Target, interview: Interview): boolean {
  if (target.way === 'paste' && rows.length === 1 && rows[0]!.cells.length === 1) return false;
  const joins = target.way === 'append' || target.way === 'paste';
  const verdict = headingVerdict(rows, joins ? target.table.columns : []);
  if (verdict === 'names' || verdict === 'run') return verdict === 'names';
  const text = `Is “${wordsOf(rows[0]!)}” the first run, or the column names?`;
  // Cells that are pasted into a table seldom bring names, and when they do there is a sign of it.
  if (verdict === 'unknown' && target.way === 'paste' && !rows[1]?.cells.some(looksNumeric)) return false;
  const preset = verdict === 'likely' && target.way !== 'paste' ? 'names' : undefined;
  return interview.ask('heading', text, { run: 'A run', names: 'Column names' }, preset) === 'names';
}

function layoutOf(rows: SourceRow[], header: Header | undefined, target: Target, interview: Interview): Layout {
  if (header === 'none') return { body: rows, start: 1 };
  const chosen = rows.findIndex(({ number }) => number === header);
  const first = chosen >= 0 ? chosen : isOverRows(target) ? 0 : firstTableRow(rows);
  if (first > 0) interview.say(`Left out ${plural(first, 'row')} above the table: “${wordsOf(rows[0]!)}”.`);
  const table = rows.slice(first);
  if (chosen < 0 && !startsWithNames(table, target, interview))
    return { body: table, start: first > 0 ? table[0]!.number : 1 };
  return { heading: table[0], body: table.slice(1), start: table[0]!.number + 1 };
}

/** A merged cell's value counts for each cell that it covers. One that is alone in its row is a caption, and stays. */
function withMergesFilled({ body, start }: Layout, { rows, merges = [] }: Cells, interview: Interview): SourceRow[] {
  if (merges.length === 0) return body;
  const written = new Map(rows.map((row) => [row.number, row]));
  const filled = new Map(body.map((row) => [row.number, row]));
  const fill = ({ top, bottom, left, right }: Merge): string | undefined => {
    const cells = written.get(top)?.cells ?? [];
    const value = cells[left];
    if (!value || top < start || (top === bottom && cells.filter(Boolean).length === 1)) return undefined;
    let isUsed = false;
    for (let number = top; number <= Math.min(bottom, body.at(-1)!.number); number++) {
      const row = filled.get(number);
      if (!row || (number === top && left === right)) continue;
      const length = Math.max(row.cells.length, right + 1);
      const covered = (place: number): string => (place >= left && place <= right ? value : (row.cells[place] ?? ''));
      filled.set(number, { ...row, cells: Array.from({ length }, (_, place) => covered(place)) });
      isUsed = true;
    }
    return isUsed ? value : undefined;
  };
  const [example] = merges.flatMap((merge) => fill(merge) ?? []);
  if (example) interview.say(`Merged cells, such as “${shortCell(example)}”, count for each cell that they cover.`);
  return [...filled.values()];
}

/** The places of the columns that are to be kept. Cells without names keep their distance when they join a table. */
function placesOf({ heading, body }: Layout, source: Cells, target: Target, interview: Interview): number[] {
  const used = new Set<number>();
  for (const { cells } of heading ? [heading, ...body] : body)
    cells.forEach((cell, place) => cell.trim() && used.add(place));
  const places = [...used].sort((a, b) => a - b);
  const isSpaced = target.way === 'paste' || (target.way === 'append' && places.length < target.table.columns.length);
  if (!heading && isSpaced && source.size) {
    const length = Math.min(source.size.columns, target.table.columns.length - (target.at?.column ?? 0));
    return Array.from({ length: Math.max(length, places.at(-1)! + 1) }, (_, place) => place);
  }
  const hidden = places.filter((place) => source.hiddenColumns?.includes(place));
  if (hidden.length === 0) return places;
  const names = listInWords(hidden.map((place) => `“${(heading ?? body[0]!).cells[place] ?? ''}”`));
  const text = `The sheet hides ${plural(hidden.length, 'column')}: ${shortCell(names)}.`;
  const answer = interview.ask('hidden-columns', text, { keep: 'Keep', leave: 'Leave out' }, 'keep');
  return answer === 'keep' ? places : places.filter((place) => !hidden.includes(place));
}

function sayWhatIsLacking({ heading, body }: Layout, places: number[], source: Cells, interview: Interview): void {
  const has = (row: SourceRow, place: number): boolean => Boolean(row.cells[place]?.trim());
  const unnamed = heading && places.find((place) => !has(heading, place));
  if (unnamed !== undefined) {
    const row = body.find((each) => has(each, unnamed))!;
    interview.say(`${rowName(row)} has “${shortCell(row.cells[unnamed]!)}” in a column that has no name.`);
  }
  const named = places.filter((place) => !heading || has(heading, place));
  const top = body.slice(0, SAMPLE_ROWS);
  const numeric = named.filter(
    (place) => top.filter(({ cells }) => looksNumeric(cells[place] ?? '')).length * 2 > top.length,
  );
  const isShort = ({ cells }: SourceRow): boolean => Boolean(source.separator) && cells.length <= named.at(-1)!;
  const lacking = body.filter((row) => isShort(row) || numeric.some((place) => !has(row, place)));
  if (lacking.length > 0) interview.say(`${rowsThat(lacking, 'lacks', 'lack')} a value that other rows have.`);
}

/** In a single column an empty row is a missing value, and the next column that is pasted would not line up. */
function sayWhatIsSkipped(body: readonly SourceRow[], interview: Interview): void {
  const after = body.find((row, index) => row.number !== body[0]!.number + index);
  if (after) interview.say(`Empty cells, such as the one above “${wordsOf(after)}”, make no job.`);
}

/** Line breaks can't be passed on, and spaces at the ends of a cell can't be seen. */
function tidied(rows: string[][], interview: Interview): string[][] {
  const cells = rows.flat();
  const broken = cells.filter((cell) => /[\r\n]/.test(cell)).length;
  if (broken > 0)
    interview.say(`Line breaks in ${plural(broken, 'cell')} became spaces, since HTCondor cannot pass them on.`);
  const clean = (cell: string): string => cell.trim().replaceAll('\u00A0', ' ');
  const padded = cells.filter((cell) => cell !== clean(cell) && (cell !== cell.trim() || !looksNumeric(cell)));
  const what = padded[0]?.trim() === padded[0] ? 'No-break spaces are in' : 'Spaces start or end';
  const text = `${what} ${plural(padded.length, 'cell')}, such as “${shortCell(padded[0] ?? '')}”.`;
  const preset = padded.every((cell) => !cell.trim() || looksNumeric(cell)) ? 'trim' : 'keep';
  const trims =
    padded.length > 0 && interview.ask('spaces', text, { keep: 'Keep', trim: 'Tidy up' }, preset) === 'trim';
  if (!trims && broken === 0) return rows;
  return rows.map((row) => row.map((cell) => (trims ? clean(cell) : cell).replace(/\r?\n|\r/g, ' ')));
}

/** Pasted cells land where they would in a sheet, so the empty rows among them come too. */
function withGaps(rows: string[][], { body, start }: Layout, end: number): string[][] {
  refuseOversize(end - start + 1, 0);
  const byNumber = new Map(body.map(({ number }, index) => [number, rows[index]!]));
  const blank = rows[0]!.map(() => '');
  return Array.from({ length: end - start + 1 }, (_, index) => byNumber.get(start + index) ?? blank);
}

export interface Understood extends Table {
  header: Header;
}

/** Whatever is left out, changed or in doubt goes to the interview. `header` is guessed when absent. */
export function understand(source: Cells, target: Target, interview: Interview, header?: Header): Understood {
  source.notes?.forEach((note) => interview.say(note));
  const rows = visibleRows(source, interview);
  if (rows.length === 0) throw new PerchError('sweep-empty', 'There are no rows here.');
  const found = layoutOf(rows, header, target, interview);
  const { heading } = found;
  if (found.body.length === 0) throw new PerchError('sweep-empty', 'There are no rows under the column names.');

  const context = { heading, isSplitAtCommas: source.separator === ',', keepsPlaces: isOverRows(target) };
  const body = askAboutRows(withMergesFilled(found, source, interview), context, interview);
  if (body.length === 0) throw new PerchError('sweep-empty', 'Every row is left out.');
  const layout = { ...found, body };
  const places = placesOf(layout, source, target, interview);
  refuseOversize(body.length, places.length);
  if (places.length === 0) throw new PerchError('sweep-empty', 'Every column is left out.');
  if (target.way !== 'paste') sayWhatIsLacking(layout, places, source, interview);
  if (source.separator === 'none' && target.way !== 'paste') sayWhatIsSkipped(found.body, interview);

  const headings = places.map((place) => heading?.cells[place] ?? '');
  const written = body.map(({ cells }) => places.map((place) => cells[place] ?? ''));
  const sure = [...places.keys()].filter((column) => source.numberColumns?.includes(places[column]!));
  const named = { columns: columnNames(headings, target.taken), rows: tidied(written, interview) };
  const { columns } = target.table;
  const takesNames =
    !heading && (target.way === 'replace' ? columns.length === places.length : target.way !== 'combine');
  const labels = named.columns.map(
    (name, column) => (takesNames && columns[(target.at?.column ?? 0) + column]) || name,
  );
  const { rows: cells } = askAboutNumbers({ ...named, columns: labels }, interview, { ...source, sure });
  refuseUnspellable({ columns: labels, rows: cells });

  const keepsGaps = isOverRows(target) || (target.way === 'paste' && places.length === 1);
  const start = found.start + Number(keepsGaps && body[0] !== found.body[0] && Boolean(heading));
  const end = body.at(-1)!.number === rows.at(-1)!.number ? source.size?.rows : undefined;
  const placed = keepsGaps ? withGaps(cells, { body, start }, end ?? body.at(-1)!.number) : cells;
  return { columns: named.columns, rows: placed, header: heading?.number ?? 'none' };
}

/** The table with these cells in it, unless there is something to ask, say or refuse first. */
export function withoutAsking(source: DelimitedText, target: Target): Table | undefined {
  const interview = new Interview();
  try {
    const cells = readDelimited(source);
    const block = understand(cells, target, interview);
    const placed = placeRows(block, target, interview);
    // Pasted cells are expected to land one for one.
    const isAsPasted = block.header === 'none' && ['\t', 'none'].includes(cells.separator);
    return interview.isSilent && (isAsPasted || !source.isPasted) ? placed : undefined;
  } catch (error) {
    if (error instanceof PerchError) return undefined;
    throw error;
  }
}
