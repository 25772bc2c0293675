import { readFileSync, writeFileSync } from 'node:fs';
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
  await expect(app.dialog).toContainText('C:\\Condor\\condor_config.local');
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

test('a dropped file is opened and copied, and New asks before losing a change', async ({ launch }) => {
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
  await app.button('New').click();
  await app.button('Cancel').click();
  await expect(editorOf(app)).toContainText('# mine');
  await app.button('New').click();
  await app.button('Save', app.dialog).click();
  await expect(editorOf(app)).not.toContainText('RANK');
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
