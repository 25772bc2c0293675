import { freePort, makeKey, startProxy, startSshd } from '../support/network.ts';
import { CODES, sshUser, startTwoFactorSshd } from '../support/ssh-user.ts';
import { noPool, testbed } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';

test.skip(Boolean(noPool), noPool);

const card = (app, name) => app.page.getByRole('listitem', { name });

async function addConnection(app) {
  await app.screen('Settings');
  await app.button('Add a connection').click();
  return app.page.getByRole('dialog', { name: 'Connect to a pool' });
}

test('logs in by password, survives a lost line, and asks nothing at the next start', async ({ launch }) => {
  const proxy = await startProxy(testbed.port);
  const app = await launch();
  const form = await addConnection(app);
  await app.button('Save', form).click();
  await expect(form).toContainText('Give the access point’s name');
  await form.getByLabel('Host', { exact: true }).fill(`alice@127.0.0.1:${await freePort()}`);
  await app.button('Test', form).click();
  await expect(form.getByRole('status')).toContainText('refused the connection');

  await form.getByLabel('Port').fill(String(proxy.port));
  await form.getByLabel('Name in Perch').fill('Lab');
  await app.button('Test', form).click();
  await expect(app.dialog).toContainText('SHA256:');
  await app.button('Trust and connect').click();
  await app.page.locator('input[type=password]').fill('alice-password');
  await app.page.keyboard.press('Enter');
  await expect(form.getByRole('status')).toContainText('knows you as alice');
  await app.button('Save', form).click();
  await expect(card(app, 'Lab')).toContainText('Connected to HTCondor');
  await app.screen('Build');
  await expect(app.page.getByText(/machines? fits?/)).toBeVisible();
  await app.screen('Settings');

  await app.button('Test', card(app, 'Lab')).click();
  await expect(card(app, 'Lab')).toContainText('It works');
  proxy.cut();
  await expect(card(app, 'Lab')).not.toContainText('It works');
  await expect(card(app, 'Lab')).toContainText('Connected to HTCondor');
  await app.close();
  proxy.close();

  const again = await launch({ home: app.home });
  await again.screen('Build');
  await expect(again.page.getByText(/machines? fits?/)).toBeVisible();
  await again.screen('Settings');
  await expect(card(again, 'Lab')).toContainText('In use');
  await expect(again.page.getByRole('dialog')).toHaveCount(0);
});

test('reaches a host of the SSH config through a jump host, with one code for each login', async ({ launch }) => {
  const target = await startTwoFactorSshd();
  let gate = await startSshd([`HostKey=${makeKey()}`]);
  const proxy = await startProxy(gate.port);
  const { env } = sshUser({
    config: `Host lab\n Port ${target.port}\n ProxyJump gate\nHost gate\n Port ${proxy.port}\n IdentityFile ${testbed.keyFile}
Host *\n HostName 127.0.0.1\n User alice\n`,
  });
  try {
    const app = await launch({ env });
    const answer = async (label, text) => {
      await app.dialog.getByLabel(label).fill(text);
      await app.page.keyboard.press('Enter');
    };
    const trust = (port) =>
      app.button('Trust and connect', app.page.getByRole('dialog', { name: `127.0.0.1:${port}?` })).click();
    const form = await addConnection(app);
    await app.button('From your SSH config…').click();
    await app.page.getByRole('menuitem', { name: 'lab' }).click();
    await app.button('Test', form).click();
    await trust(proxy.port);
    await trust(target.port);
    await answer(/^Password$/, 'alice-password');
    await answer('One-time password', CODES[0]);
    await expect(form.getByRole('status')).toContainText('knows you as alice');
    await app.button('Save', form).click();
    await expect(card(app, 'lab')).toContainText('Connected to HTCondor');

    proxy.cut();
    await expect(app.page.getByText('Reconnect to log in again')).toBeVisible();
    await expect(app.page.getByRole('dialog')).toHaveCount(0);

    await gate.stop();
    gate = await startSshd([`HostKey=${makeKey()}`], gate.port);
    await app.button('Test', card(app, 'lab')).click();
    await app.button('Forget host key').click();
    await expect(app.dialog).toContainText(`Forget the host key of 127.0.0.1:${proxy.port}?`);
    await app.button('Forget', app.dialog).click();
    await trust(proxy.port);
    await answer('One-time password', CODES[1]);
    await expect(card(app, 'lab')).toContainText('It works');
    await app.button('Reconnect').click();
    await expect(card(app, 'lab')).toContainText('Connected to HTCondor');
  } finally {
    proxy.close();
    await Promise.all([gate.stop(), target.stop()]);
  }
});

test('finds HTCondor on this computer, then renames and removes the connection', async ({ launch }) => {
  const app = await launch({ env: { PATH: `${testbed.bin}:${process.env.PATH}` } });
  const form = await addConnection(app);
  await form.getByRole('radio', { name: 'This computer' }).check();
  await app.button('Save', form).click();
  await expect(card(app, 'This computer')).toContainText('Connected to HTCondor');

  await app.button('Edit', card(app, 'This computer')).click();
  await app.dialog.getByLabel('Name in Perch').fill('Desk');
  await app.page.keyboard.press('Enter');
  await expect(card(app, 'Desk')).toContainText('In use');
  await app.button('Test', card(app, 'Desk')).click();
  await expect(card(app, 'Desk')).toContainText('It works');

  await app.button('More', card(app, 'Desk')).click();
  await app.page.getByRole('menuitem', { name: 'Remove' }).click();
  await app.button('Remove', app.dialog).click();
  await expect(card(app, 'Desk')).toHaveCount(0);
  await expect(card(app, 'Sample pool')).toContainText('In use');
});
