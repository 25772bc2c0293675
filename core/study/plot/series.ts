// Which rows a plot draws, in which groups, and which it leaves out.
import { listInWords } from '../../words.ts';
import { caseStates, type CaseState } from '../standing.ts';
import type { PlotCells, PlotColumn, PlotValues } from './points.ts';

/** Columns are named by their ids. */
export interface PlotChoice {
  x: string;
  y: string;
  /** Empty for none. */
  group: string;
  logX: boolean;
  logY: boolean;
  showsFailed: boolean;
  /** Undefined leaves it to the data. */
  isJoined?: boolean;
}

export interface StudySeries {
  name: string;
  /** NaN breaks the line. */
  x: Float64Array;
  y: Float64Array;
  /** Places in the cells. */
  rows: Int32Array;
  /** For a range of a numeric group, its place from least (0) to greatest (1). */
  shade?: number;
  isFailed?: boolean;
  isJoined: boolean;
}

export interface StudyPoints {
  series: StudySeries[];
  drawn: number;
  /** Failed cases that have a point, shown or not. */
  failed: number;
  isJoined: boolean;
  /** Empty when every row is drawn. */
  leftOut: string;
}

/** More can't be told apart by colour and shape. */
const MOST_GROUPS = 8;
const RANGES = 5;
const MOST_JOINED = 2000;

/** A value against the first parameter that varies, grouped by a second one that has few settings. */
export function firstChoice(columns: readonly PlotColumn[]): Pick<PlotChoice, 'x' | 'y' | 'group'> {
  const numericFirst = (some: PlotColumn[]): PlotColumn[] => some.sort((a, b) => +b.isNumeric - +a.isNumeric);
  const parameters = numericFirst(columns.filter(({ kind, varies }) => kind === 'parameter' && varies));
  const values = numericFirst(columns.filter(({ kind }) => kind === 'value'));
  const x = parameters[0] ?? columns[0];
  const y = values[0] ?? parameters[1] ?? columns.find((each) => each !== x) ?? x;
  // The column that names the cases has a different cell for each.
  const cases = Math.max(...columns.map(({ distinct }) => distinct));
  const group = parameters.find(
    (each) => each !== x && each !== y && each.distinct <= Math.min(MOST_GROUPS, cases / 2),
  );
  return { x: x?.id ?? '', y: y?.id ?? '', group: group?.id ?? '' };
}

type Group = Pick<StudySeries, 'name' | 'shade'> & { rows: number[] };

/** Groups come from every row, drawn or not, so that each keeps its colour while the table fills in. */
function groupsOf(rows: number[], { numbers, texts }: PlotValues, name: string): Group[] {
  const sorted = numbers.toSorted();
  let kept = 0;
  for (const value of sorted) if (value < Infinity && value !== sorted[kept - 1]) sorted[kept++] = value;
  const distinct = sorted.subarray(0, kept);
  const isFew = distinct.length <= MOST_GROUPS;
  const count = isFew ? distinct.length : texts ? MOST_GROUPS : RANGES;
  const starts = Array.from({ length: count }, (_, at) =>
    isFew || texts ? at : Math.round((at * distinct.length) / count),
  );
  const bounds = [...new Set([...starts, distinct.length - 1])].map((at) => distinct[at] ?? 0);
  const digits = [4, 7, 10, 13].find(
    (each) => new Set(bounds.map((value) => value.toPrecision(each))).size === bounds.length,
  );
  const short = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(digits)));
  const groups = starts.map((start, at): Group => {
    const [least, most] = [distinct[start]!, distinct[(starts[at + 1] ?? distinct.length) - 1]!];
    if (texts) return { name: least === most ? texts[least]! : `${distinct.length - start} others`, rows: [] };
    const shade = isFew ? undefined : at / (count - 1);
    return {
      name: least === most ? `${name} = ${least}` : `${name} ${short(least)} to ${short(most)}`,
      shade,
      rows: [],
    };
  });
  const without: Group = { name: `No ${name}`, rows: [] };
  for (const row of rows) {
    const value = numbers[row]!;
    let at = 0;
    while (at + 1 < count && distinct[starts[at + 1]!]! <= value) at++;
    (value < Infinity ? groups[at]! : without).rows.push(row);
  }
  return [...groups, without];
}

