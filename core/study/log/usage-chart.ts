import type { JobState } from '../submission.ts';

export interface Run {
  proc: number;
  state: JobState;
  seconds: number;
  memoryMb: number | null;
  requestedMemoryMb: number | null;
}

/** Jobs closer than one cell would be drawn on top of each other. */
const GRID = { columns: 60, rows: 30 };

function spreadOf(values: number[]): Spread | null {
  const sorted = Float64Array.from(values).sort();
  const last = sorted.length - 1;
  if (last < 0) return null;
  const median = (sorted[Math.floor(last / 2)]! + sorted[Math.ceil(last / 2)]!) / 2;
  return { least: sorted[0]!, median, most: sorted[last]! };
}

/** A chart whose size does not grow with the sweep. */
export function usageChart(runs: readonly Run[]): UsageChart {
  const longest = runs.reduce((most, { seconds }) => Math.max(most, seconds), 1);
  const memoryMb = spreadOf(runs.flatMap((run) => run.memoryMb ?? []));
  const dots = new Map<string, UsageDot>();
  for (const { proc, state, seconds, memoryMb: used } of runs) {
    const column = Math.round((GRID.columns * seconds) / longest);
    const row = Math.round((GRID.rows * (used ?? 0)) / (memoryMb?.most || 1));
    const cell = `${state} ${column} ${row}`;
    const dot = dots.get(cell) ?? { proc, state, seconds, memoryMb: used ?? 0, jobs: 0 };
    dot.jobs++;
    dots.set(cell, dot);
  }
  const ended = runs.filter(({ state }) => state === 'succeeded' || state === 'failed');
  const [request = null, ...otherRequests] = new Set(runs.flatMap((run) => run.requestedMemoryMb ?? []));
  return {
    dots: [...dots.values()],
    seconds: spreadOf(ended.map(({ seconds }) => seconds)),
    memoryMb,
    requestedMemoryMb: otherRequests.length ? null : request,
  };
}

/** Jobs in one state that took much the same time and memory. */
export interface UsageDot {
  /** One of them. */
  proc: number;
  state: JobState;
  seconds: number;
  memoryMb: number;
  jobs: number;
}

export interface Spread {
  least: number;
  median: number;
  most: number;
}

export interface UsageChart {
  dots: UsageDot[];
  /** Of the jobs that have run to their end. */
  seconds: Spread | null;
  memoryMb: Spread | null;
  /** Null unless all asked for the same. */
  requestedMemoryMb: number | null;
}
