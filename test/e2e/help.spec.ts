import { globSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { noPool, testbed } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';

function fileWith(name, text) {
  const path = join(mkdtempSync(join(tmpdir(), 'perch-')), name);
  writeFileSync(path, text);
  return path;
}

test('the window comes back as it was left, with its recent files', async ({ launch }) => {
  const [wing, tail] = ['wing & flap.sub', 'tail.sub'].map((name) => fileWith(name, `# ${name}\nqueue\n`));
  const bounds = { x: 60, y: 40, width: 1100, height: 640 };
  const first = await launch({ file: wing });
  await expect(first.editor).toContainText('wing');
  await first.pick(tail);
  await first.page.keyboard.press('Control+O');
  await expect(first.editor).toContainText('tail');
  await first.step('Runs');
  const divider = ({ page }) => page.getByRole('slider', { name: 'Width of the forms' });
  await divider(first).press('ArrowLeft');
  const share = await divider(first).getAttribute('aria-valuenow');
  await first.screen('Pool');
  await first.electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to), bounds);
  await expect.poll(() => first.page.evaluate(() => outerWidth)).toBe(bounds.width);
  await first.close();

  const app = await launch({ home: first.home, keepSize: true });
  const { page, electron } = app;
  expect(await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())).toEqual(bounds);
  await expect(page.getByRole('grid', { name: 'Machines' })).toBeVisible();
  await app.screen('Build');
  await expect(page.getByRole('region', { name: 'Runs' })).toBeVisible();
  await expect(divider(app)).toHaveAttribute('aria-valuenow', share);

  const openRecent = (place) =>
    electron.evaluate(({ Menu }, index) => {
      const { items } = Menu.getApplicationMenu().items[0].submenu.items.find(({ submenu }) => submenu).submenu;
      items[index]?.click();
      return items.map(({ label }) => label);
    }, place);
  expect(await openRecent(1)).toEqual([`&1 ${tail}`, `&2 ${wing.replace('&', '&&')}`]);
  await expect(app.editor).toContainText('wing');
  await app.tab('tail.sub').press('Delete');
  await expect(app.tabs).toHaveCount(1);
  rmSync(tail);
  await app.button('Recent files').click();
  await page.getByRole('menuitem', { name: 'tail.sub' }).click();
  await expect(page.getByRole('alert').filter({ hasText: 'tail.sub' })).toBeVisible();
  await expect.poll(openRecent).toHaveLength(1);
});

test('Help opens the site’s link, and shows the first steps again', async ({ launch }) => {
  const link = 'https://help.example.test/pool';
  const site = fileWith('site.yaml', `version: 1\nname: the lab\nhelpLink: ${link}\n`);
  const app = await launch({ env: { PERCH_SITE_FILE: site } });
  await app.electron.evaluate(({ shell }) => void (shell.openExternal = async (url) => (globalThis.opened = url)));
  const guide = app.page.getByRole('region', { name: 'Getting started' });
  await app.button(/^Hide/, guide).click();
  await app.screen('Jobs');
  await app.page.keyboard.press('F1');
  await app.button('Help from the lab').click();
  await expect.poll(() => app.electron.evaluate(() => globalThis.opened)).toBe(link);
  await app.button('Show the first steps').click();
  await expect(guide).toBeVisible();
});

test('the diagnostics tell of a login, and no password reaches them or the data folder', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const passwords = ['a-mistyped-password', `${testbed.user}-password`];
  const app = await launch();
  const { page } = app;
  await app.screen('Settings');
  await app.button('Add a connection').click();
  await app.dialog.getByLabel('Host', { exact: true }).fill(`${testbed.user}@${testbed.host}:${testbed.port}`);
  await app.dialog.getByLabel('Name in Perch').fill('Lab');
  await app.button('Save', app.dialog).click();
  await app.button('Trust and connect').click();
  for (const password of passwords) {
    const box = page.locator('input[type=password]');
    await expect(box).toHaveValue('');
    await box.fill(password);
    await page.keyboard.press('Enter');
  }
  await expect(app.button(/Lab connected/)).toBeVisible();
  // A message that repeats a password, as a server's might.
  await page.evaluate((path) => window.perch.calls.readTextFile(path), join(app.home, passwords[1]));

  await app.screen('Help');
  await app.button('Copy diagnostics').click();
  await expect(app.dialog.getByRole('status')).toContainText('Copied');
  const copied = await app.electron.evaluate(({ clipboard }) => clipboard.readText());
  expect(copied).toMatch(/^Perch: \d+\.\d+/m);
  expect(copied).toContain('connection Lab connected');
  expect(copied).toMatch(/readTextFile failed, file-missing: .*\[hidden\]/);
  await app.close();

  const files = globSync('**', { cwd: app.home }).filter((name) => statSync(join(app.home, name)).isFile());
  expect(files).toEqual(expect.arrayContaining(['perch.db', join('logs', 'perch.log')]));
  for (const password of passwords) {
    expect(copied).not.toContain(password);
    const holdsIt = (name) =>
      ['utf8', 'utf16le'].some((as) => readFileSync(join(app.home, name)).includes(password, as));
    expect(files.filter(holdsIt)).toEqual([]);
  }
});
