// Takes the manual's pictures by following its guide on the test pool.
import { mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '../e2e/support/app.ts';
import { studyCantilever } from '../e2e/support/cantilever.ts';
import { machineCount } from '../e2e/support/pool.ts';
import { siteFileForPool } from '../support/site-file.ts';
import { jobFolder, testbed } from '../support/testbed.ts';

const JOB = `executable = solve.exe
arguments = $(part) --load $(load)
transfer_input_files = plane.mesh
output = $(part).out
error = $(part).err
request_memory = 2 GB
request_disk = 100 MB
queue part, load from (
  nose, 40
  wing, 120
  tail, 60
  fin, 80
)
`;

const picture = ({ page }, name) =>
  page.screenshot({ path: join(import.meta.dirname, `../../docs/images/${name}.png`), animations: 'disabled' });

test('the guide', async ({ launch }) => {
  test.slow();
  // Its path shows in the pictures.
  const folder = join(tmpdir(), 'cantilever');
  mkdirSync(folder);
  await studyCantilever(launch, { folder, picture }).finally(() => rmSync(folder, { recursive: true }));
});

test('logging in, and choosing machines', async ({ launch }) => {
  const file = join(jobFolder({ 'solve.exe': '#!/bin/sh\n', 'plane.mesh': 'mesh', 'plane.sub': JOB }), 'plane.sub');
  const app = await launch({ env: { PERCH_SITE_FILE: siteFileForPool() } });
  const { page } = app;
  await app.button('Log in…').click();
  await app.dialog.getByRole('textbox').fill(testbed.user);
  await picture(app, 'first-start');
  await page.keyboard.press('Enter');
  await page.getByLabel('Password', { exact: true }).fill(`${testbed.user}-password`);
  await page.keyboard.press('Enter');
  await app.button('Hide the guide').click();

  await app.pick(file);
  await page.keyboard.press('Control+O');
  await expect(machineCount(app)).toContainText('1 of 4 machines');

  await app.step('Machines');
  await page.getByRole('checkbox', { name: /^Windows 10/ }).check();
  await expect(machineCount(app)).toContainText('2 of 4 machines');
  await picture(app, 'machines');
  const memory = page.getByRole('textbox', { name: 'Memory', exact: true });
  await memory.fill('96');
  await expect(app.button(/^Ask for/).first()).toBeVisible();
  await picture(app, 'why-not');
});
