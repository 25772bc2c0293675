import { lowerAscii } from '../bytes.ts';
import { readReal, truncate } from '../numbers.ts';
import { ERROR, type Value } from '../value.ts';
import { areStrings, type Builtin, type Builtins, eager, ofStrings, strict } from './builtin.ts';

function pieces(text: string, delimiters: string): string[] {
  const isDelimiter = new Set(delimiters);
  const found: string[] = [];
  let start = 0;
  for (let index = 0; index <= text.length; index++) {
    if (index < text.length && !isDelimiter.has(text[index]!)) continue;
    if (index > start) found.push(text.slice(start, index));
    start = index + 1;
  }
  return found;
}

/** The items of a string list, without the spaces around them and without empty ones. */
export function stringListItems(text: string, delimiters = ', '): string[] {
  return pieces(text, delimiters)
    .map((piece) => piece.trim())
    .filter((item) => item !== '');
}

/** The result is an integer when every item is written as one. */
function summary(whenEmpty: Value, summarize: (numbers: number[]) => number): Builtin {
  return ofStrings(1, 2, ([text, delimiters]) => {
    const items = stringListItems(text!, delimiters);
    if (items.length === 0) return whenEmpty;
    const numbers = items.map(readReal);
    if (!numbers.every((number) => number !== undefined)) return ERROR;
    const result = summarize(numbers);
    return items.every((item) => /^[-+\d]+$/.test(item)) ? truncate(result) : result;
  });
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

// HTCondor starts its search from the limits of a 32-bit real, so the largest of "-1,-2" is 0.
const largestFloat = (2 - 2 ** -23) * 2 ** 127;
const smallestFloat = 2 ** -126;

type Search = (wanted: string, items: string[], itemsOf: (text: string) => string[]) => boolean;

/** Here one undefined argument counts as empty. */
function search(fold: (text: string) => string, test: Search): Builtin {
  return eager(2, 3, (values) => {
    const [wanted = '', list = '', delimiters = ', \t\r\n'] = values;
    if (typeof wanted !== 'string' || typeof list !== 'string' || typeof delimiters !== 'string') return ERROR;
    if (values[0] === undefined && values[1] === undefined) return undefined;
    const itemsOf = (text: string): string[] => stringListItems(text, delimiters).map(fold);
    return test(wanted, itemsOf(list), itemsOf);
  });
}

const isSubset: Search = (wanted, items, itemsOf) => {
  const subset = new Set(itemsOf(wanted));
  return wanted === '' || (subset.size > 0 && subset.isSubsetOf(new Set(items)));
};

function intersect(values: Value[]): Value {
  if (!areStrings(values)) return ERROR;
  const [first, second] = values.slice(0, 2).map((text) => new Set(pieces(text, values[2] || ', ')));
  return !first!.isDisjointFrom(second!);
}

export const stringListFunctions: Builtins = {
  stringListSize: ofStrings(1, 2, ([text, delimiters]) => BigInt(stringListItems(text!, delimiters).length)),
  stringListSum: summary(0, sum),
  stringListAvg: summary(0, (numbers) => sum(numbers) / numbers.length),
  stringListMin: summary(undefined, (numbers) => numbers.reduce((a, b) => (b < a ? b : a), largestFloat)),
  stringListMax: summary(undefined, (numbers) => numbers.reduce((a, b) => (b > a ? b : a), smallestFloat)),
  stringListMember: search(String, (wanted, items) => items.includes(wanted)),
  stringListIMember: search(lowerAscii, (wanted, items) => items.includes(lowerAscii(wanted))),
  stringListSubsetMatch: search(String, isSubset),
  stringListISubsetMatch: search(lowerAscii, isSubset),
  stringListsIntersect: strict(2, 3, intersect),
};
