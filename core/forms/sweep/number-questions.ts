// Text that looks like a number stays as it is written, unless the user chooses another reading.
import { fewInWords } from '../../words.ts';
import type { Interview } from './interview.ts';
import type { Table } from './table.ts';
import { hundredthOf, plainDigits, readNumber, undressed, type WrittenNumber } from './written-numbers.ts';

interface Found extends WrittenNumber {
  row: number;
  column: number;
}

export interface NumberHints {
  /** What split the text. It shows which decimal mark its writer uses. */
  separator?: string;
  /** Columns whose points are known to be decimal ones. */
  sure?: readonly number[];
}

const textOf = ({ before, digits, after }: WrittenNumber): string => before + digits + after;

const topics = {
  comma: 'has a decimal comma',
  grouped: 'has thousands separators',
  fraction: 'may be a fraction',
  'either-comma': 'may be thousands',
  'either-point': 'may be thousands',
};

const surelyPlain = /^-?(?![1-9]\d{0,2}\.\d{3}$)\d*(?:\.\d+)?$/;

/** There is nothing to ask of whole numbers, and one sure decimal point in a column tells as much as many. */
function numbersIn({ rows }: Table): Found[] {
  const found: Found[] = [];
  const hasPoint: boolean[] = [];
  rows.forEach((cells, row) =>
    cells.forEach((cell, column) => {
      const number = (hasPoint[column] ? surelyPlain : /^-?\d*$/).test(cell) ? undefined : readNumber(cell);
      if (!number) return;
      hasPoint[column] ||= number.mark === '.';
      found.push(Object.assign(number, { row, column }));
    }),
  );
  return found;
}

/** The numbers that one answer settles. Those with two readings are settled by column, unless their neighbours tell. */
function byQuestion(numbers: readonly Found[], { separator, sure = [] }: NumberHints): Map<string, Found[]> {
  const marks = new Set(numbers.map(({ mark }) => mark));
  const marksInColumns = new Set(numbers.map(({ mark, column }) => `${mark}${column}`));
  const has = (mark: string, column: number): boolean => marksInColumns.has(mark + column);
  const hasRoundOnes = numbers.some((each) => each.punctuation === 'either-point' && each.digits.endsWith('0'));
  const doubtsPoints = marks.has(',') || (!marks.has('.') && separator !== ',' && (separator === ';' || hasRoundOnes));
  const questionOf = ({ punctuation, column }: Found): string => {
    if (punctuation === 'either-comma') return `${punctuation} ${has(',', column) ? 'among decimals' : column}`;
    if (punctuation !== 'either-point') return punctuation;
    const isDecimal = !doubtsPoints || sure.includes(column) || (has('.', column) && !has(',', column));
    return isDecimal ? 'plain' : `${punctuation} ${column}`;
  };
  const groups = Map.groupBy(numbers, questionOf);
  groups.delete('plain');
  return groups;
}

/** Each way to read a number, and the decimal mark that it takes. */
function readingsOf({ punctuation, mark = '.' }: WrittenNumber): Record<string, '.' | ','> {
  if (punctuation === 'either-comma') return { thousands: '.', decimal: ',' };
  return punctuation === 'either-point' ? { thousands: ',' } : { plain: mark };
}

/** Puts each doubtful kind of number to the user, and gives the table with their answers applied. */
export function askAboutNumbers(table: Table, interview: Interview, hints: NumberHints = {}): Table {
  const numbers = numbersIn(table);
  const rows = [...table.rows];
  const put = ({ row, column }: Found, cell: string): unknown => (rows[row] = rows[row]!.with(column, cell));
  const ask = (id: string, group: Found[], topic: string, changes: Record<string, string>): string => {
    const names = [...new Set(group.map(({ column }) => table.columns[column]!))];
    const where = fewInWords(names, 3, (count) => `${count} more columns`);
    const example = rows[group[0]!.row]![group[0]!.column]!.trim();
    const labels = Object.entries(changes).map(([answer, cell]) => [answer, `Change to ${cell}`]);
    const text = `${example} in ${where} ${topic}. What should your program get for such numbers?`;
    return interview.ask(id, text, { keep: `Keep ${example}`, ...Object.fromEntries(labels) });
  };

  for (const [id, group] of byQuestion(numbers, hints)) {
    const first = group[0]!;
    const changes = Object.entries(readingsOf(first)).map(([answer, mark]) => [
      answer,
      textOf({ ...first, digits: plainDigits(first, mark) }),
    ]);
    const answer = ask(id, group, topics[first.punctuation as keyof typeof topics], Object.fromEntries(changes));
    for (const number of answer === 'keep' ? [] : group) {
      number.digits = plainDigits(number, readingsOf(number)[answer]!);
      number.punctuation = 'plain';
      put(number, textOf(number));
    }
  }

  const percents = numbers.filter(({ dress }) => dress === 'percent');
  if (percents[0]) {
    // Digits that were kept with their separators have no sure decimal place to move.
    const share = (number: Found): string =>
      /^\d*[.,]?\d*$/.test(number.digits) && number.punctuation !== 'either-comma'
        ? undressed({ ...number, digits: hundredthOf(number.digits) })
        : textOf(number);
    const changes = { share: share(percents[0]), bare: undressed(percents[0]) };
    const answer = ask('percent', percents, 'is a percentage, perhaps rounded', changes);
    if (answer !== 'keep') for (const each of percents) put(each, answer === 'share' ? share(each) : undressed(each));
  }
  const signed = numbers.filter(({ dress }) => dress === 'symbols');
  if (signed[0]) {
    const topic = 'is no plain number';
    if (ask('symbols', signed, topic, { plain: undressed(signed[0]) }) === 'plain')
      for (const each of signed) put(each, undressed(each));
  }
  return { ...table, rows };
}

/** The first column in which some numbers have a decimal point and others a decimal comma, with one of each. */
export function mixedDecimals(table: Table): { column: number; point: string; comma: string } | undefined {
  const hasComma = (cell: string): boolean => cell.includes(',') && readNumber(cell)?.punctuation === 'comma';
  const hasPoint = (cell: string): boolean => /^[+-]?\d*\.\d+$/.test(cell);
  for (const column of table.columns.keys()) {
    const comma = table.rows.find((row) => hasComma(row[column]!))?.[column];
    const point = comma && table.rows.find((row) => hasPoint(row[column]!))?.[column];
    if (point) return { column, point, comma };
  }
  return undefined;
}

/** Leaves 12,000 alone, which may be no decimal. */
export function withDecimalPoints(table: Table, column: number): Table {
  const rows = table.rows.map((row) => {
    const number = readNumber(row[column]!);
    if (number?.punctuation !== 'comma') return row;
    return row.with(column, textOf({ ...number, digits: plainDigits(number, ',') }));
  });
  return { ...table, rows };
}
