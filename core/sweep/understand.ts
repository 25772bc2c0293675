// From the cells of a sheet, as people lay them out, to a table.
import { PerchError } from '../errors.ts';
import { plural } from '../words.ts';
import { commaNumberPattern, MOST_ROWS_READ } from './delimited.ts';
import { columnNames } from './names.ts';
import { isNumber, sideRowsOf } from './side-rows.ts';
import { isFilled, refuseOversize, refuseUnspellable, type Table } from './table.ts';

export interface Choices {
  /** The row of column names, from 0, or 'none'. Guessed when absent. */
  header?: number | 'none';
  decimals?: 'keep' | 'points';
  keepsSideRows?: boolean;
}

export interface Understood {
  table: Table;
  header: number | 'none';
  /** A number with a comma in it. Where there is one, the user must choose `decimals`. */
  commaNumber?: { cell: string; asPoints: string; column: string };
  /** Rows that look like units or a total. They make no job, unless `keepsSideRows`. */
  sideRows: string[];
  /** What was left out or changed. */
  notes: string[];
}

const withPoint = (cell: string): string => cell.replace(/[.\s](?=\d{3})/g, '').replace(',', '.');
const filledCells = (row: readonly string[]): number => row.filter((cell) => cell.trim()).length;

/** Titles are the rows above the first that is about as wide as the table, or those set off by an empty row. */
function firstTableRow(cells: readonly string[][]): number {
  const top = cells.slice(0, 50).map(filledCells);
  const widths = top.filter(Boolean).sort((a, b) => a - b);
  const usual = widths[Math.floor(widths.length / 2)] ?? 0;
  const widest = widths.at(-1) ?? 0;
  const least = Math.max(Math.min(widest, 2), Math.ceil(usual * 0.6));
  const first = top.findIndex((width) => width >= least);
  const next = top.findIndex((width, row) => row > first && width > 0);
  const isSetOff = next > first + 1 && top[next + 1] && top[next]! >= top[first]! && !cells[next]!.some(isNumber);
  return isSetOff && (widest === 1 || top[next]! > top[first]!) ? next : first;
}

export function understand(cells: readonly string[][], choices: Choices = {}, taken: string[] = []): Understood {
  if (cells.length >= MOST_ROWS_READ) refuseOversize(cells.length, 0);
  if (!cells.some(isFilled)) throw new PerchError('sweep-empty', 'There are no rows here.');
  const first = Math.max(0, firstTableRow(cells));
  const texts = cells[first]!.filter((cell) => cell.trim());
  const header = choices.header ?? (texts.filter(isNumber).length * 2 >= texts.length ? 'none' : first);
  const headings = header === 'none' ? [] : (cells[header] ?? []);
  const start = choices.header === 'none' ? 0 : header === 'none' ? first : header + 1;
  const filled = cells.slice(start).filter(isFilled);
  const sideRows = sideRowsOf(filled, header !== 'none');
  const body = choices.keepsSideRows ? filled : filled.filter((row) => !sideRows.includes(row));

  const used = new Set<number>();
  for (const row of [headings, ...body]) row.forEach((cell, place) => cell.trim() && used.add(place));
  const places = [...used].sort((a, b) => a - b);
  refuseOversize(body.length, places.length);
  if (body.length === 0) throw new PerchError('sweep-empty', 'There are no rows under the column names.');
  const columns = columnNames(
    places.map((place) => headings[place] ?? ''),
    taken,
  );

  let commaNumber: Understood['commaNumber'];
  let broken = 0;
  const rows = body.map((row) =>
    places.map((place, column) => {
      const cell = row[place] ?? '';
      if (/[\r\n]/.test(cell)) broken++;
      if (!commaNumberPattern.test(cell.trim())) return cell.replace(/\r?\n|\r/g, ' ');
      commaNumber ??= { cell, asPoints: withPoint(cell), column: columns[column]! };
      return choices.decimals === 'points' ? withPoint(cell) : cell;
    }),
  );
  refuseUnspellable({ columns, rows });

  const titles = cells.slice(0, header === 'none' ? start : header).filter(isFilled);
  const unnamed = header === 'none' ? undefined : places.find((place) => place >= headings.length);
  const overfull = unnamed === undefined ? -1 : cells.findIndex((row, index) => index >= start && row[unnamed]?.trim());
  const notes = [
    titles.length > 0 && `Left out ${plural(titles.length, 'row')} above the table: “${titles[0]!.join(' ').trim()}”.`,
    broken > 0 && `Line breaks in ${plural(broken, 'cell')} became spaces, since HTCondor cannot pass them on.`,
    overfull >= 0 && `Row ${overfull + 1} has more cells than there are column names. Check for a stray separator.`,
  ].filter((note) => note !== false);
  return {
    table: { columns, rows },
    header,
    commaNumber,
    sideRows: sideRows.map((row) => row.filter(Boolean).join(' ')),
    notes,
  };
}
