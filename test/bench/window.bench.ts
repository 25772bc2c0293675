import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import pidtree from 'pidtree';
import { findElectron, sandboxFlags } from '../../electron/cli/electron-binary.ts';
import { median, startDisplay } from './measure.ts';

const ROUNDS = 7;
/** The first starts make the data folder and fill Chromium's code cache. */
const WARM_UPS = 2;
const SETTLING_MS = 2000;

const root = join(import.meta.dirname, '../..');
const TAKES_TYPING = 'body:has(.cm-content) section input';
const HAS_VERDICT = '[aria-label="Machines that fit"] button';

/** Proportional set size, which counts a page that several processes share once among them. */
async function megabytes(pid) {
  const of = (each) => Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${each}/smaps_rollup`, 'utf8'))[1]) / 1024;
  return (await pidtree(pid, { root: true })).reduce((sum, each) => sum + of(each), 0);
}

async function start(electron, { folder, home, selectors }, display) {
  const env = { ...process.env, DISPLAY: display, PERCH_HOME: home, PROBE_SELECTORS: JSON.stringify(selectors) };
  const args = ['--require', join(import.meta.dirname, 'window/probe.cjs'), folder, ...sandboxFlags()];
  const began = performance.now();
  const app = spawn(electron, args, { env, stdio: ['ignore', 'pipe', 'ignore'], timeout: 60_000 });
  const ended = once(app, 'exit');
  const times = [];
  for await (const line of createInterface(app.stdout)) {
    if (selectors.includes(line) && times.push(performance.now() - began) === selectors.length) break;
  }
  if (times.length < selectors.length) throw new Error(`${folder} never showed ${selectors[times.length]}.`);
  await setTimeout(SETTLING_MS);
  const memory = await megabytes(app.pid);
  app.kill();
  await ended;
  return { first: times[0], last: times.at(-1), memory };
}

export default async function* () {
  const electron = findElectron(root);
  const apps = [
    { folder: root, selectors: [TAKES_TYPING, HAS_VERDICT] },
    { folder: join(import.meta.dirname, 'window/empty'), selectors: ['p'] },
  ].map((app) => ({ ...app, home: mkdtempSync(join(tmpdir(), 'perch-')), runs: [] }));
  const display = await startDisplay();
  try {
    for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
      for (const app of apps) app.runs.push(await start(electron, app, display.name));
    }
  } finally {
    display.stop();
    for (const { home } of apps) rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
  const compared = (figure) => {
    const [perch, peer] = apps.map(({ runs }) => median(runs.slice(WARM_UPS).map((run) => run[figure])));
    return { perch, peer };
  };
  yield { work: 'Start, until the form and the editor take typing', ...compared('first'), goal: 1.25 };
  yield { work: 'Start, until the machines that fit are counted too', ...compared('last'), goal: 1.25 };
  yield { work: 'Memory of all processes, with everything loaded', ...compared('memory'), goal: 1.5, unit: 'MB' };
}
