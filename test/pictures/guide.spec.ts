// Takes the manual's pictures by following its guide on the test pool.
import { join } from 'node:path';
import { expect, test } from '../e2e/support/app.ts';
import { finished, machineCount, progress } from '../e2e/support/pool.ts';
import { siteFileForPool } from '../support/site-file.ts';
import { jobFolder, testbed } from '../support/testbed.ts';

const SOLVER = `#!/bin/sh
echo "Solving $1 at $3 kN"
head -c $(($3 * 1000000)) /dev/zero | tail 2>/dev/null | sleep $(($3 / 10))
[ $1 != tail ] || { echo 'Mesh error: element 812 has a negative volume' >&2; exit 3; }
`;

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
  const file = join(jobFolder({ 'solve.exe': SOLVER, 'plane.mesh': 'mesh', 'plane.sub': JOB }), 'plane.sub');
  const app = await launch({ env: { PERCH_SITE_FILE: siteFileForPool() } });
  const { page } = app;
  await app.button('Log in…').click();
  await page.keyboard.type(testbed.user);
  await picture(app, 'first-start');
  await page.keyboard.press('Enter');
  await page.getByLabel('Password', { exact: true }).fill(`${testbed.user}-password`);
  await page.keyboard.press('Enter');
  await app.button('Hide the guide').click();

  await app.pick(file);
  await page.keyboard.press('Control+O');
  await app.step('Runs');
  await expect(machineCount(app)).toContainText('1 of 4 machines');
  await picture(app, 'runs');

  await app.step('Machines');
  await page.getByRole('checkbox', { name: /^Windows 10/ }).check();
  await expect(machineCount(app)).toContainText('2 of 4 machines');
  await picture(app, 'machines');
  const memory = page.getByRole('textbox', { name: 'Memory', exact: true });
  await memory.fill('96');
  await expect(app.button(/^Ask for/).first()).toBeVisible();
  await picture(app, 'why-not');
  await memory.fill('2');

  await app.button(/^Submit/).click();
  await finished(app, '3 succeeded');
  await page.getByRole('row', { name: 'tail' }).click();
  await expect(page.getByRole('region', { name: 'Job', exact: true })).toContainText('negative volume');
  await expect(progress(app)).toContainText('1 failed');
  await picture(app, 'jobs');
});
