import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { audit } from './support/audit.ts';

const PLATE = [
  '$ A plate, 2.5 mm thick',
  'BEGIN BULK',
  'GRID    7               1.0000002.500000-3.00000',
  'PSHELL         1       1     2.5',
  'PSHELL         2       1     2.5',
  'MAT1    1       2.1+5           .3',
  'FORCE          1       7       0    100.      0.      0.      1.',
  'ENDDATA',
  '',
].join('\r\n');

test('a deck is varied by pointing, and stays in step with its table and its original', async ({ launch }) => {
  test.slow();
  const folder = mkdtempSync(join(tmpdir(), 'perch-vary-'));
  const at = (name) => join(folder, name);
  const read = (name) => readFileSync(at(name), 'latin1');
  writeFileSync(at('plate.bdf'), PLATE);
  writeFileSync(at('solve.sh'), '#!/bin/sh\n');
  writeFileSync(at('loads.csv'), 'thick,load\n2,100\n3,200\n4,300\n');
  writeFileSync(
    at('plate.sub'),
    'executable = solve.sh\nshould_transfer_files = YES\ntransfer_input_files = plate.bdf, loads.csv\nqueue\n',
  );
  const app = await launch({ file: at('plate.sub') });
  const { page } = app;
  const dialog = page.getByRole('dialog', { name: 'Vary plate.bdf' });
  const line = (number) => dialog.locator(`[data-line="${number}"]`);
  const cell = (text) => dialog.getByRole('gridcell', { name: text, exact: true });

  await test.step('a click makes a column, with no table yet', async () => {
    await app.step('Files');
    await app.button(/^Vary this file.*plate/).click();
    await line(4).getByText('2.5').click();
    await expect(dialog.getByLabel('Last column of the field')).toHaveValue('32');
    await dialog.getByLabel('Name of the new column').pressSequentially('thick');
    await app.button('Make it a column').click();
    await expect(cell('case01')).toBeVisible();
    await app.button('Also in 2 other places…').click();
    await app.dialog.getByRole('checkbox', { name: 'Line 5' }).check();
    await app.button('Tie 1 place').click();
    await expect(line(5).locator('mark')).toHaveText('2.5');
  });

  await test.step('and so does the keyboard', async () => {
    await dialog.getByLabel('Find in the deck').fill('force');
    await page.keyboard.press('Enter');
    await expect(line(7)).toHaveAttribute('aria-selected', 'true');
    await dialog.getByRole('listbox').focus();
    for (const key of [...Array(4).fill('ArrowRight'), 'Enter']) await page.keyboard.press(key);
    await page.keyboard.type('load\n');
    await expect
      .poll(() => read('templates/plate.bdf'))
      .toBe(PLATE.replaceAll('     2.5', () => '$REAL(thick,%8.15G)').replace('    100.', () => '$REAL(load,%8.15G)'));
    expect(read('plate.bdf')).toBe(PLATE);
  });

  await test.step('a value that does not fit names its row, and can be rounded', async () => {
    await app.button('Row', dialog).click();
    await page.keyboard.type('0.123456789');
    await page.keyboard.press('Tab');
    await page.keyboard.type('250\n');
    await expect(dialog.getByText(/Row 2 \(case02\):\s+thick is 0.123456789/)).toBeVisible();
    await expect(line(4).locator('mark')).toHaveText('########');
    await audit(app, 'a deck beside its table');
    await app.button('Round thick to fit').click();
    await expect(line(4)).toHaveText(/^4\s*PSHELL {9}1 {7}1\.1234568$/);
    await cell('case01').click();
    await expect(line(7).locator('mark')).toHaveText(/^\s*100\.0?$/);
    await app.button('Previous change').click();
    await expect(dialog.getByText('Change 2 of 3')).toBeVisible();
  });

  await test.step('renaming, untying and Undo reach the template', async () => {
    await dialog.getByLabel('Name of column 3').fill('force');
    await page.keyboard.press('Enter');
    await expect.poll(() => read('templates/plate.bdf')).toContain('$REAL(force,');
    await app.button('Untie').click();
    await expect.poll(() => read('templates/plate.bdf')).toContain('2       1     2.5');
    await app.button('Undo', dialog).click();
    await app.button('Undo', dialog).click();
    await expect.poll(() => read('templates/plate.bdf').match(/(?<=REAL\()\w+/g)).toEqual(['thick', 'thick', 'load']);
    await app.button('Done').click();
    await expect(page.getByRole('textbox', { name: 'Input 2' })).toHaveValue('loads.csv');
  });

  await test.step('filling again keeps the cases’ names', async () => {
    const rows = () => app.text().then((text) => text.match(/case\d+, .*/g));
    await app.step('Runs');
    await app.pick(at('loads.csv'));
    await app.button('Fill from').click();
    await page.getByRole('menuitem', { name: 'Excel or CSV file…' }).click();
    await app.dialog.getByRole('radio', { name: 'Another case' }).check();
    await app.button('Use 3 rows').click();
    await expect.poll(rows).toEqual(['case03, 2, 100', 'case04, 3, 200', 'case05, 4, 300']);
    writeFileSync(at('loads.csv'), 'thick,load\n5,500\n2,100\n3,250\n4,300\n');
    await app.button('Fill again from loads.csv').click();
    await app.button('Use 4 rows').click();
    await expect.poll(rows).toEqual(['case06, 5, 500', 'case03, 2, 100', 'case04, 3, 250', 'case05, 4, 300']);
  });

  await test.step('a sample reopens as it was stored', async () => {
    const open = async () => {
      await app.button('Fill from').click();
      await page.getByRole('menuitem', { name: 'Latin hypercube sample…' }).click();
    };
    await open();
    for (const [label, text] of Object.entries({ 'From 1': '1.5', 'To 1': '4', 'From 2': '100', 'To 2': '900' }))
      await app.dialog.getByLabel(label).pressSequentially(text);
    await audit(app, 'a sample');
    await app.button('Use 20 rows').click();
    await expect.poll(() => app.text()).toMatch(/perch-sample: 20 rows, seed \d+; thick 1.5 to 4 linear/);
    await open();
    await expect(app.dialog.getByText('20 cases kept.')).toBeVisible();
    await app.button('Cancel').click();
  });

  await test.step('a changed original is an error until it is taken', async () => {
    await page.keyboard.press('ControlOrMeta+S');
    await expect.poll(() => read('plate.sub')).toContain('perch-sample');
    writeFileSync(at('plate.bdf'), PLATE.replace('PSHELL', 'GRID    8               2.      0.      0.\r\nPSHELL'));
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    await expect(app.button('Keep the template')).toBeVisible();
    await app.button('Take the new file').click();
    await expect.poll(() => app.text()).toContain('plate.bdf, line 8, column 33');
    expect(read('templates/plate/plate.bdf')).toMatch(/GRID {4}8[^]*\$REAL\(load/);
    await expect(app.button('Keep the template')).toBeHidden();
  });

  await test.step('a copy elsewhere has a template of its own', async () => {
    mkdirSync(at('copy'));
    await app.pick(at('copy/other.sub'));
    await page.keyboard.press('ControlOrMeta+Shift+S');
    await expect(app.tab('other.sub')).toBeVisible();
    expect(read('copy/other.sub')).toMatch(
      /^initialdir = runs[^]*^# perch-template: templates\/plate.bdf, from \.\.\/plate.bdf/m,
    );
    expect(read('copy/templates/plate.bdf')).toBe(read('templates/plate/plate.bdf'));
  });

  await test.step('closing without saving leaves the template as it was saved', async () => {
    await app.button('Open plate.bdf beside the table').click();
    await app.button('Untie').click();
    await expect.poll(() => read('copy/templates/plate.bdf')).not.toBe(read('templates/plate/plate.bdf'));
    await app.button('Done').click();
    await page.keyboard.press('ControlOrMeta+W');
    await app.button('Don’t save').click();
    await expect.poll(() => read('copy/templates/plate.bdf')).toBe(read('templates/plate/plate.bdf'));
  });

  await test.step('a template of the user’s own is edited only once they agree', async () => {
    writeFileSync(at('wing.in'), 'PACC $(Process)\nALFA $(alpha)\nVISC 1.5e6\n');
    writeFileSync(
      at('wing.sub'),
      '# perch-fill: wing.in\nexecutable = solve.sh\ninitialdir = runs/$(alpha)\ninput = wing.in\nqueue alpha in (2, 4)\n',
    );
    await app.pick(at('wing.sub'));
    await page.keyboard.press('ControlOrMeta+O');
    await expect(app.tab('wing.sub')).toBeVisible();
    await app.step('Files');
    await app.button(/^Varied/).click();
    await expect(page.locator('[data-line] mark')).toHaveText(['0', '2']);
    const { x, y, width } = await page.locator('[data-line="3"]').getByText('1.5e6').boundingBox();
    await page.mouse.move(x + 1, y + 8);
    await page.mouse.down();
    await page.mouse.move(x + width * 0.6, y + 8);
    await page.mouse.up();
    await page.getByLabel('Name of the new column').fill('re');
    await app.button('Make it a column').click();
    await expect(app.dialog).toContainText('Change wing.in?');
    expect(read('wing.in')).toContain('VISC 1.5e6');
    await app.button('Change it').click();
    await page.getByLabel('Name of column 1').fill('angle');
    await page.keyboard.press('Enter');
    await expect.poll(() => read('wing.in')).toBe('PACC $(Process)\nALFA $(angle)\nVISC $REAL(re,%.15G)e6\n');
    expect(await app.text()).toMatch(/initialdir = runs\/\$\(angle\)[^]*queue angle, re from/);
  });
  await app.close();
  rmSync(folder, { recursive: true });
});
