import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished, progress } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

test('maps a share, leaves some results, finds them by their space, and cleans up', async ({ launch }) => {
  const share = jobFolder({ 'note.txt': 'shared\n' });
  const folder = jobFolder({
    'run.sh': '#!/bin/sh\ncat note.txt > a.csv; seq 400000 > field.csv; echo 1 > scratch.tmp\n',
    mesh: 'x'.repeat(100_000),
    'job.sub': `executable = run.sh\ntransfer_input_files = mesh, ${share}/note.txt\nrequest_memory = 32\nrequest_disk = 9000\nqueue\n`,
  });
  const app = await launch({ file: `${folder}/job.sub` });
  const { page } = app;
  const fill = (name, text) => page.getByRole('textbox', { name }).fill(text);
  const home = () => ['a.csv', 'field.csv', 'scratch.tmp'].filter((name) => existsSync(`${folder}/${name}`));
  await connect(app);

  await app.screen('Settings');
  await app.button('Shared storage…').click();
  await fill('Folder 1 on this computer', `"${share}"`);
  await fill('Folder 1 on the access point', 'projects');
  await app.button('Save', app.dialog).click();
  await expect(app.dialog).toContainText('folder in full');
  await fill('Folder 1 on the access point', share);
  await app.button('Test', app.dialog).click();
  await expect(app.dialog).toContainText('It works');
  await app.button('Save', app.dialog).click();
  await app.button('Edit').click();
  await fill('Name in Perch', 'Renamed');
  await app.button('Save', app.dialog).click();
  await expect(page.getByRole('listitem', { name: 'Renamed' })).toContainText('Shared storage (1 folder)');

  await app.screen('Build');
  await app.step('Files');
  await page.getByText('Leave some results on the access point').click();
  await fill('Fetch only', '*.csv');
  await fill('Leave files larger than', '1 MB');
  await expect(app.editor).toContainText('# perch-leave-over: 1 MB');
  await app
    .button(/^Submit/)
    .first()
    .click();
  await expect(progress(app)).toContainText('1 succeeded', { timeout: 120_000 });
  await expect(page.getByText(/2 results .* still on the access point/)).toBeVisible();
  expect(home()).toEqual(['a.csv']);

  await app.screen('Settings');
  await app.button('Space used…').click();
  await expect(page.getByRole('row', { name: /Results not fetched/ })).toContainText(/2\.\d MB/);
  await app.button('Clean up').click();
  await expect(app.dialog).toContainText('Freed');
  await app.button('job.sub (submission 1)').click();

  await app.button('Choose…').click();
  await app.dialog.getByText('field.csv').click();
  await app.button('Fetch 1 selected').click();
  await expect.poll(home).toEqual(['a.csv', 'field.csv']);
  await app.button('Choose…').click();
  await app.button('Delete all…').click();
  await app.button('Delete', app.dialog).click();
  await expect(page.getByText('still on the access point')).toBeHidden();
  expect(home()).toEqual(['a.csv', 'field.csv']);
});

test('each run shows its own files, after a rerun, a clash of names and a renamed folder', async ({ launch }) => {
  const gate = jobFolder();
  const folder = jobFolder({
    'run.sh': `#!/bin/sh\nwhile [ -e ${gate}/shut ]; do sleep 1; done\necho load $(cat load) $1 | tee stress.csv\n`,
    load: '1',
    'job.sub': 'executable = run.sh\ntransfer_input_files = ./\noutput = out.txt\nrequest_memory = 32\nqueue\n',
  });
  const app = await launch({ file: `${folder}/job.sub` });
  const { page } = app;
  const pane = page.getByRole('region', { name: 'Job', exact: true });
  const output = page.getByRole('region', { name: 'Job output' });
  await connect(app);
  await app
    .button(/^Submit/)
    .first()
    .click();
  await finished(app, '1 succeeded');

  await app.screen('Build');
  await app.step('Review');
  await expect(page.getByText('out.txt and stress.csv are not sent, since an earlier run made them.')).toBeVisible();
  await expect(page.getByLabel('The job’s folder')).toContainText('load');
  await expect(page.getByLabel('The job’s folder')).not.toContainText('stress.csv');

  // Two jobs now return the same names, into a folder that is renamed while they run.
  writeFileSync(`${folder}/load`, '2');
  writeFileSync(`${gate}/shut`, '');
  await app.setText((await app.text()).replace('queue', 'arguments = $(Process)\nqueue 2'));
  await page.keyboard.press('ControlOrMeta+Shift+Enter');
  await expect(progress(app)).toContainText(/running|waiting/i, { timeout: 120_000 });
  renameSync(folder, `${folder} v2`);
  rmSync(`${gate}/shut`);
  await expect(progress(app)).toContainText('2 succeeded', { timeout: 120_000 });
  await expect(page.getByText('has been renamed, moved or deleted')).toBeVisible();
  await app.pick(`${folder} v2`);
  await app.button('Locate…').click();
  await expect(page.getByText(/Several jobs returned a file of one name.*Results .*submission 2/)).toBeVisible({
    timeout: 60_000,
  });
  await expect(page.getByText(/Earlier results have moved to .*submission 1/)).toBeVisible();
  expect([existsSync(folder), existsSync(`${folder} v2/stress.csv`)]).toEqual([false, false]);
  await page.getByRole('row', { name: /Job 1/ }).click();
  await expect(output).toHaveText('load 2 1');

  await app.submissions.last().click();
  await expect(output).toHaveText('load 1');
  await pane.getByRole('radio', { name: 'Results' }).check();
  const stress = pane.getByRole('row', { name: /stress\.csv/ });
  await expect(stress).toContainText('A newer run has its name');
  await stress.getByText('stress.csv').dblclick();
  await expect(output).toHaveText('load 1');
  rmSync(`${folder} v2`, { recursive: true });
});
