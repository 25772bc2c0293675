import { testbed } from '../../support/testbed.ts';
import { expect } from './app.ts';

/** Adds the test pool through the Settings screen, as a user would, and goes back to the builder. */
export async function connect(app, kind = 'ssh', user = testbed.user, port = testbed.port) {
  const { page } = app;
  const fill = (name, text) => page.getByRole('textbox', { name, exact: true }).fill(String(text));
  await app.screen('Settings');
  await app.button('Add a connection').click();
  if (kind === 'ssh') {
    await fill('Host', testbed.host);
    await fill('Port', port);
    await fill('User name', user);
    await page.getByRole('radio', { name: 'Key' }).check();
    await fill('Key file', testbed.keyFile);
  } else {
    await page.getByRole('radio', { name: 'This computer' }).check();
    await fill('HTCondor folder', testbed.bin);
  }
  await fill('Name in Perch', 'Test pool');
  await app.button('Save', app.dialog).click();
  if (kind === 'ssh') await app.button('Trust and connect').click();
  await expect(app.button(/Test pool connected/)).toBeVisible();
  await app.screen('Build');
  await expect(machineCount(app)).toContainText('of 4 machines');
}

export const machineCount = (app) => app.page.getByRole('status', { name: 'Machines that fit' });
export const progress = (app) => app.page.getByRole('status', { name: 'Progress' });

/** Waits until the submission on show has ended in that way, with its results at home. */
export async function finished(app, words) {
  await expect(progress(app)).toContainText(new RegExp(`${words}.*Results are beside`), { timeout: 180_000 });
}
