import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { finished, machineCount } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

const MOST_TABS = 80;

test('the main job is done by keyboard alone, from connecting to reading a result', async ({ launch }) => {
  const folder = jobFolder({ 'solve.sh': '#!/bin/sh\necho "case $1 of $(cat wing.dat)"\n', 'wing.dat': 'the wing' });
  const app = await launch();
  const { page } = app;
  const { keyboard } = page;
  const control = (role, name) => page.getByRole(role, { name, exact: typeof name === 'string' });

  async function tabTo(target) {
    await target.waitFor();
    for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
      expect(tabs, `Tab reaches ${target}`).toBeLessThan(MOST_TABS);
      await keyboard.press('Tab');
    }
  }
  async function press(name, within) {
    await tabTo(app.button(name, within));
    await keyboard.press('Enter');
  }
  async function type(name, text, role = 'textbox') {
    await tabTo(control(role, name));
    await keyboard.press('ControlOrMeta+A');
    await keyboard.type(String(text));
  }

  await keyboard.press('Control+,');
  await press('Add a connection');
  await type('Host', testbed.host);
  await type('Port', testbed.port);
  await type('User name', testbed.user);
  const ways = page.getByRole('radiogroup').filter({ has: control('radio', 'Key') });
  await tabTo(ways.getByRole('radio', { checked: true }));
  await expect(async () => {
    await keyboard.press('ArrowDown');
    expect(await control('radio', 'Key').isChecked()).toBe(true);
  }).toPass();
  await type('Key file', testbed.keyFile);
  await keyboard.press('Enter');
  await press('Trust and connect');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await keyboard.press('Control+1');
  await expect(machineCount(app)).toContainText('of 4 machines');

  await app.pick(join(folder, 'solve.sh'));
  await press('Browse for the program');
  await expect(control('textbox', 'Program')).toHaveValue('solve.sh');
  await press('Add argument');
  await press(/^Insert a value/);
  await expect(control('menuitem', /^Job number/)).toBeFocused();
  await keyboard.press('Enter');
  await press('Next: Files');
  await app.pick(join(folder, 'wing.dat'));
  await press(/^Add files/);
  await expect(app.editor).toContainText('wing.dat');
  await press('Next: Runs');
  await type('Number of runs', 2);
  await press('Next: Machines');
  await type('Only on', 'ws-02', 'combobox');
  await keyboard.press('Enter');
  await expect(machineCount(app)).toContainText('1 of 4 machines fit');
  await press('Next: Preference');
  await tabTo(control('slider', 'Speed'));
  await keyboard.press('End');
  await expect(app.editor).toContainText('KFlops');

  await keyboard.press('F6');
  await expect(app.editor).toBeFocused();
  await app.pick(join(folder, 'wing.sub'));
  await keyboard.press('Control+Enter');
  await finished(app, '2 succeeded');
  expect(readFileSync(join(folder, 'runs/1/job.out'), 'utf8')).toBe('case 1 of the wing\n');

  await tabTo(page.getByRole('grid'));
  await keyboard.press('End');
  await expect(page.getByText('case 1 of the wing')).toBeVisible();
});
