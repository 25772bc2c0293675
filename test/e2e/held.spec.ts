import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FREE_SLOT_AT_ONCE, jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished, progress } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

const solver = `#!/bin/sh
memory=$(sed -n 's/^RequestMemory = //p' "$_CONDOR_JOB_AD")
case $(cat $1.dat) in
  fine*) [ $memory -gt 128 ] || head -c 150000000 /dev/zero | tail | sleep 100 ;;
  torn*) echo "Mesh error: element 812 has a negative volume" >&2; exit 3 ;;
  steep*) echo diverged >result.txt; exit 1 ;;
esac
echo "job $2 solved $(cat $1.dat)" >result.txt
`;

const sweep = `executable = run.sh
arguments = $(part) $(Process)
transfer_input_files = $(part).dat
transfer_output_files = result.txt
transfer_output_remaps = "result.txt = $(part).txt"
error = $(part).err
request_memory = 32 MB
request_disk = 4 MB
periodic_hold = JobStatus == 2 && MemoryUsage > MemoryProvisioned
periodic_hold_subcode = 102
${FREE_SLOT_AT_ONCE}
queue part in (nose wing tail fin)
`;

test('a sweep with held jobs and a failing row goes through the fixes and Resubmit failed to all green', async ({
  launch,
}) => {
  const inputs = { 'nose.dat': 'coarse', 'wing.dat': 'fine', 'tail.dat': 'torn', 'fin.dat': 'steep' };
  const folder = jobFolder({ 'run.sh': solver, 'plane.sub': sweep, ...inputs });
  const app = await launch({ file: join(folder, 'plane.sub') });
  const { page } = app;
  const slowly = { timeout: 120_000 };
  await connect(app);
  await app.button(/^Submit/).click();
  for (const count of ['1 succeeded', '1 failed', '2 held']) await expect(progress(app)).toContainText(count, slowly);

  const raise = app.button(/^Raise memory to \d+ MB and release$/);
  await expect(raise).toBeVisible();
  const crashed = page.getByRole('group', { name: 'The program failed: exit code 3' });
  await app.button(/1 held/, crashed).click();
  await expect(crashed.getByText('element 812 has a negative volume')).toBeVisible();
  await expect(crashed.getByText('Transfer output files failure')).toBeHidden();
  await expect(page.getByRole('row', { name: 'tail' })).toContainText('exit code 3');
  await page.getByRole('row', { name: 'tail' }).click();
  await expect(page.getByRole('region', { name: 'Job', exact: true })).toContainText('negative volume');
  await app.button('Close the job').click();

  writeFileSync(join(folder, 'tail.dat'), 'mended');
  await app.button('Send my changed files and release').click();
  await expect(page.getByText('Sent tail.dat, and released 1 job.')).toBeVisible();
  await app.button('Other choices', page.getByRole('group', { name: 'Ran out of memory' })).click();
  await page.getByRole('menuitem', { name: 'Raise to another amount' }).click();
  await page.keyboard.type('2 MB\n');
  await expect(app.dialog).toContainText('Give more than 128 MB');
  await app.dialog.getByRole('textbox').fill('0,5 GB');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Raised memory to 512 MB, and released 1 job.')).toBeVisible();
  await expect(progress(app)).toContainText('3 succeeded', slowly);
  await expect(page.getByRole('region', { name: 'Held jobs' })).toBeHidden();

  writeFileSync(join(folder, 'fin.dat'), 'gentle');
  await app.button('Resubmit failed').click();
  await expect(page.getByText('1 job was run again, and every run has now succeeded')).toBeVisible(slowly);
  await finished(app, '4 succeeded');
  expect(['nose', 'wing', 'tail', 'fin'].map((part) => readFileSync(join(folder, `${part}.txt`), 'utf8'))).toEqual([
    'job 0 solved coarse\n',
    'job 1 solved fine\n',
    'job 2 solved mended\n',
    'job 3 solved gentle\n',
  ]);

  await app.button('Put 512 MB in plane.sub').click();
  await expect(app.button('Put 512 MB in plane.sub')).toBeHidden();
  expect(readFileSync(join(folder, 'plane.sub'), 'utf8')).toBe(sweep.replace('32 MB', '512 MB'));

  await app.screen('Build');
  await app.setText('executable = run.sh\nrequest_memory = 32 MB\ndeferral_time = time() + 86400\nqueue 3\n');
  await app.button(/^Submit/).click();
  await app.button('Hold all').click();
  await expect(page.getByRole('group', { name: 'Put on hold by hand' })).toContainText('3 held');
  await app.button('Remove all').click();
  await app.button('Remove', app.dialog).click();
  await expect(progress(app)).toContainText('3 removed');
});
