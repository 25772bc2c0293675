// Rows that belong to a sheet's layout rather than to its cases.

export const isNumber = (cell: string): boolean => /^[+-]?[\d.,]*\d(?:e[+-]?\d+)?$/i.test(cell.trim());

/** Each of its cells is in brackets, or is a word above nothing but numbers. */
function startsWithUnits([first = [], ...rest]: readonly string[][]): boolean {
  const isOverNumbers = (place: number): boolean => {
    const below = rest.map((row) => row[place] ?? '').filter(Boolean);
    return first.length > 1 && below.length > 1 && below.every(isNumber);
  };
  const isUnit = (cell: string, place: number): boolean =>
    /^(?:\[[^\d,][^,]*\]|\([^\d,][^,]*\))$/.test(cell) || (!isNumber(cell) && isOverNumbers(place));
  return rest.length > 0 && first.every((cell, place) => !cell.trim() || isUnit(cell.trim(), place));
}

const isTotal = (row: readonly string[]): boolean =>
  /^(?:(?:grand )?totals?|summe|gesamt):?$/i.test(row.find((cell) => cell.trim())!.trim());

/** A row of units under the column names, and a total at the end. No row of `body` is empty. */
export function sideRowsOf(body: readonly string[][], hasNames: boolean): string[][] {
  const last = body.at(-1)!;
  return [
    ...(hasNames && startsWithUnits(body) ? [body[0]!] : []),
    ...(body.length > 2 && isTotal(last) && body.filter(isTotal).length === 1 ? [last] : []),
  ];
}
