import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool, poolCommand } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

test('the desktop hears of a job, which is then found and exported; other jobs are listed', async ({ launch }) => {
  const text = 'executable = run.sh\nrequest_memory = 32\nqueue\n';
  const folder = jobFolder({ 'run.sh': '#!/bin/sh\n', 'wing.sub': text });
  const app = await launch({ file: join(folder, 'wing.sub') });
  const { page, electron } = app;
  await connect(app);
  // This desktop has no taskbar and no notifications, so the calls to them are recorded.
  await electron.evaluate(({ BrowserWindow, Notification }) => {
    const told = (globalThis.told = []);
    Object.assign(BrowserWindow.getAllWindows()[0], {
      isFocused: () => false,
      setProgressBar: (done) => told.push(done),
    });
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      told.push(this.title);
      globalThis.notification = this;
    };
  });
  await app.button('Submit').click();
  await finished(app, '1 succeeded');
  const told = await electron.evaluate(() => globalThis.told);
  expect(told).toContain(0.03);
  expect(told.slice(-2)).toEqual([-1, 'wing.sub has finished']);
  await app.screen('Build');
  await electron.evaluate(() => globalThis.notification.emit('click'));
  await finished(app, '1 succeeded');

  const search = page.getByRole('searchbox', { name: 'Search the history' });
  await search.fill('failed');
  await expect(page.getByText('Nothing found')).toBeVisible();
  await search.fill('WING node-01');
  await expect(app.submissions).toHaveCount(1);
  await app.pick(join(folder, 'history.csv'));
  await app.button('Export as CSV').click();
  await expect(page.getByText('Exported 1 job.')).toBeVisible();
  expect(readFileSync(join(folder, 'history.csv'), 'utf8')).toContain(',succeeded,node-01.example.test,');

  const name = `by-hand-${Date.now()}`;
  poolCommand('ssh', `condor_submit -batch-name ${name} executable=/bin/true hold=true /dev/null -queue 1`);
  await app.button('Submitted elsewhere').click();
  const row = page.getByRole('row', { name });
  await row.click();
  await expect(row).toContainText('Held');
  await app.button('Remove').click();
  await app.button('Remove', app.dialog).click();
  await expect(row.filter({ hasText: 'Held' })).toHaveCount(0);
});
