import { readFileSync, writeFileSync } from 'node:fs';
import { format1, OLD } from '../support/format-1.ts';
import { startProxy } from '../support/network.ts';
import { noPool, testbed } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { machineCount, progress } from './support/pool.ts';

test('what format 1 stored opens whole, and its running jobs outlast a renamed and moved connection', async ({
  launch,
}) => {
  test.skip(Boolean(noPool), noPool);
  const old = format1({ onPool: true });
  await old.requeue(OLD.running);
  const [first, second] = [await startProxy(testbed.port), await startProxy(testbed.port)];
  const moveSite = (from, to) => writeFileSync(old.siteFile, readFileSync(old.siteFile, 'utf8').replace(from, to));
  moveSite(testbed.port, first.port);

  let app = await launch(old);
  await expect(app.editor).toContainText('# not saved yet');
  await expect(app.button(/Engineering connected/)).toBeVisible();
  await expect(machineCount(app)).toContainText('of 4 machines');
  await app.page.keyboard.press('Control+Shift+N');
  await expect(app.page.getByRole('radio', { name: 'Our solver' })).toBeVisible();
  await app.page.keyboard.press('Escape');
  await app.screen('Pool rules');
  await expect(app.page.getByRole('textbox', { name: 'Configuration' })).toContainText('# rules not saved yet');

  await app.screen('Settings');
  await app.button('Edit').first().click();
  await app.page.getByRole('textbox', { name: 'Name in Perch' }).fill('Wind tunnel');
  await app.button('Save', app.dialog).click();
  await expect(app.button(/Wind tunnel connected/)).toBeVisible();
  await expect(app.button('Add again')).toBeHidden();
  await app.close();

  first.close();
  moveSite(first.port, second.port);
  app = await launch(old);
  await expect(app.button(/Wind tunnel connected/)).toBeVisible();
  await app.screen('Jobs');
  await app.studies.filter({ hasText: 'running.sub' }).click();
  await app.submissions.click();
  await expect(progress(app)).toContainText('3 running');
  old.openGate();
  await expect(progress(app)).toContainText(/2 succeeded.*1 failed/, { timeout: 120_000 });
  await expect.poll(() => old.list('running/plots')).toEqual(['a.txt', 'about.txt', 'b.txt', 'c.txt']);
  await app.studies.filter({ hasText: 'wing.sub' }).click();
  await app.submissions.last().click();
  await expect(app.page.getByText('every run has now succeeded')).toBeVisible();
  second.close();
});
