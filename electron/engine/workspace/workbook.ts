import { readFile, stat } from 'node:fs/promises';
import type { CellObject, WorkBook } from '@e965/xlsx';
import type { Sheet } from '../../../core/api/workbook.ts';
import { PerchError } from '../../../core/errors.ts';
import { MOST_ROWS_READ } from '../../../core/sweep/delimited.ts';
import { sweepLimits } from '../../../core/sweep/table.ts';
import { plural, sizeInWords } from '../../../core/words.ts';
import { fileError } from './file-errors.ts';

async function bytesOf(path: string): Promise<Buffer> {
  const found = await stat(path);
  if (!found.isFile()) throw new PerchError('not-a-file', `${path} is not a file. Choose a workbook.`);
  if (found.size <= sweepLimits.workbookBytes) return readFile(path);
  const most = sizeInWords(sweepLimits.workbookBytes);
  throw new PerchError('file-too-large', `Perch reads workbooks up to ${most}. Save the sheet as CSV UTF-8 instead.`);
}

const held = (value: number): number => Number(value.toPrecision(15));

/** A General number keeps the 15 digits that Excel holds, though a cell shows at most 11. */
function shown(cell: CellObject | undefined): string {
  if (!cell || cell.t === 'z') return '';
  if (cell.t !== 'n') return cell.w ?? String(cell.v ?? '');
  if (typeof cell.v !== 'number') return '';
  return (cell.z ?? 'General') === 'General' || !cell.w ? String(held(cell.v)) : cell.w.trim();
}

/** One sheet's cells as Excel shows them. Without a name, the first visible sheet that holds a table. */
export async function readWorkbook({ path, sheet }: { path: string; sheet?: string }): Promise<Sheet> {
  const bytes = await bytesOf(path).catch((error: unknown) => Promise.reject(fileError(error, path, 'read')));
  const { read, SSF } = await import('@e965/xlsx');
  let book: WorkBook;
  try {
    // Excel's short date follows the reader's country, so it is given in the one order that can't be misread.
    book = read(bytes, {
      dense: true,
      cellNF: true,
      sheetStubs: true,
      dateNF: 'yyyy-mm-dd',
      sheetRows: MOST_ROWS_READ,
    });
  } catch (error) {
    const advice = 'It may be damaged or have a password. Open it in Excel and save a copy without one.';
    throw new PerchError('workbook', `Perch cannot read ${path}. ${advice}`, String(error));
  }
  const names = book.SheetNames.filter((_, place) => !book.Workbook?.Sheets?.[place]?.Hidden);
  const rowsOf = (name: string): CellObject[][] => book.Sheets[name]?.['!data'] ?? [];
  const firstWith = (width: number): string | undefined =>
    names.find((each) => rowsOf(each).filter((row) => row.filter(shown).length >= width).length > 1);
  const name = sheet ?? firstWith(2) ?? firstWith(1) ?? names[0] ?? '';
  const cells = rowsOf(name).flat();
  const failed = cells.filter((cell) => cell.t === 'e' || (cell.f && (cell.t === 'z' || cell.v === undefined)));
  const dressed = cells.find(
    (cell) =>
      cell.t === 'n' && typeof cell.v === 'number' && Number(shown(cell)) !== held(cell.v) && !SSF.is_date(cell.z),
  );
  const notes = [
    !sheet && names.length > 1 && `This workbook has ${names.length} sheets. These rows are from “${name}”.`,
    failed.length > 0 &&
      `${plural(failed.length, 'formula')} had an error or no saved value. Check the sheet in Excel, and save it.`,
    dressed &&
      `Numbers come as the sheet shows them, such as ${shown(dressed)} for ${held(Number(dressed.v))}. For the plain value, give those cells the General format in Excel.`,
  ].filter((note) => typeof note === 'string');
  return { names, name, notes, cells: Array.from(rowsOf(name), (row) => Array.from(row ?? [], shown)) };
}
