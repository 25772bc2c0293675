import Papa from 'papaparse';
import { PerchError } from '../../errors.ts';
import type { Queue } from '../../submit/document.ts';
import { slicePositions } from '../../submit/jobs/rows.ts';
import { MOST_ROWS_READ, type Cells, type SourceRow } from './cells.ts';
import { isFilled, refuseOversize, sweepLimits, type Table } from './table.ts';
import { readNumber } from './written-numbers.ts';

export const separators = {
  ',': 'Commas',
  ';': 'Semicolons',
  '\t': 'Tabs',
  '|': 'Bars',
  ' ': 'Spaces',
  none: 'Nothing',
} as const;
export type Separator = keyof typeof separators;

export interface DelimitedText {
  text: string;
  /** It comes from the clipboard, where a spreadsheet quotes only the cells that hold a tab or a line break. */
  isPasted?: boolean;
  /** Of the list of a queue statement: the number of its variables. */
  width?: number;
}

const SAMPLE_ROWS = 200;
const QUOTED = '"[^"]*(?:""[^"]*)*"';

const dialect = (separator: Separator): Papa.ParseConfig<string[]> => ({
  delimiter: separator === 'none' ? '\0' : separator,
  newline: '\n',
});

const sample = (text: string, separator: Separator): string[][] =>
  Papa.parse<string[]>(text, { ...dialect(separator), preview: SAMPLE_ROWS }).data.filter(isFilled);

/** Every comma is inside a number, as in a column of 1,5 and 2,5, and no heading above says otherwise. */
function isOneColumnOfNumbers(text: string): boolean {
  const lines = sample(text, 'none').map(([line]) => line!);
  const first = lines.findIndex((line) => line.includes(',') && readNumber(line));
  const isWhole = (line: string): boolean => !line.includes(',') || readNumber(line) !== undefined;
  return first >= 0 && !/,(?! )/.test(lines[first - 1] ?? '') && lines.slice(first).every(isWhole);
}

/** Lines such as `1,5 2,5` or `1,5, 2,5`: numbers with decimal commas, and spaces between them. */
function areSpacedNumbers(text: string): boolean {
  const lines = sample(text, 'none').map(([line]) => line!.trim());
  const rows = lines.slice(lines[0]?.includes(',') ? 0 : 1).map((line) => line.split(/,? +/));
  const hasDecimal = rows.flat().some((cell) => cell.includes(','));
  return (
    hasDecimal &&
    rows.every((row) => row.length > 1 && row.every((cell) => /^[+-]?\d+(?:,\d+)?(?:e[+-]?\d+)?$/i.test(cell)))
  );
}

/** The share of rows that it splits alike. Commas lose a tie where they may be decimal ones, or part of a phrase. */
export function likeliestSeparator({ text, isPasted, width }: DelimitedText): Separator {
  if (width === 1) return 'none';
  if (isPasted && text.includes('\t')) return '\t';
  if (isPasted && !text.includes('\n')) return 'none';
  const top = text.replace(/^(?:[,;|\t ]*\n)+/, '');
  const startsWithComma = /^[^;|\t\n,]*(?:[^\d;|\t\n,],\S|\d,[^\d\s])/.test(top);
  const order: Separator[] = startsWithComma ? ['\t', ',', ';', '|'] : ['\t', ';', '|', ','];
  const scored = order.map((separator) => {
    const rows = sample(top, separator);
    const split = rows.filter((row) => row.length > 1);
    const alike = Math.max(0, ...[...Map.groupBy(split, (row) => row.length).values()].map((group) => group.length));
    return { separator, share: alike / (rows.length || 1) };
  });
  const best = scored.reduce((leader, next) => (next.share > leader.share ? next : leader));
  const splits = best.share > 1 / 3;
  if (width || (splits && best.separator !== ',')) return splits ? best.separator : ' ';
  if (isOneColumnOfNumbers(top)) return 'none';
  return areSpacedNumbers(top) ? ' ' : splits ? ',' : 'none';
}

/** In `a, b, c` the spaces belong to the separator, if most cells have one. Those inside quotes stay. */
function withoutPadding(text: string, separator: Separator): string {
  if (separator === 'none' || separator === '\t') return text;
  if (separator === ' ') {
    const spacing = new RegExp(`(${QUOTED})|^[ \t]+|[ \t]+$|((?:(?<=\\d),)?[ \t]+)`, 'gm');
    return text.replace(spacing, (_, quoted?: string, gap?: string) => quoted ?? (gap ? ' ' : ''));
  }
  const later = sample(text, separator).flatMap((row) => row.slice(1).filter(Boolean));
  if (later.filter((cell) => cell.startsWith(' ')).length * 2 <= later.length) return text;
  return text.replace(new RegExp(`(?:([${separator}]) *|^(?="))(${QUOTED})?`, 'gm'), '$1$2');
}

