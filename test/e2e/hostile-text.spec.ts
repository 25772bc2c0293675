import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { jobFolder, noPool, poolCommand } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, progress } from './support/pool.ts';

const trace = `trace-${process.pid}`;
/** A formula, markup and two shell commands, in characters that a file's name may hold on Linux. */
const hostile = `=1+1<img id=planted src=x>';touch ${trace};'\`touch ${trace}\`&`;

async function expectAsText({ page }, place) {
  await expect(place).toContainText(hostile);
  await expect(page.locator('#planted')).toHaveCount(0);
}

test('a machine’s name stays text', async ({ launch }) => {
  const app = await launch();
  const ads = readFileSync(join(import.meta.dirname, '../testbed/four-machines.ads'), 'utf8');
  writeFileSync(join(app.home, 'pool.ads'), ads.replaceAll('node-01', hostile));
  await app.setText('executable = /bin/true\ntransfer_executable = false\nshould_transfer_files = YES\nqueue\n');
  await app.pick(join(app.home, 'pool.ads'));
  await app.page.keyboard.press('Control+Shift+O');
  const row = app.page.getByRole('row', { name: 'planted' });
  await expectAsText(app, row);
  await row.click();
  await expectAsText(app, app.page.getByRole('region', { name: 'Machine', exact: true }));

  await app.screen('Build');
  await app.step('Machines');
  await app.page.getByRole('combobox', { name: 'Only on', exact: true }).pressSequentially('planted');
  const option = app.page.getByRole('option', { name: 'planted' });
  await expectAsText(app, option);
  await option.click();
  await expectAsText(app, app.editor);
});

test('file names, an argument and a hold reason stay text in the window, the shell and the CSV', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const text = `executable = run.sh
arguments = "'${hostile.replaceAll("'", "''")}'"
transfer_input_files = ${hostile}.dat
output = ${hostile}$(Process).out
request_memory = 32
on_exit_hold = ProcId == 1
on_exit_hold_reason = "${hostile}"
queue 2
`;
  const folder = jobFolder({
    'run.sh': '#!/bin/sh\necho "$1"; cat "$1.dat"\n',
    [`${hostile}.dat`]: 'arrived',
    [`${hostile}.sub`]: text,
  });
  const app = await launch({ file: join(folder, `${hostile}.sub`) });
  const { page } = app;
  await connect(app);
  await expectAsText(app, page.getByRole('group', { name: 'Job file' }));
  await app.step('Review');
  await expectAsText(app, page.getByRole('region', { name: 'Review' }));
  await app.button(/^Submit/).click();
  for (const count of ['1 succeeded', '1 held']) await expect(progress(app)).toContainText(count, { timeout: 120_000 });
  await expectAsText(app, page.getByRole('tree', { name: 'Studies' }));
  await expectAsText(app, page.getByRole('region', { name: 'Held jobs' }));
  await expect(() =>
    expect(readFileSync(join(folder, `${hostile}0.out`), 'utf8')).toBe(`${hostile}\narrived`),
  ).toPass();

  await app.pick(join(folder, 'history.csv'));
  await app.button('Export as CSV').click();
  await expect(page.getByText('Exported 2 jobs.')).toBeVisible();
  const { data } = Papa.parse(readFileSync(join(folder, 'history.csv'), 'utf8'), { header: true, delimiter: ',' });
  expect(data[1]).toMatchObject({ File: join(folder, `${hostile}.sub`), 'Hold reason': `'${hostile}` });

  await app
    .button(/^Remove/)
    .first()
    .click();
  await app.button('Remove', app.dialog).click();
  await expect(progress(app)).toContainText('1 removed');
  expect(poolCommand('ssh', `find . -name ${trace} 2>/dev/null; echo searched`).trim()).toBe('searched');
});
