// Joins today's cases to their latest runs, and gives each the numbers that it runs with.
import { remembered } from '../../remember.ts';
import type { JobNumbers } from '../../submit/jobs/expand.ts';
import { cellsFrom, hasFolder, matchCases, type Case, type Identity } from '../plan/cases.ts';
import type { Run } from '../standing.ts';
import { columnPlaces, unpackRow, type Provenance, type RunRecord } from './made-from.ts';

/** The latest run of a case, which the file may no longer have. */
export class LatestRun implements Run {
  readonly submission: number;
  readonly proc: number;
  readonly provenance: Provenance;
  readonly key: string;
  readonly index: number;
  readonly repeat: number;
  readonly numbers: JobNumbers;
  readonly statement: Provenance['statements'][number];
  /** As `packRow` gives it. That of an unchanged case is never unpacked. */
  readonly row: string;
  readonly groups: number[];

  constructor(submission: number, proc: number, provenance: Provenance, record: RunRecord) {
    this.submission = submission;
    this.proc = proc;
    this.provenance = provenance;
    this.key = record[0];
    this.index = record[1];
    this.repeat = record[2];
    this.numbers = record[3];
    this.statement = provenance.statements[record[4]]!;
    this.row = record[5];
    this.groups = record[6];
  }

  get values(): string[] {
    return unpackRow(this.row, this.statement.columns);
  }
}

/** Each run as it would stand under today's columns, which may be in another order. */
function underColumns(runs: readonly LatestRun[], cases: readonly Case[]): Identity[] {
  const today = [...new Set(cases.map(({ columns }) => columns))];
  const moves = new Map<string[], number[] | null>();
  const movesOf = (was: string[]): number[] | null => {
    const shared = (places: number[]): number => places.filter((place) => place >= 0).length;
    const choices = today.map((columns) => columnPlaces(was, columns));
    const isSame = (places: number[]): boolean =>
      places.length === was.length && places.every((from, to) => from === to);
    const best = choices.some(isSame) ? undefined : choices.sort((a, b) => shared(b) - shared(a))[0];
    return best && shared(best) ? best : null;
  };
  return runs.map(({ key, index, repeat, values, statement: { columns, apart, isFile } }) => {
    const places = remembered(moves, columns, () => movesOf(columns));
    const moved = places?.map((place) => values[place] ?? '');
    return { key, index, repeat, cells: moved ? cellsFrom(moved, apart) : cellsFrom(values, apart, isFile) };
  });
}

/** For each case, its run. `runs` are newest first. */
export function joinRuns(runs: readonly LatestRun[], cases: readonly Case[]): (LatestRun | undefined)[] {
  // Mostly each case has the folder and the place that it had.
  if (runs.length === cases.length && runs.every((run, place) => hasFolder(run) && run.key === cases[place]!.key))
    return [...runs];
  const joined = new Array<LatestRun | undefined>(cases.length).fill(undefined);
  for (const [from, to] of matchCases(underColumns(runs, cases), cases).same) joined[to] = runs[from];
  return joined;
}

/** Hands out numbers of one kind, so that no two owners have the same. */
function numbered<Owner>(
  kept: [owner: Owner, number: number][],
  retired: number[],
  wishes: [owner: Owner, number: number][],
): Map<Owner, number> {
  const numbers = new Map<Owner, number>();
  const taken = new Set<number>();
  const grant = ([owner, number]: [Owner, number]): void => {
    if (numbers.has(owner) || taken.has(number)) return;
    numbers.set(owner, number);
    taken.add(number);
  };
  kept.forEach(grant);
  for (const number of retired) taken.add(number);
  wishes.forEach(grant);
  let free = 0;
  for (const [owner] of wishes) {
    while (!numbers.has(owner)) grant([owner, free++]);
  }
  return numbers;
}

/**
 * A case keeps the `$(Process)` and `$(ItemIndex)` of its latest run, since its files are named by them and its seed may
 * be. A new case gets those of its place in the file, unless any other case has run with them, even one that has gone.
 */
export function numbersFor(
  cases: readonly Case[],
  runs: readonly LatestRun[],
  joined: readonly (LatestRun | undefined)[],
): JobNumbers[] {
  const present = new Set(joined);
  const gone = runs.filter((run) => !present.has(run));
  const newestFirst = (some: readonly Case[]): Case[] =>
    some.filter(({ index }) => joined[index]).sort((a, b) => joined[b.index]!.submission - joined[a.index]!.submission);
  const numbers = cases.map((each): JobNumbers => [...each.numbers]);

  // `$(Process)` starts again with each program, and `$(ItemIndex)` with each queue statement, whose repeats share it.
  const kinds = [
    { scopeOf: ({ index, numbers }: Case): unknown => index - numbers[0], ownerOf: ({ index }: Case) => index },
    { scopeOf: ({ columns }: Case): unknown => columns, ownerOf: (each: Case) => each.numbers[1] },
  ];
  for (const [kind, { scopeOf, ownerOf }] of kinds.entries()) {
    const scopes = Map.groupBy(cases, scopeOf);
    for (const scope of scopes.values()) {
      const given = numbered(
        newestFirst(scope).map((each) => [ownerOf(each), joined[each.index]!.numbers[kind]!]),
        scopes.size === 1 ? gone.map((run) => run.numbers[kind]!) : [],
        scope.map((each) => [ownerOf(each), each.numbers[kind]!]),
      );
      for (const each of scope) numbers[each.index]![kind] = given.get(ownerOf(each))!;
    }
  }
  return numbers;
}
