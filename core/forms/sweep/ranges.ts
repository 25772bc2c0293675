import { plainText } from '../../amounts.ts';
import { PerchError } from '../../errors.ts';
import { refuseOversize, type Table } from './table.ts';

const rangePattern = /^(\S+)\s+to\s+(\S+)(?:\s+(?:step|by)\s+(\S+))?$/i;
const HOW_TO_WRITE = 'Write a range as “0 to 10” or “0 to 10 step 2.5”.';

export function refuse(message: string): never {
  throw new PerchError('sweep-range', message);
}

export function refuseDecimalComma(number: string): void {
  if (/^[+-]?\d+,\d+$/.test(number)) refuse(`Write ${number} with a decimal point, and no thousands separator.`);
}

/** Counts in whole units of the last decimal place, so that 0.1 + 0.2 is 0.3. */
function steps(written: [string, string, string]): string[] {
  const parts = written.map((number) => {
    refuseDecimalComma(number);
    return (
      /^([+-]?)(?=\.?\d)(\d{0,30})(?:\.(\d{0,30}))?$/.exec(number) ??
      refuse(`${number} is not a plain number such as 0.25.`)
    );
  });
  const decimals = Math.max(...parts.map((part) => part[3]?.length ?? 0));
  const [from, to, step] = parts.map(([, sign, whole, fraction = '']) =>
    BigInt(`${sign}0${whole}${fraction.padEnd(decimals, '0')}`),
  ) as [bigint, bigint, bigint];
  if (step === 0n) refuse('The step cannot be 0.');
  const stride = to < from === step < 0n ? step : -step;
  const length = Number((to - from) / stride) + 1;
  refuseOversize(length, 1);
  const width = Math.max(1, ...parts.slice(0, 2).map(([, , whole]) => (/^0\d/.test(whole!) ? whole!.length : 1)));
  return Array.from({ length }, (_, index) => {
    const value = from + BigInt(index) * stride;
    const digits = String(value < 0n ? -value : value).padStart(width + decimals, '0');
    return (value < 0n ? '-' : '') + (decimals ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits);
  });
}

function rangeIn(typed: string): string[] | undefined {
  const text = plainText(typed);
  const range = /^[+-]?\.?\d/.test(text) && rangePattern.exec(text);
  if (range) return steps([range[1]!, range[2]!, range[3] ?? '1']);
  if (/^[+-]?\.?\d[^,;]* to [+-]?\.?\d[^,;]*$/i.test(text)) refuse(HOW_TO_WRITE);
  return undefined;
}

/** "0 to 1 step 0.25", "001 to 020", "1-20", or a list: "steel, oak" or, where values hold commas, "1,5; 2,5". */
export function valuesOf(typed: string): string[] {
  const text = typed.trim();
  const range = rangeIn(text);
  if (range) return range;
  // A list of one would be no sweep.
  const [, from, to] = /^(\d+)\s*(?:[-–]|\.\.)\s*(\d+)$/.exec(text) ?? [];
  if (from && Number(from) < Number(to)) return steps([from, to!, '1']);
  if (/^[+-]?[\d.,]+\s*(?:to\b[^,;]*$|\.\.|(?:[-–:]\s*[\d.]+\s*){1,2}(?:$|step|by))/i.test(text)) refuse(HOW_TO_WRITE);
  const separator = text.includes(';') ? ';' : ',';
  if (separator === ',' && /\d,\d/.test(text)) {
    refuse('A comma between digits could be a decimal one. Put a space after each comma, or separate values with ;.');
  }
  return text
    .split(separator)
    .map((value) => value.trim())
    .filter(Boolean)
    .flatMap((value) => rangeIn(value) ?? value);
}

/** Every row of each table with every row of the others. The last varies fastest. */
export function combinations(tables: readonly Table[]): Table {
  const columns = tables.flatMap((table) => table.columns);
  refuseOversize(
    tables.reduce((count, table) => count * table.rows.length, 1),
    columns.length,
  );
  const rows = tables.reduce<string[][]>(
    (starts, table) => starts.flatMap((start) => table.rows.map((row) => [...start, ...row])),
    [[]],
  );
  return { columns, rows };
}
