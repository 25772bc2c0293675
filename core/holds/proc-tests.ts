/** Keeps a constraint within the 2,500 characters that a command to a Windows access point holds. */
const RUNS_AT_ONCE = 40;

/** Joins neighbours into ranges. */
export function runsOf(procs: readonly number[]): [first: number, last: number][] {
  const runs: [first: number, last: number][] = [];
  for (const proc of [...new Set(procs)].sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.[1] === proc - 1) run[1] = proc;
    else runs.push([proc, proc]);
  }
  return runs;
}

/** Tests of ProcId that together pick just these jobs. */
export function procTests(procs: readonly number[]): string[] {
  const tests = runsOf(procs).map(([first, last]) =>
    first === last ? `ProcId == ${first}` : `ProcId >= ${first} && ProcId <= ${last}`,
  );
  return Array.from({ length: Math.ceil(tests.length / RUNS_AT_ONCE) }, (_, part) =>
    tests.slice(part * RUNS_AT_ONCE, (part + 1) * RUNS_AT_ONCE).join(' || '),
  );
}
