// Has SheetJS read a workbook, less the sheets that are too large for a table.
import { randomUUID } from 'node:crypto';
import type * as SheetJs from '@e965/xlsx';
import { odsMarks, oversizeOf, xlsbMarks, xlsxMarks, type Size } from './sheet-size.ts';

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
