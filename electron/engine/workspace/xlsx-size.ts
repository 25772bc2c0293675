// SheetJS builds every cell before anything can be counted, which takes many seconds for a million rows. A look at an
// .xlsx sheet's XML takes a fraction of that.
import { MOST_ROWS_READ } from '../../../core/sweep/cells.ts';
import { sweepLimits } from '../../../core/sweep/table.ts';

/** The most that need be known of a sheet's filled rows and columns. */
export interface Size {
  rows: number;
  columns: number;
}

const rowOrValue = /<(?:\w+:)?(?:(row)[\s>]|[vt](?: [^<>]*)?>\s*[^<\s])|<\/(?:\w+:)?(c)>/g;

/** Undefined where the sheet is within the limits. */
export function oversizeOf(xml: string): Size | undefined {
  const size = { rows: 0, columns: 0 };
  let hasValue = false;
  for (const [, row, cellEnd] of xml.matchAll(rowOrValue)) {
    if (row) size.columns = 0;
    else if (cellEnd && hasValue && size.columns++ === 0) size.rows++;
    hasValue = !row && !cellEnd;
    if (size.rows > MOST_ROWS_READ || size.columns > sweepLimits.columns) return size;
  }
  return undefined;
}

/** Formatting a whole column can leave a million rows of empty cells. Rows that have no number of their own must stay. */
export function withoutEmptyRows(xml: string): string {
  if (/<row(?![^>]* r=)[\s>]/.test(xml)) return xml;
  return xml.replace(/<row [^>]*(?:\/>|>(?:<c [^>]*\/>)*<\/row>)/g, '');
}

/** A sheet of two rows, each of two cells with this text. */
export function standIn(text: string): string {
  const cell = `<c t="inlineStr"><is><t>${text}</t></is></c>`;
  return `<worksheet><sheetData><row r="1">${cell}${cell}</row><row r="2">${cell}${cell}</row></sheetData></worksheet>`;
}
