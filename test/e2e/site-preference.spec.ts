import { expect, test } from './support/app.ts';

test('preferences and limits are written by their forms, and read back from the text', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const field = (name) => page.getByRole('textbox', { name, exact: true });
  const text = () => app.text('rules');
  const section = (name) => page.getByRole('navigation', { name: 'Sections' }).getByRole('button', { name }).click();
  async function add(menu, item) {
    await app.button(menu).click();
    await page.getByRole('menuitem', { name: item }).click();
  }

  await app.setText('executable = /bin/true\nshould_transfer_files = YES\narguments = @job_2.rsp imagetool\nqueue\n');
  await app.screen('Pool rules');
  await section('Machine preference');
  await add('Add a preference', 'By a word');
  await page.keyboard.type('image tool');
  await expect(page.getByRole('alert')).toContainText('Type one word');
  await field('Word').fill('imagetool');
  await expect.poll(text).toContain('RANK = 10 * stringListMember("imagetool", TARGET.Arguments');
  await expect(page.getByRole('definition').first()).toContainText('There is room on');
  const larger = page.getByRole('listitem').filter({ hasText: 'It needs more cores' });
  await expect(larger).toContainText('No');
  await page.getByRole('checkbox', { name: 'It may stop several at once' }).check();
  await expect(larger).toContainText('Yes');
  await expect.poll(text).toContain('ALLOW_PSLOT_PREEMPTION = true');
  const preferred = await text();

  await section('Site limits');
  await add('Add a hold rule', 'Running too long');
  await field('Limit').fill('1,5');
  await expect(field('Reason')).toHaveValue(/It ran for over 1 d 12 h/);
  await field('Reason').fill('Ask for "long" first');
  await expect.poll(text).toContain('SYSTEM_PERIODIC_HOLD_RunTime_REASON = "Ask for \\"long\\" first"');
  await expect.poll(text).toContain('time() - EnteredCurrentStatus > 129600');
  await app.button('Remove hold rule RunTime').click();
  await expect.poll(async () => (await text()).trim()).toBe(preferred.trim());
});