/** A line through two cases with the same x would hide that something else differs between them. */
function isFunction(rows: number[], x: Float64Array, group: Float64Array | undefined): boolean {
  return new Set(rows.map((row) => `${group?.[row]} ${x[row]}`)).size === rows.length;
}

const unfinished: Partial<Record<CaseState, string>> = {
  'not-run': 'not run',
  idle: 'not ended',
  running: 'not ended',
  held: 'held',
  'out-of-date': 'out of date',
  failed: 'failed',
};

/** `cells` has the columns x, y and, if there is one, the group. */
export function studyPoints(cells: PlotCells, choice: PlotChoice, columns: readonly PlotColumn[]): StudyPoints {
  const nameOf = (id: string): string => columns.find((column) => column.id === id)?.name ?? '';
  const [x, y, group] = cells.columns as [PlotValues, PlotValues, PlotValues?];
  const axes = [
    { ...x, name: nameOf(choice.x), isLog: choice.logX && !x.texts },
    { ...y, name: nameOf(choice.y), isLog: choice.logY && !y.texts },
  ];
  const [floorX, floorY] = axes.map(({ isLog }) => (isLog ? 0 : -Infinity)) as [number, number];
  function whyNot(row: number, state: CaseState): string | undefined {
    const [across, up] = [x.numbers[row]!, y.numbers[row]!];
    if (across > floorX && up > floorY && across + up < Infinity) return undefined;
    for (const { numbers, name, isLog } of axes) {
      const value = numbers[row]!;
      if (Number.isNaN(value)) return unfinished[state] ?? `with no ${name}`;
      if (value === Infinity) return `whose ${name} is not a number`;
      if (isLog && value <= 0) return `whose ${name} is zero or negative, which a log axis can’t show`;
    }
    return undefined;
  }

  const reasons = new Map<string, number>();
  const [good, failed]: [number[], number[]] = [[], []];
  for (let row = 0; row < cells.states.length; row++) {
    const state = caseStates[cells.states[row]!]!;
    let why = whyNot(row, state);
    if (!why) (state === 'failed' ? failed : good).push(row);
    if (state === 'failed' && !choice.showsFailed) why = 'failed';
    if (why) reasons.set(why, (reasons.get(why) ?? 0) + 1);
  }

  const chosen = [choice.x, choice.y, choice.group];
  // A text that differs in every row only names the case.
  const isHidden = ({ id, kind, varies, isNumeric, distinct }: PlotColumn): boolean =>
    kind === 'parameter' && varies && !chosen.includes(id) && (isNumeric || distinct < cells.states.length);
  const isJoined =
    choice.isJoined ??
    (!x.texts &&
      !y.texts &&
      good.length <= MOST_JOINED &&
      columns.some(({ id, kind }) => id === choice.x && kind === 'parameter') &&
      !columns.some(isHidden) &&
      isFunction(good, x.numbers, group?.numbers));

  function seriesOf({ rows, ...look }: Group, isJoined: boolean): StudySeries {
    const keyOf = (row: number): number => (Number.isFinite(group?.numbers[row]) ? group!.numbers[row]! : 0);
    const placed = isJoined
      ? rows
          .sort((a, b) => keyOf(a) - keyOf(b) || x.numbers[a]! - x.numbers[b]!)
          .flatMap((row, at) => (at && keyOf(row) !== keyOf(rows[at - 1]!) ? [-1, row] : row))
      : rows;
    function along({ numbers }: PlotValues): Float64Array {
      const values = new Float64Array(placed.length);
      for (let at = 0; at < placed.length; at++) values[at] = numbers[placed[at]!] ?? NaN;
      return values;
    }
    return { ...look, x: along(x), y: along(y), rows: new Int32Array(placed), isJoined };
  }

  const groups = group ? groupsOf(good, group, nameOf(choice.group)) : [{ name: nameOf(choice.y), rows: good }];
  const series = groups.map((each) => seriesOf(each, isJoined));
  if (choice.showsFailed) series.push({ ...seriesOf({ name: 'Failed', rows: failed }, false), isFailed: true });
  const counted = [...reasons].map(([why, count]) => `${count.toLocaleString('en')} ${why}`);
  return {
    series,
    drawn: good.length + (choice.showsFailed ? failed.length : 0),
    failed: failed.length,
    isJoined,
    leftOut: counted.length ? `Left out: ${listInWords(counted)}.` : '',
  };
}
