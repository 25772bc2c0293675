import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { testbed } from '../support/testbed.ts';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each piece of work. They take turns, so that a busy moment slows all alike. */
export async function medians(rounds, ...works) {
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of works.entries()) times[index].push(await milliseconds(() => work(round)));
  }
  return times.map(median);
}

export async function startDisplay() {
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1080x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [number] = await once(createInterface(server.stdout), 'line');
  return { name: `:${number}`, stop: () => server.kill() };
}

const run = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });

export const condor = (cwd, tool, ...args) => run(join(testbed.bin, tool), args, cwd);
export const perch = (cwd, ...args) =>
  run(process.execPath, [join(import.meta.dirname, '../../out/cli.js'), ...args], cwd);
