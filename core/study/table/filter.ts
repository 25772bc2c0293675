// Reads what is typed above the table: words, and comparisons such as `stress > 250`. A row must meet them all.
import { folded } from '../../text.ts';
import { someInWords } from '../../words.ts';
import type { Column } from './columns.ts';
import { numberIn, THOUSANDS } from './numbers.ts';

export interface Filter {
  /** Folded. */
  words: string[];
  tests: ((row: number) => boolean)[];
}

const signs: Record<string, (cell: number, limit: number) => boolean> = {
  '>': (cell, limit) => cell > limit,
  '>=': (cell, limit) => cell >= limit,
  '<': (cell, limit) => cell < limit,
  '<=': (cell, limit) => cell <= limit,
};
const spellings: Record<string, string> = {
  '≥': '>=',
  '=>': '>=',
  '≤': '<=',
  '=<': '<=',
  '==': '=',
  '<>': '!=',
  '≠': '!=',
};

const SIGN = /^\s*(>=|<=|=>|=<|==|!=|<>|[<>=≥≤≠])\s*/;
const WORD = /^"([^"]*)"?|^(?:(?!!=)[^\s,<>=≥≤≠&;]|(?<=\d),(?=\d))+/;
const GAP = /^(?:[\s,;&]|and(?=\s|$))*/;

/** What is wrong with it, where it can't be read. */
function comparison(column: Column, sign: string, given: string): Filter['tests'][number] | string {
  const { name, at, show } = column;
  if (!given) return `Say what to compare it with, as in ${name} ${sign} 250.`;
  if (column.isNumeric && THOUSANDS.test(given))
    return `Write ${given.replace(',', '')} or ${given.replace(',', '.')}: ${given} could be either.`;
  const limit = numberIn(given.replace(',', '.').replace('−', '-'));
  const holds = signs[sign];
  if (!holds) {
    const isEqual = (row: number): boolean => {
      const { text } = show(row);
      // The number as it is shown counts too.
      return typeof at(row) === 'number' && limit !== undefined
        ? at(row) === limit || Number(text) === limit
        : folded(text) === given;
    };
    return (row) => at(row) !== null && isEqual(row) === (sign === '=');
  }
  if (limit === undefined) return `“${given}” is not a number. Write one such as 250, 2.5 or 1e-5, with no unit.`;
  return (row) => {
    const cell = at(row);
    const number = typeof cell === 'string' ? numberIn(cell) : (cell ?? undefined);
    return number !== undefined && holds(number, limit);
  };
}

export function readFilter(text: string, columns: readonly Column[]): Filter | { problem: string } {
  const filter: Filter = { words: [], tests: [] };
  let rest = folded(text);
  function take(pattern: RegExp): RegExpExecArray | null {
    const found = pattern.exec(rest);
    rest = rest.slice(found?.[0].length);
    return found;
  }
  function takeWord(): string {
    const found = take(WORD);
    return found?.[1] ?? found?.[0] ?? '';
  }

  for (take(GAP); rest; take(GAP)) {
    const column = columns.find(
      ({ name }) => rest.startsWith(folded(name)) && SIGN.test(rest.slice(folded(name).length)),
    );
    if (column) {
      rest = rest.slice(folded(column.name).length);
      const sign = take(SIGN)![1]!;
      const test = comparison(column, spellings[sign] ?? sign, takeWord());
      if (typeof test === 'string') return { problem: test };
      filter.tests.push(test);
      continue;
    }
    const word = takeWord();
    if (word === 'or' || word === '||')
      return { problem: 'A row must meet every part of a filter, so leave out “or”.' };
    if (SIGN.test(rest)) {
      const own = columns.filter(({ kind }) => kind === 'parameter' || kind === 'value').map(({ name }) => name);
      return {
        problem:
          word && numberIn(word) === undefined
            ? `No column is called “${word}”.${own.length ? ` Try ${someInWords(own, { most: 6, joiner: 'or' })}.` : ''}`
            : `Start each comparison with a column, as in ${own.at(-1) ?? 'stress'} > 100.`,
      };
    }
    filter.words.push(word);
  }
  return filter;
}
