import { trimSpace } from '../lines.ts';
import type { Slice } from '../queue-header.ts';
import { quoted } from '../refusal.ts';

/** How a row comes apart into values. */
export interface RowFormat {
  separators: string;
  trims: boolean;
}

export const plainFormat: RowFormat = { separators: ', \t', trims: true };
export const UNIT_SEPARATOR = '\x1F';

const COMMA = 0x2c;

const isBlank = (character: string | undefined): boolean => character === ' ' || character === '\t';

/** Up to `count` values, the last of which takes the rest. Quotes protect nothing. */
export function splitRow(row: string, count: number, { separators, trims }: RowFormat): string[] {
  // An array that grows by pushing keeps spare room, which 100,000 rows would pay for.
  const values = new Array<string>(Math.max(1, Math.min(count, row.length + 1)));
  const highest = separators === plainFormat.separators ? COMMA : Infinity;
  let found = 0;
  let start = 0;
  for (let index = 0; index < row.length && found < count - 1; index++) {
    if (row.charCodeAt(index) > highest || !separators.includes(row[index]!)) continue;
    const value = row.slice(start, index);
    values[found++] = trims ? trimSpace(value) : value;
    while (trims && isBlank(row[index + 1])) index++;
    start = index + 1;
  }
  values[found++] = row.slice(start);
  if (found < values.length) values.length = found;
  return values;
}

/** The positions that a slice takes from `length` items. */
export function slicePositions(length: number, { start = 0, end = length, step = 1 }: Slice = {}): number[] {
  const from = start < 0 ? start + length : start;
  const to = Math.min(length, end < 0 ? end + length : end);
  const positions = new Array<number>(Math.max(0, to - Math.max(0, from)));
  let count = 0;
  for (let position = Math.max(0, from); position < to; position++) {
    if (step === 1 || (position - from) % step === 0) positions[count++] = position;
  }
  positions.length = count;
  return positions;
}

export interface QueueTable {
  format: RowFormat;
  /** Absent where the table has no header row that HTCondor can use. */
  variables?: string[];
  rows: string[];
  /** What may surprise. */
  warning?: string;
}

interface TableOptions {
  header: number;
  skip: number;
  separator: string;
  splitsAtSpaces: boolean;
  trims: boolean;
}

function tableOptions(text: string): TableOptions {
  const stock = { header: 0, skip: 0, separator: ',', splitsAtSpaces: false, trims: true };
  let options = { ...stock };
  for (const option of text.split(',')) {
    const [, name = '', value = ''] = /^\s*(\w+)\s*(?:=\s*(.*?))?\s*$/.exec(option) ?? [];
    const key = name.toLowerCase();
    const isOn = /^(?:true|1)$/i.test(value);
    if (key === 'csv' || key === 'standard') options = { ...stock, header: -1, splitsAtSpaces: key === 'standard' };
    else if (key === 'header') options.header = /^none$/i.test(value) ? -1 : parseInt(value, 10) || 0;
    else if (key === 'skip') options.skip = parseInt(value, 10) || 0;
    else if (key === 'trim') options.trims = isOn;
    else if (key === 'comma_sep') options.separator = isOn ? ',' : '';
    else if (key === 'sep') options.separator = value.slice(0, 1);
  }
  return options;
}

/** Version 25's `from table(options)`. */
export function readTable(rows: string[], optionText: string): QueueTable {
  const { header, skip, separator, splitsAtSpaces, trims } = tableOptions(optionText);
  const format = { separators: separator ? separator + (splitsAtSpaces ? ' \t' : '') : plainFormat.separators, trims };
  if (rows[header] === undefined) return { format, rows };
  const variables = splitRow(rows[header], Infinity, format);
  const wrong = variables.find((name) => !/^[\w./]+$/.test(name));
  if (wrong !== undefined) {
    const warning = `The column name ${quoted(wrong)} makes HTCondor read the header as a job. Use only the letters A to Z, digits and _.`;
    return { format, rows, warning };
  }
  if (header === 0) return { format, variables, rows: rows.slice(1) };
  const warning = skip > 0 ? undefined : 'HTCondor makes a job of the row above the header. Add skip=1 to the options.';
  return { format, variables, rows: rows.toSpliced(header, 1).slice(header - 1 + Math.max(0, skip)), warning };
}
