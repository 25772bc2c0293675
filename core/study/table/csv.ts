// Rows as text that a spreadsheet reads. Where its lists take semicolons, its numbers take a decimal comma.
import Papa from 'papaparse';

export type Separator = ',' | ';';

/** Without it, Excel takes the file for "ANSI". */
export const BYTE_ORDER_MARK = '\uFEFF';

const FORMULA = /^(?!-(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?$)[=+\-@\t\r]/;

export const csvLines = (rows: (string | number | null)[][], delimiter: Separator | '\t'): string =>
  rows.length ? `${Papa.unparse(rows, { delimiter, escapeFormulae: FORMULA })}\r\n` : '';

export const withDecimalMark = (number: string, separator: Separator): string =>
  separator === ';' ? number.replace('.', ',') : number;
