import { expect, test } from './support/app.ts';

test('the editor completes commands, macros, attributes and values, and explains them', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const complete = async (typed, option) => {
    await page.keyboard.type(typed);
    await page.getByRole('listbox', { name: 'Completions' }).getByRole('option', { name: option }).first().click();
  };
  await app.setText('executable = /bin/true\nqueue mesh in (coarse fine)\n');
  await app.editor.press('Control+Home');
  await page.keyboard.press('Enter');
  await page.keyboard.press('ArrowUp');
  await complete('argum', 'arguments');
  await complete('$(me', 'mesh');
  await complete('\nrequirem', 'requirements');
  await complete('Departm', 'Department');
  await complete(' == "te', /"test/i);
  await expect.poll(() => app.text()).toMatch(/^arguments = \$\(mesh\)\nrequirements = Department == "test[^"]*"\n/i);

  await app.editor.getByText('requirements', { exact: true }).hover();
  await expect(page.locator('.cm-help')).toContainText(/machine/i);

  await app.button('Show a job’s values').click();
  await app.button('Next job').click();
  await expect(page.getByRole('region', { name: 'The job’s values' })).toContainText(/arguments\s*fine/);
});

test('errors are underlined, and no text freezes the window', async ({ launch }) => {
  const app = await launch();
  const problems = app.page.getByRole('list', { name: 'Problems' });
  await app.setText('executable = /bin/true\nrequirements = (Memory >\nqueue\n');
  await expect(app.page.locator('.cm-lintRange-error, .cm-lintPoint-error').first()).toBeAttached();

  const doubling = Array.from({ length: 40 }, (_, level) => `m${level + 1} = $(m${level})$(m${level})`).join('\n');
  await app.setText(`executable = /bin/true\nm0 = x\n${doubling}\narguments = $(m40)\nqueue\n`);
  await expect(problems).toContainText('100,000 times');

  await app.setText(`executable = /bin/true\nrequirements = regexp("^(a+)+$", "${'a'.repeat(60)}!")\nqueue 3\n`);
  await expect(app.page.getByRole('contentinfo')).toContainText('3 jobs');
});
