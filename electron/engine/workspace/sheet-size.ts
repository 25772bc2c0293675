// SheetJS builds every cell before anything can be counted, which takes many seconds for a million rows. A look at the
// files inside the workbook takes a fraction of that.
import { MOST_ROWS_READ } from '../../../core/forms/sweep/cells.ts';
import { sweepLimits } from '../../../core/forms/sweep/table.ts';

/** A sheet's filled rows and columns, as far as they were counted. */
export interface Size {
  rows: number;
  columns: number;
}

/** The start of a row, or a cell that holds something. */
type Mark = 'row' | 'cell';

export function* xlsxMarks(xml: string): Generator<Mark> {
  const rowValueOrCellEnd = /<(?:\w+:)?(?:(row)[\s>]|[vt](?: [^<>]*)?>\s*[^<\s])|<\/(?:\w+:)?(c)>/g;
  let hasValue = false;
  for (const [, row, cellEnd] of xml.matchAll(rowValueOrCellEnd)) {
    if (row || (cellEnd && hasValue)) yield row ? 'row' : 'cell';
    hasValue = !row && !cellEnd;
  }
}

export function* odsMarks(xml: string): Generator<Mark> {
  for (const [, row] of xml.matchAll(/<(?:(table:table-row)[\s>]|table:table-cell [^>]*>\s*<text:p>[^<\s])/g))
    yield row ? 'row' : 'cell';
}

/** Each record starts with its type and its length, in seven bits to a byte. A formula's text may be empty, so is not counted. */
export function* xlsbMarks(bytes: Buffer): Generator<Mark> {
  const cellTypes = new Set([2, 3, 4, 5, 6, 7, 9, 10, 11, 13, 14, 15, 16, 17, 18]);
  let at = 0;
  function number(): number {
    let value = 0;
    for (let scale = 1; at < bytes.length; scale *= 128) {
      value += (bytes[at]! & 127) * scale;
      if (bytes[at++]! < 128) break;
    }
    return value;
  }
  while (at < bytes.length) {
    const [type, length] = [number(), number()];
    at += length;
    if (type === 0 || cellTypes.has(type)) yield type === 0 ? 'row' : 'cell';
  }
}

/** Undefined where the sheet is within the limits. */
export function oversizeOf(marks: Iterable<Mark>): Size | undefined {
  const size = { rows: 0, columns: 0 };
  for (const mark of marks) {
    if (mark === 'row') size.columns = 0;
    else if (size.columns++ === 0) size.rows++;
    if (size.rows > MOST_ROWS_READ || size.columns > sweepLimits.columns) return size;
  }
  return undefined;
}
