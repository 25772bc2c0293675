// Has SheetJS read a workbook, less the sheets that are too large for a table.
import type * as SheetJs from '@e965/xlsx';
import { randomUUID } from 'node:crypto';
import { MOST_ROWS_READ } from '../../../core/forms/sweep/cells.ts';
import { sweepLimits } from '../../../core/forms/sweep/table.ts';

// SheetJS builds every cell before anything can be counted, which takes many seconds for a million rows. A look at the
// files inside the workbook takes a fraction of that.

/** A sheet's filled rows and columns, as far as they were counted. */
interface Size {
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

function* odsMarks(xml: string): Generator<Mark> {
  for (const [, row] of xml.matchAll(/<(?:(table:table-row)[\s>]|table:table-cell [^>]*>\s*<text:p>[^<\s])/g))
    yield row ? 'row' : 'cell';
}

/** Each record starts with its type and its length, in seven bits to a byte. A formula's text may be empty, so is not counted. */
function* xlsbMarks(bytes: Buffer): Generator<Mark> {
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

export type Library = typeof SheetJs;
/** SheetJS exports it, but its types do not. */
type ZipReader = { parse_zip(zip: unknown, options: SheetJs.ParsingOptions): SheetJs.WorkBook };

export interface Parsed {
  book: SheetJs.WorkBook;
  /** Of a sheet whose cells were not built. */
  oversize(name: string): Size | undefined;
}

// Hidden rows are read only with the styles. `raw` keeps SheetJS from guessing at text that is merely named .xls.
const options = { dense: true, cellStyles: true, cellNF: true, sheetStubs: true, cellHTML: false, raw: true };
const odsTable = /(<table:table\s[^>]*[^/]>)([^]*?)(?=<\/table:table>)/g;

export const isZip = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 2) === 'PK';

/** Formatting a whole column can leave a million rows of empty cells. Rows that have no number of their own must stay. */
function withoutEmptyRows(xml: string): string {
  if (/<row(?![^>]* r=)[\s>]/.test(xml)) return xml;
  return xml.replace(/<row [^>]*(?:\/>|>(?:<c [^>]*\/>)*<\/row>)/g, '');
}

export function parseWorkbook(bytes: Buffer, library: Library): Parsed {
  const { CFB, utils } = library;
  if (!isZip(bytes)) return { book: library.read(bytes, { ...options }), oversize: () => undefined };
  const sizes = new Map<unknown, Size>();

  /** A small table takes a large one's place, so that the other sheets stay within reach. Its cells are a key of `sizes`. */
  function standIn(size: Size, bookType: 'xlsx' | 'xlsb' | 'ods', part: string): string {
    const row = Array<string>(2).fill(randomUUID());
    sizes.set(row[0], size);
    const written = library.write(utils.book_new(utils.aoa_to_sheet([row, row])), { type: 'buffer', bookType });
    return Buffer.from(CFB.find(CFB.read(written, { type: 'buffer' }), part).content).toString('latin1');
  }

  function slimmed(path: string, content: Buffer): string | undefined {
    if (/\/worksheets\/[^/]+\.bin$/.test(path)) {
      const size = oversizeOf(xlsbMarks(content));
      return size && standIn(size, 'xlsb', '/xl/worksheets/sheet1.bin');
    }
    if (/\/worksheets\/[^/]+\.xml$/.test(path)) {
      const xml = content.toString('latin1');
      const size = oversizeOf(xlsxMarks(xml));
      return size ? standIn(size, 'xlsx', '/xl/worksheets/sheet1.xml') : withoutEmptyRows(xml);
    }
    if (!path.endsWith('/content.xml')) return undefined;
    return content.toString('latin1').replace(odsTable, (table, start: string) => {
      const size = oversizeOf(odsMarks(table));
      return size ? start + [...standIn(size, 'ods', '/content.xml').matchAll(odsTable)][0]![2] : table;
    });
  }

  const zip = CFB.read(bytes, { type: 'buffer' });
  for (const [place, part] of (zip.FileIndex as { content: Buffer }[]).entries()) {
    const text = slimmed(zip.FullPaths[place], part.content);
    if (text !== undefined) part.content = Buffer.from(text, 'latin1');
  }
  const book = (library as Library & ZipReader).parse_zip(zip, { ...options });
  return { book, oversize: (name) => sizes.get(book.Sheets[name]?.['!data']?.[0]?.[0]?.v) };
}

// SheetJS does not read which rows and columns an OpenDocument sheet hides.

type Span = [from: number, to: number];

/** The hidden rows or columns of the sheet at that place, counted from 0, ends included. */
export function hiddenSpans(contentXml: string, sheet: number, of: 'row' | 'column'): Span[] {
  const xml = contentXml.split(/<table:table[\s>]/)[sheet + 1] ?? '';
  const spans: Span[] = [];
  let next = 0;
  for (const [tag] of xml.matchAll(new RegExp(`<table:table-${of}[\\s/>][^<]*`, 'g'))) {
    const count = Number(/-repeated="(\d+)"/.exec(tag)?.[1] ?? 1);
    if (/table:visibility="(?:collapse|filter)"/.test(tag)) spans.push([next, next + count - 1]);
    next += count;
  }
  return spans;
}

/** `spans` are in order, and so must the places be that are asked about. */
export function withinSpans(spans: readonly Span[]): (place: number) => boolean {
  let index = 0;
  return (place) => {
    while (spans[index] && spans[index]![1] < place) index++;
    return place >= (spans[index]?.[0] ?? Infinity);
  };
}
