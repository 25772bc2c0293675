import { expect, test } from './support/app.ts';

const job =
  'executable = /bin/true\nshould_transfer_files = YES\nrequirements = OpSys == "WINDOWS" && Arch == "X86_64"\nqueue\n';

test('a rank that the pool would overrule can be insisted on, and taken back', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const control = (role, name) => page.getByRole(role, { name, exact: true });
  const first = (list) => control('list', list).getByRole('listitem').first();
  await app.setText(job);
  await app.step('Preference');
  await expect(page.getByText("assumes HTCondor's usual settings")).toBeVisible();
  await control('slider', 'Memory').fill('8');
  await expect(page.getByText("Your preference won't count")).toBeVisible();
  const best = await first('You like best').getAttribute('title');
  await expect(first('The pool would pick')).not.toHaveAttribute('title', best);
  const ranked = await app.text();

  await app.button('Insist on the best machines for 10 minutes').click();
  await expect(first('The pool would pick')).toHaveAttribute('title', best);
  await control('textbox', 'Minutes to insist').fill('soon');
  await expect(page.getByRole('alert')).toContainText('Type a number of minutes');
  await control('textbox', 'Minutes to insist').fill('1,5');
  await expect.poll(() => app.text()).toMatch(/\(TARGET.TotalSlotMemory >= \d+ \|\| time\(\) - QDate > 90\)/);

  await app.step('If it fails');
  await page.getByRole('checkbox', { name: 'Avoid the machine that just failed' }).check();
  await app.step('Review');
  await expect(page.getByText(/It waits up to 1 min 30 s for a machine with at least/)).toBeVisible();
  await app.step('Machines');
  await expect(control('textbox', 'Expression of condition 1')).toHaveCount(0);
  await control('textbox', 'Minutes to avoid it').focus();
  await page.getByRole('checkbox', { name: 'Avoid the machine that just failed' }).click();
  await app.button('Stop insisting').click();
  await expect.poll(() => app.text()).toBe(ranked);

  await app.setText(job.replace('\nqueue', ' && (Cpus > 9999 || time() - QDate > 600)\nqueue'));
  await expect(page.getByRole('status', { name: 'Machines that fit' })).toContainText('machines fit after 10 min');
});
