// Joins the cases' standings to their values, column by column.
import { folded } from '../../text.ts';
import type { CaseStanding, StudyStanding } from '../standing.ts';
import type { Reading, ValueRule } from '../values/value.ts';
import { formatFor, typedCells } from './numbers.ts';
import { stateWords, type TableCell, type TableColumn } from './table.ts';

export type Cell = number | string | null;

export interface Column extends TableColumn {
  /** What is sorted, plotted and exported. */
  at(row: number): Cell;
  show(row: number): TableCell;
}

export interface Results {
  standing: StudyStanding;
  rules: ValueRule[];
  /** For each case, by rule. */
  readings: Reading[][];
  /** Why the case's run failed, or is held. */
  troubleOf(each: CaseStanding): string;
}

/** The headings of the table and its exports that are Perch's own. */
const OWN_NAMES = ['State', 'Note', 'Submission', 'Folder'];

const MOST_PADDED = 8;
const [POINT_SPACE, DIGIT_SPACE] = ['\u2008', '\u2007'];

/** Gives each heading as it is, unless it is taken in any letter case. */
export function headingMaker(own: readonly string[]): (name: string, kind: string) => string {
  const taken = new Set(own.map(folded));
  return (name, kind) => {
    let heading = name;
    for (let tries = 1; taken.has(folded(heading)); tries++)
      heading = `${name} (${kind}${tries > 1 ? ` ${tries}` : ''})`;
    taken.add(folded(heading));
    return heading;
  };
}

/** Why the case's own results can't stand beside today's row, if they can't. */
export function whyNoValues({ state, run, changes }: CaseStanding): string | undefined {
  if (!run) return 'It has not run yet';
  if (changes.length) return 'It has changed since it ran';
  if (state === 'succeeded' || state === 'failed') return undefined;
  return `It is ${stateWords[state].toLowerCase()}`;
}

const longest = (cells: readonly Cell[]): number =>
  cells.reduce<number>((most, cell) => Math.max(most, typeof cell === 'string' ? cell.length : 0), 0);

const holding = (cells: readonly Cell[]): Pick<Column, 'at' | 'isNumeric' | 'distinct'> => ({
  at: (row) => cells[row]!,
  isNumeric: cells.some((cell) => typeof cell === 'number'),
  distinct: new Set(cells).size,
});

/** Infinity for what is no plain decimal. */
const decimalsIn = (text: string): number => /^[-+]?\d*[.,]?(\d*)$/.exec(text)?.[1]!.length ?? Infinity;

function asWritten(name: string, texts: string[]): Omit<Column, 'id' | 'kind' | 'name'> {
  const held = holding(typedCells(name, texts));
  const most = held.isNumeric ? texts.reduce((found, text) => Math.max(found, decimalsIn(text)), 0) : 0;
  const isPadded = most > 0 && most < MOST_PADDED;
  return {
    ...held,
    letters: longest(texts) + (isPadded ? most + 1 : 0),
    show(row) {
      const text = texts[row]!;
      if (!isPadded) return { text };
      const decimals = decimalsIn(text);
      return { text, padding: (decimals ? '' : POINT_SPACE) + DIGIT_SPACE.repeat(most - decimals) };
    },
  };
}

/** Zeros that only fill the column would pass for digits that the solver gave. */
function withoutLastZeros(full: string): TableCell {
  const text = full.includes('.') ? full.replace(/\.?0*(?=e)|\.?0*$(?<!e.*)/, '') : full;
  if (text === full || text.includes('e')) return { text };
  return { text, padding: full.slice(text.length).replace('.', POINT_SPACE).replaceAll('0', DIGIT_SPACE) };
}

function asRead(readings: Reading[]): Omit<Column, 'id' | 'kind' | 'name'> {
  const cells = readings.map(({ value }) => value);
  const { format, letters } = formatFor(cells);
  return {
    ...holding(cells),
    letters: Math.max(letters, longest(cells)),
    show(row) {
      const reading = readings[row]!;
      if (reading.value === null) return { text: '', why: reading.why };
      if (typeof reading.value === 'string') return { text: reading.value };
      const text = format(reading.value);
      return Number(text) === reading.value ? withoutLastZeros(text) : { text, exact: String(reading.value) };
    },
  };
}

/** The parameter that names the cases, by its place, or else names of Perch's making. */
function namesOf(cases: CaseStanding[], parameters: Column[]): number | string[] {
  const areDistinct = (names: string[]): boolean => names.every(Boolean) && new Set(names).size === names.length;
  const folders = cases.map(({ folder }) =>
    folder.slice(Math.max(folder.lastIndexOf('/'), folder.lastIndexOf('\\')) + 1),
  );
  const hasFolders = cases.length > 1 && areDistinct(folders);
  const naming = parameters.findIndex((_, place) => cases.every(({ cells }, row) => cells[place] === folders[row]));
  if (hasFolders && naming >= 0) return naming;
  const [first] = parameters;
  if (first && !(hasFolders && first.isNumeric) && areDistinct(cases.map(({ cells }) => cells[0]!))) return 0;
  return hasFolders ? folders : cases.map(({ index }) => `Job ${index}`);
}

/** The first names the cases. */
export function columnsOf({ standing, rules, readings, troubleOf }: Results): Column[] {
  const { cases } = standing;
  const heading = headingMaker(OWN_NAMES);
  const parameters = standing.columns.map((name, place): Column => {
    const texts = cases.map(({ cells }) => cells[place] ?? '');
    return { id: `parameter ${name}`, kind: 'parameter', name: heading(name, 'parameter'), ...asWritten(name, texts) };
  });
  const values = rules.map(({ name }, place): Column => {
    const own = readings.map((each) => each[place]!);
    return { id: `value ${name}`, kind: 'value', name: heading(name, 'value'), ...asRead(own) };
  });

  function noteOf(row: number): string {
    const each = cases[row]!;
    const trouble = each.state === 'failed' || each.state === 'held' ? troubleOf(each) : '';
    const empty = whyNoValues(each) ? [] : values.filter((column) => column.at(row) === null);
    const reasons = empty.map((column) => `${column.name}: ${column.show(row).why}`);
    return [trouble, ...each.changes.map(({ words }) => words), ...reasons].filter(Boolean).join(' · ');
  }

  const names = namesOf(cases, parameters);
  const states = cases.map(({ state }) => stateWords[state]);
  return [
    typeof names === 'number'
      ? parameters.splice(names, 1)[0]!
      : { id: 'case', kind: 'case', name: heading('Case', 'name'), ...asWritten('case', names) },
    { id: 'state', kind: 'state', name: 'State', ...asWritten('name', states) },
    ...parameters,
    ...values,
    // Made when asked for, since each failure's cause is read from the history.
    {
      id: 'note',
      kind: 'note',
      name: 'Note',
      isNumeric: false,
      distinct: 0,
      letters: 0,
      at: (row) => noteOf(row) || null,
      show: (row) => ({ text: noteOf(row) }),
    },
  ];
}
