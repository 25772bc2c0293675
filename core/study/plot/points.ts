// The rows of a study's table, as a plot takes them. They are typed arrays, so that a large sweep travels cheaply.

export interface PlotColumn {
  id: string;
  name: string;
  kind: 'parameter' | 'value' | 'other';
  varies: boolean;
  isNumeric: boolean;
  /** How many different cells it has. */
  distinct: number;
}

export interface PlotValues {
  /** NaN is an empty cell, and Infinity a word among numbers. With `texts`, each is a place in that. */
  numbers: Float64Array;
  texts: string[] | null;
}

export interface PlotCells {
  /** The rows' ids. */
  indexes: ArrayLike<number>;
  /** Places in `caseStates`. */
  states: ArrayLike<number>;
  columns: PlotValues[];
}

/** One word makes a parameter text. Measured numbers keep their scale, though some run printed "NaN" instead. */
export function plotValues(cells: readonly (number | string | null)[], isMeasured: boolean = false): PlotValues {
  const hasWords = cells.some((cell) => cell && typeof cell === 'string');
  const isText = hasWords && !(isMeasured && cells.some((cell) => typeof cell === 'number'));
  const places = new Map<string, number>();
  const numbers = new Float64Array(cells.length);
  for (const [at, cell] of cells.entries()) {
    if (cell === null || cell === '') numbers[at] = NaN;
    else if (!isText) numbers[at] = typeof cell === 'number' && Number.isFinite(cell) ? cell : Infinity;
    else numbers[at] = places.get(String(cell)) ?? places.set(String(cell), places.size).size - 1;
  }
  return { numbers, texts: isText ? [...places.keys()] : null };
}
