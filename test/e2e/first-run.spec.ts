import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { siteFileForPool } from '../support/site-file.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { finished, machineCount } from './support/pool.ts';

const guideOf = (app) => app.page.getByRole('region', { name: 'Getting started' });

const more = `templates:
  - name: Site solver
    description: Installed on every machine.
    text: |
      executable = /bin/grep
      transfer_executable = false
      arguments = "^Team .job.ad"
      should_transfer_files = YES
      output = solver.out
      error = solver.err
      log = solver.log
      queue
defaults:
  job: |
    +Team = "wings"
`;

test('with only a site file, a new user logs in, picks a template, submits and gets results @packaged', async ({
  launch,
}) => {
  test.skip(Boolean(noPool), noPool);
  const folder = jobFolder();
  const app = await launch({ env: { PERCH_SITE_FILE: siteFileForPool({ more }) } });
  const { page } = app;
  await expect(guideOf(app)).toContainText('Welcome to the test site');
  await expect(app.editor).toContainText('+Team = "wings"');

  await app.button('Log in…').click();
  await expect(app.dialog.getByRole('textbox')).toBeFocused();
  await page.keyboard.type(`${testbed.user}\n`);
  await page.getByLabel('Password', { exact: true }).fill(`${testbed.user}-password`);
  await page.keyboard.press('Enter');
  await expect(app.button('Pick a template…')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('radio', { name: /^Site solver/ })).toBeChecked();
  await app.button('Use this template').click();
  await expect(machineCount(app)).toContainText('of 4 machines');

  await app.pick(join(folder, 'first.sub'));
  await app.button('Submit').click();
  await finished(app, '1 succeeded');
  expect(readFileSync(join(folder, 'solver.out'), 'utf8')).toBe('Team = "wings"\n');
  await app.screen('Build');
  await expect(app.editor).toBeVisible();
  await expect(guideOf(app)).toBeHidden();
});

test('a broken site file is reported, and what is sound in it can be exported', async ({ launch }, { outputDir }) => {
  mkdirSync(outputDir, { recursive: true });
  const [broken, exported] = [join(outputDir, 'broken.yaml'), join(outputDir, 'site.yaml')];
  writeFileSync(broken, `version: 1\nconnections:\n  - name: Pool\n    port: 22\n${more}`);
  const first = await launch({ env: { PERCH_SITE_FILE: broken } });
  await first.button('Hide the guide').click();
  await first.button('Show what is wrong').click();
  await expect(first.page.getByRole('list', { name: 'Problems in the site file' })).toContainText(
    'Line 3: “host” is missing',
  );
  await first.button('Export a site file…').click();
  await first.page.getByRole('textbox', { name: 'Help link' }).fill('mailto:pool@example.org');
  await first.pick(exported);
  await first.button('Export…').click();
  await expect(first.dialog).toContainText('The site file is ready');
  await first.close();

  const app = await launch({ home: first.home, env: { PERCH_SITE_FILE: exported } });
  await app.screen('Build');
  await expect(app.editor).toContainText('+Team');
  await expect(guideOf(app)).toBeHidden();
  await app.screen('Settings');
  await expect(app.page.getByText('gives 1 template, defaults for new jobs and a help link')).toBeVisible();
  await expect(app.button('Show what is wrong')).toBeHidden();
});
