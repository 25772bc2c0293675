import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { audit } from './support/audit.ts';
import { connect, finished } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

test('the button counts what changed, here or in another program, and runs only that', async ({ launch }) => {
  const text = `executable = run.sh\narguments = $(load)\ntransfer_input_files = mesh.dat\noutput = $(case).out
request_memory = 32\nqueue case, load from (\nA, 100\nB, 200\n)\n`;
  const folder = jobFolder({ 'run.sh': '#!/bin/sh\necho $1\n', 'mesh.dat': 'mesh', 'wing.sub': text });
  const app = await launch({ file: join(folder, 'wing.sub') });
  const { page } = app;
  await connect(app);
  await app.button('Submit').click();
  await finished(app, '2 succeeded');
  await app.screen('Build');
  await expect(page.getByText('Up to date')).toBeVisible();
  await expect(app.button('Submit again')).toBeEnabled();

  writeFileSync(join(folder, 'mesh.dat'), 'finer');
  await expect(app.button('Run all 2')).toBeVisible();
  writeFileSync(join(folder, 'mesh.dat'), 'mesh');
  await app.setText(text.replace('A, 100', 'C, 300\nA, 120').replace('= 32', '= 48'));
  await expect(app.button('Run 2 of 3')).toBeVisible();
  await expect(app.button('Run all 3')).toBeVisible();
  await app.button('What changed?').click();
  await expect(app.dialog.getByRole('listitem')).toHaveText(['C: new', 'A: load changed from 100 to 120']);
  await audit(app, 'what changed');
  await page.keyboard.press('Escape');
  await page.keyboard.press('ControlOrMeta+Enter');
  await finished(app, '2 succeeded');
  await expect.poll(() => readFileSync(join(folder, 'A.out'), 'utf8')).toBe('120\n');

  await app.screen('Build');
  await expect(app.button('Submit again')).toBeVisible();
  await app.setText((await app.text()).replace('B, 200', 'B, 250'));
  await app.screen('Jobs');
  await app.studies.first().click();
  await app.button('Run 1 of 3').click();
  await expect(page.getByText('Submitted 1 job.')).toBeVisible();
  await expect(page.getByText('Up to date', { exact: true })).toBeVisible({ timeout: 120_000 });
  expect(readFileSync(join(folder, 'B.out'), 'utf8')).toBe('250\n');
});