/** Programs that write for Excel spell 007 as `="007"`, so that it keeps its zeros. */
const textFormula = /^="([^"]*)"$/;

const withQuotesAsText = (text: string): string =>
  text.replace(new RegExp(`(?<=^|\t)(?:${QUOTED}(?=\t|$)|"[^\t\n]*)`, 'gm'), (cell) =>
    /[\t\n]/.test(cell) ? cell : `"${cell.replaceAll('"', '""')}"`,
  );

/** The cells of a CSV file or a paste. Excel's `sep=` line names the separator, unless the user has. */
export function readDelimited(source: DelimitedText, chosen?: Separator): Cells & { separator: Separator } {
  const lines = source.text
    .replace(/\r\n?/g, '\n')
    .replace(/^```\w*\n([^]*)\n```\s*$/, '$1')
    .replace(/\n$/, '');
  const declared = /^"?sep=([,;\t|])"?[,;\t|]*\n/i.exec(lines);
  const text = lines.slice(declared?.[0].length);
  const separator = chosen ?? (declared?.[1] as Separator | undefined) ?? likeliestSeparator({ ...source, text });
  const { width } = source;
  const isFromSheet = source.isPasted && (separator === '\t' || separator === 'none');

  const rows: SourceRow[] = [];
  let formula: string | undefined;
  const size = { rows: declared ? 1 : 0, columns: 0 };
  Papa.parse<string[]>(isFromSheet ? withQuotesAsText(text) : withoutPadding(text, separator), {
    ...dialect(separator),
    step({ data, errors }) {
      size.rows++;
      if (errors.some(({ type }) => type === 'Quotes')) {
        const fault = `A cell in row ${size.rows} starts with a double quote but does not end with one.`;
        throw new PerchError('sweep-quotes', `${fault} Close it, or choose another separator.`);
      }
      // In a list for HTCondor, the last value takes the rest of the words.
      if (separator === ' ' && width && data.length > width) data.push(data.splice(width - 1).join(' '));
      const filled = data.findLastIndex((cell) => cell.trim()) + 1;
      const cells = data.length > sweepLimits.columns ? data.slice(0, filled) : data;
      for (const [place, cell] of isFromSheet ? [] : cells.entries()) {
        if (cell[0] !== '=' || !textFormula.test(cell)) continue;
        formula ??= cell;
        cells[place] = cell.slice(2, -1);
      }
      size.columns = Math.max(size.columns, cells.length);
      if (filled > 0 && rows.push({ number: size.rows, cells }) > MOST_ROWS_READ) refuseOversize(rows.length, 0);
    },
  });
  const isGuessedWhole = !chosen && !width && rows.length > 1 && separator === 'none' && isOneColumnOfNumbers(text);
  const whole = isGuessedWhole && rows.find(({ cells }) => cells[0]!.includes(',') && readNumber(cells[0]!))?.cells[0];
  const notes = whole
    ? [`${whole} is read as one number, in one column. To split it, set “Separated by” to Commas.`]
    : [];
  // `wing 1,5` and `wing,12,000` can't be told from cells that end and start with digits.
  const cut =
    separator === ',' && !chosen && /^[^,\n]* (\d+,\d+)$|,([1-9]\d{0,2},000)(?=,|$)/m.exec(text.slice(0, 2000));
  if (cut && (cut[2] || cut.index === 0))
    notes.push(`The comma in ${cut[1] ?? cut[2]} separates two cells. Check that it is not part of a number.`);
  if (formula) notes.push(`Cells such as ${formula} give ${formula.slice(2, -1)}, as they do in Excel.`);
  if (width && /\$\w*\(/.test(text)) notes.push('Macros in the rows become plain text, and are no longer filled in.');
  return { rows, size, separator, notes };
}

// Reading the file of a `queue … from FILE` as its author meant it, into the job's own table.

/** The statement's variables stay the columns, since the rest of the file uses them. */
export const listedTable = ({ variables }: Queue): Table => ({
  columns: variables.length > 0 ? variables : ['Item'],
  rows: [],
});

/** The lines that the statement's slice takes. */
export function listedText(queue: Queue, text: string): DelimitedText {
  const lines = text.replace(/\n$/, '').split('\n');
  const taken = slicePositions(lines.length, queue.slice).map((place) => lines[place]);
  return { text: `${taken.join('\n')}\n`, width: listedTable(queue).columns.length };
}
