// The guide's study, from an empty window to a colleague's, by forms and clicks alone.
import * as XLSX from '@e965/xlsx';
import { copyFileSync, existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, testbed } from '../../support/testbed.ts';
import { expect, test } from './app.ts';
import { audit } from './audit.ts';
import { connect, machineCount, progress } from './pool.ts';

export const example = join(import.meta.dirname, '../../../examples/cantilever');

/** Why the pool can't solve. In CI that is no reason to skip. */
export const noSolver =
  !process.env.CI &&
  !existsSync(`${testbed?.root}/opt/calculix`) &&
  'the test pool has no CalculiX, which micromamba fetches';

const SOLVING = { timeout: 120_000 };

/** F L³ / 3 E I, for 1,000 mm of steel that is 20 mm wide. */
const beamTheory = ({ height, load }) => (load * 1000 ** 3) / (3 * 210_000 * ((20 * height ** 3) / 12));

function expectBeamTheory(rows, count) {
  expect(rows).toHaveLength(count);
  for (const row of rows) {
    expect(typeof row.tip, row.case).toBe('number');
    expect(Math.abs(row.tip / beamTheory(row) - 1), row.case).toBeLessThan(0.02);
  }
}

const grid = ({ page }) => page.getByRole('grid', { name: 'Results' });
const rowOf = (app, name) => grid(app).getByRole('row', { name: new RegExp(`^${name} `) });

async function shownRows(app) {
  const rows = await grid(app)
    .getByRole('row')
    .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.innerText.trim())));
  const read = (text) => (text && !isNaN(text) ? Number(text) : text);
  return rows.slice(1).map((cells) => Object.fromEntries(rows[0].map((name, place) => [name, read(cells[place])])));
}

/** This desktop has no Excel, so the workbook that Perch hands to it is read here. */
async function rowsInExcel(app) {
  await app.electron.evaluate(({ shell }) => {
    globalThis.opened = undefined;
    shell.openPath = async (path) => void (globalThis.opened = path);
  });
  await app.button('Open in Excel').click();
  const opened = () => app.electron.evaluate(() => globalThis.opened);
  await expect.poll(opened).toBeTruthy();
  return XLSX.utils.sheet_to_json(XLSX.read(readFileSync(await opened())).Sheets.Results);
}

async function choose(app, menu, item) {
  await app.button(menu).click();
  await app.page.getByRole('menuitem', { name: item }).click();
}

