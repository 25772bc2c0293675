import { _electron } from '@playwright/test';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { findElectron, sandboxFlags } from '../../electron/cli/electron-binary.ts';
import { testEngine } from '../support/engine.ts';
import { finishedRuns } from '../support/finished-runs.ts';
import { median, milliseconds, startDisplay } from './measure.ts';

const root = join(import.meta.dirname, '../..');
const VALUES = ['load', 'stress', 'mass'];
/** A key that shows later than this is felt. */
const FELT_MS = 100;

async function studyOf(cases) {
  const engine = await testEngine();
  const output = (proc) =>
    VALUES.map((name, at) => `${name} = ${1000 * Math.sin((proc + 1) ** (1 + at / 7))}\n`).join('');
  const runs = Array.from({ length: cases }, (_, proc) => ({ 'job.out': output(proc) }));
  const comments = VALUES.map((name) => `# perch-value: ${name} = last /${name} = (\\S+)/ in output`).join('\n');
  const { file, folder } = finishedRuns(engine, runs, { comments });
  const { summary } = await engine.tables.read(file);
  if (summary.counts.succeeded !== cases) throw new Error(`The table has ${JSON.stringify(summary.counts)}.`);
  await engine.close();
  return { home: engine.home, folder };
}

/** In the page: clicks or chooses, and gives the time until a frame shows another text, label or picture. */
async function timeOf({ control, value, watched }) {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const look = () => document.querySelector(watched).outerHTML;
  const [before, start] = [look(), performance.now()];
  if (value) Object.assign(control, { value }).dispatchEvent(new Event('change', { bubbles: true }));
  else control.click();
  do await frame();
  while (look() === before);
  await frame();
  await frame();
  return performance.now() - start;
}

async function measure(cases, display) {
  const { home, folder } = await studyOf(cases);
  const env = { ...process.env, DISPLAY: display, PERCH_HOME: home };
  const app = await _electron.launch({ executablePath: findElectron(root), args: [root, ...sandboxFlags()], env });
  try {
    const page = await app.firstWindow();
    page.setDefaultTimeout(300_000);
    const button = (name) => page.getByRole('button', { name, exact: true });
    const opening = await milliseconds(async () => {
      await button('Jobs').click();
      await page.getByText('Select some to see their files').waitFor();
    });
    await button('Plot').click();
    await page.locator('[aria-label="Plot"] canvas').first().waitFor();
    const timed = async (control, rest) => page.evaluate(timeOf, { control: await control.elementHandle(), ...rest });
    const sort = (name) => timed(button(name), { watched: '[role="grid"] [aria-rowindex="3"]' });
    const plot = (name) =>
      timed(page.getByLabel('Vertical axis'), { value: `value ${name}`, watched: '[aria-label*=" against "]' });
    const [sorts, plots] = [[], []];
    for (const name of VALUES) sorts.push(await sort(name));
    const sortByName = await sort('case');
    await page.getByLabel('Horizontal axis').selectOption('value mass');
    await page.getByRole('application', { name: 'load against mass' }).waitFor();
    for (const name of [...VALUES.slice(1), ...VALUES]) plots.push(await plot(name));

    await page.evaluate(() => {
      window.longest = 0;
      const note = (list) =>
        (window.longest = Math.max(window.longest, ...list.getEntries().map(({ duration }) => duration)));
      new PerformanceObserver(note).observe({ type: 'event', durationThreshold: 16 });
      new PerformanceObserver(note).observe({ type: 'longtask' });
    });
    // Each key filters and sorts again, and the plot follows in the pauses, while the next key comes.
    const filter = page.getByLabel('Filter the cases');
    for (const words of ['stress > -900', ' mass < 900', ' c1']) {
      await filter.pressSequentially(words, { delay: 120 });
      await page.waitForTimeout(200);
    }
    for (let key = 0; key < 27; key++) await filter.press('Backspace', { delay: 120 });
    await page.getByText('Select some to see their files').waitFor();
    return {
      opening,
      sortByName,
      sort: median(sorts),
      plot: median(plots),
      longest: await page.evaluate(() => window.longest),
    };
  } finally {
    await app.close();
    for (const each of [home, folder]) rmSync(each, { recursive: true, force: true, maxRetries: 3 });
  }
}

export default async function* () {
  const display = await startDisplay();
  try {
    const [perch, peer] = [await measure(100_000, display.name), await measure(10_000, display.name)];
    const compared = (figure) => ({ perch: perch[figure], peer: peer[figure], goal: 12 });
    yield { work: 'Opening a table of 100,000 cases, beside 10,000', ...compared('opening') };
    yield { work: 'Sorting it by a value', ...compared('sort') };
    yield { work: 'Sorting it by name', ...compared('sortByName') };
    yield { work: 'Plotting a new column', ...compared('plot') };
    yield {
      work: 'The longest wait of a key in its filter, beside 100 ms',
      perch: perch.longest,
      peer: FELT_MS,
      goal: 1,
    };
  } finally {
    display.stop();
  }
}
