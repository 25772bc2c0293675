import { existsSync, readFileSync, writeFileSync } from 'node:fs';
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

test('what runs is what is saved: Submit saves, Resubmit asks about a change, and Save as keeps the paths', async ({
  launch,
}) => {
  const text = (version) =>
    `executable = run.sh\narguments = $(name) $(load) ${version}\ntransfer_input_files = mesh.dat\noutput = $(name).out\nrequest_memory = 32\non_exit_remove = true\nqueue name,load from rows.csv\n`;
  const folder = jobFolder({
    'wing/run.sh': '#!/bin/sh\necho "$2 $3 $(cat mesh.dat)"; [ $2 != bad ]\n',
    'wing/mesh.dat': 'mesh',
    'wing/rows.csv': 'a,1\nb,bad\n',
    'wing/wing.sub': text('v1'),
    'copy/mesh.dat': 'another mesh',
  });
  const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : undefined);
  const ran = (name, words) => expect.poll(() => read(name), { timeout: 120_000 }).toBe(`${words} mesh\n`);
  const app = await launch({ file: join(folder, 'wing/wing.sub') });
  const { submissions } = app;
  await connect(app);
  await app.setText(text('v2'));
  await app.button('Submit').click();
  await finished(app, '1 failed');
  expect([read('wing/wing.sub'), read('wing/a.out')]).toEqual([text('v2'), '1 v2 mesh\n']);
  // The job is not on show.
  await app.page.keyboard.press('Control+Enter');

  writeFileSync(join(folder, 'wing/rows.csv'), 'c,2\na,1\n');
  await app.button('Resubmit failed').click();
  await expect(app.dialog).toContainText('“b, bad” is no longer in the file, so it stays failed');
  await expect(app.button('Resubmit as it is now')).toBeHidden();
  await app.button('Cancel', app.dialog).click();
  writeFileSync(join(folder, 'wing/rows.csv'), 'b,2\na,1\n');
  writeFileSync(join(folder, 'wing/wing.sub'), text('v3').replace('= true', '=\\\n(true)'));
  await app.button('Resubmit failed').click();
  await expect(app.dialog.getByRole('deletion')).toContainText(['v2', 'true', 'b,bad']);
  await app.page.keyboard.press('Enter');
  await ran('wing/b.out', '2 v3');
  await finished(app, '2 succeeded');
  await expect(submissions).toHaveCount(2);
  expect(read('wing/a.out')).toBe('1 v2 mesh\n');

  await app.screen('Build');
  await app.button('Run all 2').click();
  await app.button('Reload and submit').click();
  await ran('wing/a.out', '1 v3');
  await finished(app, '2 succeeded');

  await app.screen('Build');
  await app.setText(text('v4'));
  await app.screen('Jobs');
  await app.button('Resubmit').click();
  await expect(app.dialog).toContainText('running them saves them');
  await app.button('Resubmit as it is now').click();
  await ran('wing/a.out', '1 v4');
  await finished(app, '2 succeeded');
  expect(read('wing/wing.sub')).toBe(text('v4'));

  await submissions.last().click();
  await app.button('More actions').click();
  await app.page.getByRole('menuitem', { name: 'Open in the builder' }).click();
  await expect(app.page).toHaveTitle(/New job/);
  await app.pick(join(folder, 'wing/wing.sub'));
  await app.button('Open').click();
  await expect(app.editor).toContainText('v4');

  await app.pick(join(folder, 'copy/tail.sub'));
  await app.page.keyboard.press('Control+Shift+S');
  await expect(app.page.getByText('The job still takes its files from')).toBeVisible();
  await app.button('Submit').click();
  await ran('copy/b.out', '2 v4');
  expect([read('copy/tail.sub'), read('wing/wing.sub')]).toEqual([await app.text(), text('v4')]);
});

test('the first submission’s screen manages a rerun that is held, and says which case has gone', async ({ launch }) => {
  const folder = jobFolder({
    'run.sh': '#!/bin/sh\necho "solving $*"; case $2 in bad) exit 3 ;; slow) sleep 15 ;; esac\n',
    'rows.csv': 'a,1\nb,bad\nc,bad\n',
    'wing.sub': `executable = run.sh
arguments = $(name) $(load)
output = $(name).out
request_memory = 32
periodic_hold = Args == "c slow" && RemoteWallClockTime > 2
queue name,load from rows.csv
`,
  });
  const app = await launch({ file: join(folder, 'wing.sub') });
  const { page } = app;
  const pane = page.getByRole('region', { name: 'Job', exact: true });
  await connect(app);
  await app.button('Submit').click();
  await finished(app, '2 failed');

  writeFileSync(join(folder, 'rows.csv'), 'a,1\nc,slow\nd,4\n');
  await app.button('Resubmit failed').click();
  await app.button('Resubmit as it is now').click();
  await expect(page.getByText('“b, bad” is no longer in the file, so it stays failed.')).toBeVisible();
  await page.getByRole('row', { name: 'c, slow' }).click();
  const raise = app.button('Raise the time limit to 1 min and release');
  await expect(raise).toBeVisible({ timeout: 120_000 });
  await expect(pane).toContainText('Ran out of time');
  await app.button('Release 1 selected').click();
  await expect(app.dialog).toContainText('1 job will be held again');
  await app.button('Cancel', app.dialog).click();

  await raise.click();
  await finished(app, '2 succeeded');
  await expect(page.getByRole('row', { name: 'b, bad' })).toContainText('Failed');
  await expect(pane).toContainText('solving c slow');
  await app.button('Show the earlier run').click();
  await expect(pane).toContainText('Failed');
  await app.button('Put 1 min in wing.sub').click();
  await expect.poll(() => readFileSync(join(folder, 'wing.sub'), 'utf8')).toContain('RemoteWallClockTime > 60');
});
