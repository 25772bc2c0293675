import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withSiteConfig } from '../support/site.ts';
import { noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect } from './support/pool.ts';

const editorOf = (app) => app.page.getByRole('textbox', { name: 'Configuration' });

test('a hand-written file is checked, fixed, undone, saved and remembered', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const file = join(app.home, 'condor_config.local');
  const written = 'DAEMON_LIST = MASTER SCHEDD\r\nJOB_TRANSFORM_Small = [ set_Size = "small" ]\r\n';
  writeFileSync(file, `\ufeff${written}`);
  const job = await app.text();
  await app.screen('Pool rules');
  await app.pick(file);
  await page.keyboard.press('ControlOrMeta+O');

  const problems = page.getByRole('list', { name: 'Problems' });
  await page.getByRole('combobox', { name: 'Check for HTCondor' }).selectOption('25.8 or later');
  await expect(problems).toContainText('25.8 and later ignore it');
  await app.button('Add it to the list').click();
  await app.button('Convert to the new syntax').click();
  await expect(problems).toBeHidden();
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(editorOf(app)).toContainText('[ set_Size');
  await app.button('Redo').click();

  await app.button('Where it goes').click();
  await expect(app.dialog).toContainText('Every access point');
  await app.dialog.getByRole('radio', { name: 'Windows' }).check();
  await expect(app.dialog).toContainText(/in place of the original.*C:\\Condor\\condor_config.local/s);
  await app.button('Close', app.dialog).click();

  writeFileSync(file, `${written}# Added in Notepad\r\n`);
  await page.keyboard.press('ControlOrMeta+S');
  await app.button('Save over it').click();
  await expect
    .poll(() => readFileSync(file, 'utf8').split('\r\n'))
    .toEqual([
      'DAEMON_LIST = MASTER SCHEDD',
      'JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Small',
      'JOB_TRANSFORM_Small @=end',
      '  SET Size "small"',
      '@end',
      '',
    ]);
  expect(await app.text()).toBe(job);

  await app.close();
  const later = await launch({ home: app.home });
  await later.screen('Pool rules');
  await expect(editorOf(later)).toContainText('SET Size "small"');
});

test('a dropped file is opened and copied, and closing asks before losing a change', async ({ launch }) => {
  const app = await launch();
  const file = join(app.home, 'condor_config');
  writeFileSync(file, 'RANK = Memory\r\n');
  await app.screen('Pool rules');
  await app.drop(editorOf(app), [file]);
  await expect(editorOf(app)).toHaveText('RANK = Memory');
  await app.button('Copy').click();
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe('RANK = Memory\r\n');

  await editorOf(app).press('ControlOrMeta+End');
  await app.page.keyboard.type('# mine');
  await app.drop(app.page.getByRole('heading', { level: 1 }), [app.home]);
  await expect(app.page.getByRole('alert')).toContainText('folder');
  await app.page.keyboard.press('Control+w');
  await app.button('Cancel').click();
  await expect(editorOf(app)).toContainText('# mine');
  await app.page.keyboard.press('Control+w');
  await app.button('Save', app.dialog).click();
  await expect(app.tab('condor_config')).toBeHidden();
  expect(readFileSync(file, 'utf8')).toBe('RANK = Memory\r\n# mine');
});

test('the rules can start from those that the pool has now', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const app = await launch();
  await connect(app);
  await app.screen('Pool rules');
  const statement = 'SET Requirements ($(MY.Requirements)) && TARGET.Big';
  const rules = `JOB_TRANSFORM_NAMES = Big\nJOB_TRANSFORM_Big @=end\nREQUIREMENTS StartTrial\n${statement}\n@end`;
  await withSiteConfig(rules, async () => {
    await app.button('From the pool').click();
    await expect(editorOf(app)).toContainText(statement);
  });
});

test('each text has a file and rule names of its own, and what it would replace is named', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const app = await launch();
  const clipboard = () => app.electron.evaluate(({ clipboard }) => clipboard.readText());
  async function fileOnWindows(open) {
    await open.button('Where it goes').click();
    // By key: the dialog reads the pool again as it opens, and a notice that comes or goes moves what is under the pointer.
    const windows = open.dialog.getByRole('radio', { name: 'Windows' });
    await windows.press('Space');
    await expect(windows).toBeChecked();
    const [file] = /C:\\Condor\\config\\90-rules-\w+\.config/.exec(await open.dialog.textContent());
    await open.button('Close', open.dialog).click();
    return file;
  }

  await withSiteConfig('JOB_TRANSFORM_NAMES = Rule1\nJOB_TRANSFORM_Rule1 = SET Seen true', async () => {
    await connect(app);
    await app.screen('Pool rules');
    await app.button('Add a rule').click();
    const name = app.page.getByRole('textbox', { name: 'Name of the rule' });
    await expect(name).toHaveValue('Rule2');
    await name.selectText();
    await name.pressSequentially('Rule1');
    await name.press('Enter');
    await expect(app.page.getByRole('alert')).toContainText(/replace the pool’s Rule1, set in .*90-site.config/);
    await app.button('More').click();
    await expect(app.dialog).toContainText('replace the pool’s Rule1');
    await app.button('Close', app.dialog).click();
    await name.selectText();
    await name.pressSequentially('Rule2');
    await name.press('Enter');
    await expect(app.page.getByRole('alert')).toBeHidden();
  });
  await app.page.keyboard.press('ControlOrMeta+Shift+C');
  await expect.poll(clipboard).toContain('JOB_TRANSFORM_Rule2');
  const first = await fileOnWindows(app);

  await app.close();
  const later = await launch({ home: app.home });
  await later.screen('Pool rules');
  expect(await fileOnWindows(later)).toBe(first);
  await later.button('New').click();
  await later.button('Add a rule').click();
  await later.button('Add a rule').click();
  await expect(editorOf(later)).toContainText('JOB_TRANSFORM_Rule3');
  await expect(editorOf(later)).not.toContainText('Rule2');
  expect(await fileOnWindows(later)).not.toBe(first);
});

test('a misspelt key in the site file gets a bar', async ({ launch }, { outputDir }) => {
  const file = join(outputDir, 'site.yaml');
  mkdirSync(outputDir, { recursive: true });
  writeFileSync(file, 'version: 1\nconnections:\n  - name: Pool\n    host: ap.example.test\n    prot: 2222\n');
  const app = await launch({ env: { PERCH_SITE_FILE: file } });
  await expect(app.page.getByRole('alert').filter({ hasText: 'Line 5' })).toContainText('Did you mean “port”?');
});
