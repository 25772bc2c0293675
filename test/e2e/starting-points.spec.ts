import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished } from './support/pool.ts';

test('a template starts a job, and a saved one is there after a restart', async ({ launch }) => {
  const first = await launch();
  await first.button('Start from a template…').click();
  await first.page.getByRole('radio', { name: /^Licensed solver/ }).check();
  await first.button('Use this template').click();
  await first.step('Runs');
  await first.page.getByRole('textbox', { name: 'At most this many at once' }).fill('7');
  await first.button('Templates').click();
  await first.page.getByRole('menuitem', { name: 'Save as template…' }).click();
  await first.page.keyboard.type('Our solver\n');
  await expect(first.page.getByText('Saved the template')).toBeVisible();
  await first.close();

  const app = await launch({ home: first.home });
  await app.page.keyboard.press('Control+Shift+N');
  await expect(app.page.getByRole('radio', { name: 'Our solver' })).toBeChecked();
  await expect(app.dialog).toContainText('max_materialize = 7');
});

test('several pasted commands become a script, whose exit code reaches the Jobs screen', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const folder = jobFolder({ 'wing.dat': 'b\na\n' });
  const app = await launch();
  await connect(app);
  await app.button('Paste a command line…').click();
  await app.page.keyboard.insertText('sort wing.dat | head -1 > first-$(Process).txt\nsh -c "exit 7"\necho never');
  await app.button('Make a script…').click();
  await app.pick(join(folder, 'run.sh'));
  await app.button('Save and use it…').click();
  await expect(app.button('Edit the script…')).toBeVisible();
  await app.pick(join(folder, 'job.sub'));
  await app.button('Submit').click();
  await finished(app, '1 failed');
  await expect(app.page.getByRole('main')).toContainText(/Exit code 7/i);
  expect(readFileSync(join(folder, 'first-0.txt'), 'utf8')).toBe('a\n');
});
