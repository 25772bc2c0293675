import * as XLSX from '@e965/xlsx';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { audit } from './support/audit.ts';
import { connect, progress } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

const TEXT = String.raw`executable = run.sh
arguments = $(load)
initialdir = runs/$(case)
output = job.out
request_memory = 32
# perch-value: stress = last /STRESS (\S+)/ in output
queue case, load from cases.txt
`;
const CASES = 'LC10, 300\nLC2, 100\nLC1, -5\nLC3, 0\n';
const SCRIPT = '#!/bin/sh\n[ $1 = 0 ] || echo STRESS $1.1234567\n[ $1 -ge 0 ] || exit 3\n';

test('a study’s table fills in, is sorted, filtered, plotted and exported, and runs a mended row', async ({
  launch,
}) => {
  const folder = jobFolder({ 'run.sh': SCRIPT, 'cases.txt': CASES, 'beam.sub': TEXT });
  let app = await launch({ file: join(folder, 'beam.sub') });
  const grid = () => app.page.getByRole('grid', { name: 'Results' });
  const row = (name) => grid().getByRole('row', { name: new RegExp(`^${name} `) });
  const names = () => grid().locator('[role=gridcell]:first-child');
  const filter = () => app.page.getByRole('searchbox', { name: 'Filter the cases' });
  const chosen = app.page.getByRole('group', { name: 'Selected cases' });
  await connect(app);
  await app.button('Submit').click();

  await row('LC2').click();
  await expect(progress(app)).toHaveText(/3 succeeded\s*1 failed/, { timeout: 120_000 });
  await expect(row('LC2')).toHaveAttribute('aria-selected', 'true');
  await expect(grid()).toBeFocused();
  await expect(chosen).toContainText('stress = 100.1234567');
  await expect(row('LC1')).toContainText(/Failed.*-5\.12346.*Exit code 3/);
  await expect(row('LC3').getByRole('img', { name: /^No value/ })).toBeVisible();
  await app.page.keyboard.press('Enter');
  await expect(app.page.getByRole('region', { name: 'Job', exact: true })).toContainText('STRESS 100.1234567');
  const stress = row('LC2').getByRole('gridcell').nth(3);
  await expect(stress.locator('span')).toHaveCSS('opacity', '1');
  // The edge now runs through it.
  await grid().evaluate((element) => (element.style.maxWidth = '320px'));
  await expect(stress.locator('span')).toHaveCSS('opacity', '0');
  await grid().evaluate((element) => (element.style.maxWidth = ''));
  await app.button('Close the job').click();

  await app.button('case').click();
  await expect(names()).toHaveText(['LC1', 'LC2', 'LC3', 'LC10']);
  await app.button('stress').dblclick();
  await expect(names()).toHaveText(['LC10', 'LC2', 'LC1', 'LC3']);
  await filter().fill('strain > 1');
  await expect(app.page.getByText('No column is called “strain”')).toBeVisible();
  await filter().clear();
  await filter().pressSequentially('stress > 99,5');
  await expect(names()).toHaveText(['LC10', 'LC2']);

  await app.button('Plot').click();
  const plot = app.page.getByRole('application', { name: 'stress against load: 2 cases' });
  await expect(plot).toHaveAttribute('aria-busy', 'false');
  await plot.press('End');
  await plot.press('Enter');
  await expect(row('LC10')).toHaveAttribute('aria-selected', 'true');
  await audit(app, 'The table and its plot');
  await grid().press('ControlOrMeta+c');
  await expect
    .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('LC10\tSucceeded\t300\t300.1234567');

  // This desktop has no Excel, so the call to open the workbook is recorded.
  await app.electron.evaluate(({ shell }) => void (shell.openPath = async (path) => void (globalThis.opened = path)));
  await app.button('Open in Excel').click();
  await expect(app.page.getByText('only the 2 of 4 cases')).toBeVisible();
  const { Sheets } = XLSX.read(readFileSync(await app.electron.evaluate(() => globalThis.opened)));
  expect(XLSX.utils.sheet_to_json(Sheets['Filtered, 2 of 4'])[1]).toMatchObject({
    case: 'LC2',
    load: 100,
    stress: 100.1234567,
  });

  await app.close();
  app = await launch({ home: app.home });
  await app.screen('Jobs');
  await expect(filter()).toHaveValue('stress > 99,5');
  await expect(names()).toHaveText(['LC10', 'LC2']);
  await expect(app.page.getByRole('application', { name: 'stress against load' })).toBeVisible();
  await app.button('Show all').click();
  await row('LC1').click();
  writeFileSync(join(folder, 'cases.txt'), `LC0, 1\n${CASES.replace('-5', '500')}`);
  await expect(row('LC1')).toContainText(/Out of date.*–.*load changed from -5 to 500/);
  await app.button('Run again').click();
  await expect(row('LC1')).toContainText(/Succeeded.*500\.123/, { timeout: 120_000 });
  await expect(row('LC0')).toContainText('Not run');

  await app.button('Edit or remove stress').click();
  await app.page.getByRole('menuitem', { name: 'Remove' }).click();
  await app.button('Remove', app.dialog).click();
  await expect(grid().getByRole('columnheader')).toHaveText(['case', 'State', 'load', 'Note']);
});
