// Joins today's cases to their latest runs, and gives each the numbers that it runs with.
import { remembered } from '../../remember.ts';
import type { JobNumbers } from '../../submit/jobs/expand.ts';
import { cellsFrom, matchCases, type Case, type Identity } from '../plan/cases.ts';
import type { Run } from '../standing.ts';
import { columnPlaces, type Provenance } from './made-from.ts';

/** The latest run of a case, which the file may no longer have. */
export interface LatestRun extends Run, Identity {
  provenance: Provenance;
  numbers: JobNumbers;
  columns: string[];
  values: string[];
  apart: string[];
  groups: number[];
}

export function latestRun(submission: number, proc: number, provenance: Provenance): LatestRun | undefined {
  const record = provenance.runs[proc];
  if (!record) return undefined;
  const { columns, apart, isFile } = provenance.statements[record[4]]!;
  const values = record[5];
  return {
    submission, proc, provenance, columns, apart, values,
    key: record[0],
    index: record[1],
    repeat: record[2],
    numbers: record[3],
    groups: record[6],
    cells: cellsFrom(values, apart, isFile),
  };
}

/** Each run as it would stand under today's columns, which may be in another order. */
function underColumns(runs: readonly LatestRun[], cases: readonly Case[]): Identity[] {
  const today = [...new Set(cases.map(({ columns }) => columns))];
  const moves = new Map<string[], number[] | null>();
  const movesOf = (was: string[]): number[] | null => {
    const shared = (places: number[]): number => places.filter((place) => place >= 0).length;
    const choices = today.map((columns) => columnPlaces(was, columns));
    const isSame = (places: number[]): boolean => places.length === was.length && places.every((from, to) => from === to);
    const best = choices.some(isSame) ? undefined : choices.sort((a, b) => shared(b) - shared(a))[0];
    return best && shared(best) ? best : null;
  };
  return runs.map((run) => {
    const places = remembered(moves, run.columns, () => movesOf(run.columns));
    if (!places) return run;
    const values = places.map((place) => run.values[place] ?? '');
    return { ...run, cells: cellsFrom(values, run.apart) };
  });
}

/** For each case, its run. `runs` are newest first. */
export function joinRuns(runs: readonly LatestRun[], cases: readonly Case[]): (LatestRun | undefined)[] {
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