/** `picture` is called with the window and a name wherever the guide shows one. */
export async function studyCantilever(launch, { folder = jobFolder({}), picture = async () => {} } = {}) {
  const at = (name) => join(folder, name);
  for (const name of ['beam.inp', 'cases.xlsx']) copyFileSync(join(example, name), at(name));
  let app = await launch();
  const control = (role, name) => app.page.getByRole(role, { name, exact: typeof name === 'string' });
  await connect(app);

  await test.step('the solver, the deck and the workbook', async () => {
    await app.button('Hide the guide').click();
    await control('textbox', 'Program').pressSequentially('/usr/local/bin/ccx');
    await control('radio', 'It is already on the machines').check();
    await app.button('Add argument').click();
    await app.page.keyboard.type('beam');
    await app.step('Files');
    await app.pick(at('beam.inp'));
    await app.button(/^Add files/).click();
    await app.step('Runs');
    await control('radio', /^A table/).check();
    await app.pick(at('cases.xlsx'));
    await choose(app, 'Fill from', 'Excel or CSV file…');
    await app.button('Use 12 rows').click();
    await expect(machineCount(app)).toContainText('1 of 4 machines');
    await picture(app, 'runs');
  });

  await test.step('two numbers of the deck are tied to columns', async () => {
    await app.step('Files');
    await app.pick(at('cantilever.sub'));
    await app.button(/^Vary this file/).click();
    for (const [found, line, number, column] of [
      ['20., 30.', 73, '30.', 'height'],
      ['41, 2, 100.', 81, '100.', 'load'],
    ]) {
      await app.dialog.getByLabel('Find in the deck').fill(found);
      await app.page.keyboard.press('Enter');
      await app.dialog.locator(`[data-line="${line}"]`).getByText(number, { exact: true }).click();
      await app.dialog.getByLabel('Tie it to a column').selectOption(column);
      await expect(app.dialog.locator(`[data-line="${line}"] mark`)).toBeVisible();
    }
    await app.dialog.getByRole('gridcell', { name: 'LC11', exact: true }).click();
    await expect(app.dialog.locator('[data-line] mark')).toHaveText([/^40\.?0?$/, /^150\.?0?$/]);
    await picture(app, 'deck');
    await app.button('Done').click();
  });

  await test.step('it can be handed over before it has run', async () => {
    await app.page.keyboard.press('ControlOrMeta+Shift+E');
    await expect(app.dialog).toContainText('No case has results');
    await app.button('Cancel').click();
  });

  await test.step('12 solves, of which one fails', async () => {
    await app.button('Submit').click();
    await expect(progress(app)).toHaveText(/11 succeeded\s*1 failed/, SOLVING);
    await expect(rowOf(app, 'LC08')).toContainText('Exit code 201');
    expect(readFileSync(at('beam.inp'))).toEqual(readFileSync(join(example, 'beam.inp')));
    expect(readFileSync(at('runs/LC11/beam.inp'), 'utf8')).toMatch(/^20\., 40\.?0?$[^]*^41, 2, 150\.?0?$/m);
  });

  await test.step('the tip’s deflection is picked, and is what beam theory says', async () => {
    await app.button('Add a value…').click();
    await app.dialog
      .getByRole('listbox')
      .getByText(/^5\.919\d+E\+00$/)
      .click();
    await expect(app.dialog.getByText('Found in 11 of 12 cases')).toBeVisible();
    await control('textbox', 'Name').selectText();
    await app.page.keyboard.type('tip');
    await picture(app, 'value');
    await app.button('Save', app.dialog).click();
    await expect(rowOf(app, 'LC06')).toContainText('3.512');
    await picture(app, 'table');
    for (const rows of [await shownRows(app), await rowsInExcel(app)]) {
      const [failed] = rows.splice(7, 1);
      expect([failed.case, failed.State, typeof failed.tip === 'number']).toEqual(['LC08', 'Failed', false]);
      expectBeamTheory(rows, 11);
    }
  });

  await test.step('after a restart, that row is mended and three are added, and exactly four run', async () => {
    await app.close();
    const book = XLSX.read(readFileSync(at('cases.xlsx')));
    const sheet = book.Sheets[book.SheetNames[0]];
    XLSX.utils.sheet_add_aoa(sheet, [['LC08', 30, 200]], { origin: 'A9' });
    const added = [50, 100, 200].map((load, place) => [`LC${13 + place}`, 50, load]);
    XLSX.utils.sheet_add_aoa(sheet, added, { origin: -1 });
    writeFileSync(at('cases.xlsx'), XLSX.write(book, { type: 'buffer' }));

    app = await launch({ home: app.home });
    await app.screen('Build');
    await app.step('Runs');
    await app.button('Fill again from cases.xlsx').click();
    await app.button('Use 15 rows').click();
    await expect(app.button('Run 4 of 15')).toBeVisible();
    await picture(app, 'changed');
    await app.button('Run 4 of 15').click();
    await expect(progress(app)).toHaveText(/15 succeeded/, SOLVING);
    await expect(app.submissions).toHaveText([/4 jobs/, /12 jobs/]);
    const solved = globSync('runs/*/job.log', { cwd: folder }).map(
      (log) => /\((\d+)\./.exec(readFileSync(at(log), 'utf8'))[1],
    );
    expect(
      [
        ...Map.groupBy(
          solved.sort((a, b) => a - b),
          String,
        ).values(),
      ].map(({ length }) => length),
    ).toEqual([11, 4]);
    // The run that failed keeps the deck that it was given.
    const [earlier] = globSync('Results */runs/LC08/beam.inp', { cwd: folder });
    expect(readFileSync(at(earlier), 'utf8')).toMatch(/^20\., 0\.?0?$/m);
    await expect(rowOf(app, 'LC08')).toContainText('7.024');

    await app.button('Plot').click();
    await app.page.getByLabel('Horizontal axis').selectOption('load');
    await app.page.getByLabel('Group by').selectOption('height');
    await expect(control('application', /^tip against load.*15 cases/)).toHaveAttribute('aria-busy', 'false');
    await picture(app, 'plot');
    expectBeamTheory(await rowsInExcel(app), 15);
  });

  await test.step('a colleague opens the exported study, and runs a case of it', async () => {
    await app.pick(at('handover.zip'));
    await choose(app, 'More actions', /^Export study/);
    await expect(control('checkbox', /^With the results of 15 of 15 cases/)).toBeChecked();
    await audit(app, 'Export study');
    await app.button('Export…').click();
    await expect(app.page.getByText('Exported the study')).toBeVisible();
    await app.close();

    const theirs = jobFolder({});
    app = await launch();
    await connect(app);
    await app.pick(theirs);
    await app.drop(app.page.getByRole('navigation', { name: 'Screens' }), [at('handover.zip')]);
    await expect(progress(app)).toHaveText(/15 succeeded/);
    expectBeamTheory(await rowsInExcel(app), 15);
    await app.submissions.click();
    await app.button('Run it from the study').click();
    await rowOf(app, 'LC01').click();
    await app.button('Run again').click();
    await expect(app.submissions).toHaveText([/1 job/, /15 jobs/]);
    await expect(app.submissions.first()).toContainText(/Succeeded/i, SOLVING);
    await expect(rowOf(app, 'LC01')).toContainText(/Succeeded.*5\.919/);
    expect(globSync('*/*/Results */runs/*/beam.dat', { cwd: theirs })).toEqual([expect.stringContaining('LC01')]);
  });
}
