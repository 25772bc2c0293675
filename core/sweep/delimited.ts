import Papa from 'papaparse';
import { PerchError } from '../errors.ts';
import { isFilled, sweepLimits } from './table.ts';

export const separators = { ',': 'Commas', ';': 'Semicolons', '\t': 'Tabs', '|': 'Bars', none: 'Nothing' } as const;
export type Separator = keyof typeof separators;

export const commaNumberPattern = /^[+-]?(?:\d+|\d{1,3}(?:[.\s]\d{3})+),\d+(?:e[+-]?\d+|\s?%)?$/i;

const SAMPLE_ROWS = 200;
/** Room for titles and empty rows. A file is not read further than is needed to refuse it. */
export const MOST_ROWS_READ = 2 * sweepLimits.rows + SAMPLE_ROWS;

const parse = (text: string, separator: Separator, preview: number): Papa.ParseResult<string[]> =>
  Papa.parse<string[]>(text, { delimiter: separator === 'none' ? '\0' : separator, newline: '\n', preview });

/** The share of rows that it splits alike. Commas come last in a tie, since they may be decimal ones. */
function likeliestSeparator(text: string): Separator {
  const scored = (['\t', ';', '|', ','] as const).map((separator) => {
    const rows = parse(text, separator, SAMPLE_ROWS).data.filter(isFilled);
    const split = rows.filter((row) => row.length > 1);
    const alike = Math.max(0, ...[...Map.groupBy(split, (row) => row.length).values()].map((group) => group.length));
    // One column under a heading, such as "load" over "1,5" and "2,5", has no separator.
    const isUnderHeading = rows[0]?.length === 1 && split.every((row) => commaNumberPattern.test(row.join(separator)));
    return { separator, share: isUnderHeading ? 0 : alike / (rows.length || 1) };
  });
  const best = scored.reduce((leader, next) => (next.share > leader.share ? next : leader));
  return best.share > 1 / 3 ? best.separator : 'none';
}

/** In `a, b, c` the spaces belong to the separator, if most cells have one. Those inside quotes stay. */
function withoutPadding(text: string, separator: Separator): string {
  if (separator === 'none' || separator === '\t') return text;
  const later = parse(text, separator, SAMPLE_ROWS).data.flatMap((row) => row.slice(1).filter(Boolean));
  if (later.filter((cell) => cell.startsWith(' ')).length * 2 <= later.length) return text;
  return text.replace(new RegExp(`(?:([${separator}]) *|^(?="))("[^"]*(?:""[^"]*)*")?`, 'gm'), '$1$2');
}

/** The cells of a CSV file or a paste. Excel's `sep=` line names the separator, unless the user has. */
export function readDelimited(source: string, chosen?: Separator): { cells: string[][]; separator: Separator } {
  const lines = source.replace(/\r\n?/g, '\n').replace(/^```\w*\n([^]*)\n```\s*$/, '$1');
  const declared = /^"?sep=([,;\t|])"?[,;\t|]*\n/i.exec(lines);
  const text = lines.slice(declared?.[0].length);
  const separator = chosen ?? (declared?.[1] as Separator | undefined) ?? likeliestSeparator(text);
  const { data, errors } = parse(withoutPadding(text, separator), separator, MOST_ROWS_READ);
  const fault = errors.find(({ type }) => type === 'Quotes');
  if (fault) {
    const row = (fault.row ?? 0) + (declared ? 2 : 1);
    throw new PerchError(
      'sweep-quotes',
      `A cell in row ${row} starts with a double quote but does not end with one. Close it, or choose another separator.`,
    );
  }
  return { cells: data, separator };
}
