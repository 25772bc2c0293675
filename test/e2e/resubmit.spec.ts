import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

test('a licence error that exits with 0 is caught, and its job is edited and run again', async ({ launch }) => {
  const folder = jobFolder({
    'run.sh': '#!/bin/sh\n[ $1 = 1 -a $2 = old-server ] && echo "Licence error" || echo "solved $1"\n',
    'wing.sub': 'executable = run.sh\r\narguments = $(Process) old-server\r\nrequest_memory = 32\r\nqueue 3\r\n',
  });
  const app = await launch({ file: join(folder, 'wing.sub') });
  const { page } = app;
  await connect(app);
  await app.step('If it fails');
  await page.getByLabel('The exit code isn’t enough').check();
  await page.getByLabel('It has failed if it prints').pressSequentially('licence error');
  await app.button('Keep it').click();
  await page.keyboard.press('ControlOrMeta+S');
  await app.button('Submit').click();
  await finished(app, '1 failed');
  await expect(page.getByRole('row', { name: 'Job 1' })).toContainText('Its output says "licence error"');

  await app.button('Other ways to run it again').click();
  await page.getByRole('menuitem', { name: 'Edit and resubmit' }).click();
  await app.dialog.getByText('old-server').click();
  await page.keyboard.press('End');
  for (let left = 'old-server'.length; left; left--) await page.keyboard.press('Backspace');
  await page.keyboard.type('spare');
  await expect(app.dialog.getByRole('deletion')).toContainText('old-server');
  await page.getByLabel('Save these changes to wing.sub too').check();
  await app.button('Resubmit 1 job').click();
  await expect(page.getByText('every run has now succeeded')).toBeVisible({ timeout: 120_000 });
  await finished(app, '3 succeeded');
  expect(readFileSync(join(folder, 'job-1.out'), 'utf8')).toBe('solved 1\n');
  expect(readFileSync(join(folder, 'wing.sub'), 'utf8')).toContain('arguments = $(Process) spare\r\n');

  await page.getByRole('row', { name: 'Job 1' }).click();
  await app.button('More actions').click();
  await page.getByRole('menuitem', { name: 'Mark as failed' }).click();
  await expect(app.button('Resubmit failed')).toBeVisible();

  await app.screen('Build');
  await app.step('Machines');
  await app.button('Ask for 128 MB of disk').click();
  await expect(app.editor).toContainText('request_disk = 128 MB');
});
