import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startProxy } from '../support/network.ts';
import { jobFolder, noPool, poolCommand, testbed } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, progress } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

const slowly = { timeout: 120_000 };
const sample = (lines) =>
  jobFolder({ 'run.sh': '#!/bin/sh\nsleep 600\n', 'wing.sub': `executable = run.sh\nrequest_memory = 32\n${lines}\n` });

test('a job that is not live says so and stops its clock, until the user logs in', async ({ launch }) => {
  const proxy = await startProxy(testbed.port);
  const first = await launch({ file: join(sample('queue 2'), 'wing.sub') });
  await first.screen('Settings');
  await first.button('Add a connection').click();
  await first.page.getByLabel('Host', { exact: true }).fill(`alice@127.0.0.1:${proxy.port}`);
  await first.button('Save', first.dialog).click();
  await first.button('Trust and connect').click();
  const givePassword = async ({ page }) => {
    await page.locator('input[type=password]').fill('alice-password');
    await page.keyboard.press('Enter');
  };
  await givePassword(first);
  await first.screen('Build');
  await expect(first.page.getByText(/machines? fits?/)).toBeVisible();
  await first.button(/^Submit( 2|$)/).click();
  await expect(progress(first)).toContainText('2 running', slowly);
  await expect(progress(first)).not.toContainText('as of');
  await first.close();

  const app = await launch({ home: first.home });
  await app.screen('Jobs');
  await expect(progress(app)).toContainText(/2 running.*as of \d+:\d\d/);
  await expect(app.submissions).toContainText('as of');
  const row = app.page.getByRole('row').filter({ hasText: 'Running' }).first();
  const stopped = await row.innerText();
  await app.page.waitForTimeout(2100);
  expect(await row.innerText()).toBe(stopped);

  await app.button('Log in').click();
  await givePassword(app);
  await expect(progress(app)).not.toContainText('as of');
  await expect.poll(() => row.innerText()).not.toBe(stopped);

  proxy.close();
  await expect(progress(app)).toContainText('as of');
  const cluster = /cluster (\d+)/.exec(await app.page.getByRole('region', { name: 'Submission' }).innerText())[1];
  poolCommand('ssh', `condor_rm ${cluster}`);
  await app.button('More actions').click();
  await app.page.getByRole('menuitem', { name: 'Forget it' }).click();
  await app.button('Forget it', app.dialog).click();
  await expect(app.submissions).toContainText('Forgotten');
  await expect(app.page.getByRole('row', { name: 'Forgotten before it ended' })).toHaveCount(2);
});

test('a sweep that stands behind held jobs says so, and is forgotten once its folder is gone', async ({ launch }) => {
  const folder = sample('hold = true\nmax_idle = 2\nqueue 5');
  const app = await launch({ file: join(folder, 'wing.sub') });
  await connect(app, 'local');
  await app.button(/^Submit( 5|$)/).click();
  await expect(app.page.getByText('won’t queue the other 3 jobs')).toBeVisible(slowly);

  const root = readdirSync(folder).find((name) => name.startsWith('.perch-'));
  rmSync(join(folder, root), { recursive: true });
  await expect(app.page.getByText('folder on the access point is gone')).toBeVisible(slowly);
  await expect(app.button('Log in')).toHaveCount(0);
  await app.button('Forget it').click();
  await app.button('Forget it', app.dialog).click();
  await expect(app.submissions).toContainText('Forgotten');

  await app.button('Remove its jobs from the pool').click();
  await expect(app.page.getByText('Removed 2 jobs.')).toBeVisible();
});
