import { mkdirSync, readFileSync } from 'node:fs';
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
  const folder = jobFolder({ 'wing.dat': 'b\na\n', 'mine.sh': 'mine' });
  const app = await launch();
  await connect(app);
  await app.button('Paste a command line…').click();
  await app.page.keyboard.insertText('sort wing.dat | head -1 > first-$(Process).txt\nsh -c "exit 7"\necho never');
  await app.button('Make a script…').click();
  await app.pick(join(folder, 'mine.sh'));
  await app.button('Save and use it…').click();
  await expect(app.dialog).toContainText('mine.sh is there already');
  expect(readFileSync(join(folder, 'mine.sh'), 'utf8')).toBe('mine');
  await app.pick(join(folder, 'run.sh'));
  await app.button('Save and use it…').click();
  await expect(app.button('Edit the script…')).toBeVisible();
  mkdirSync(join(folder, 'jobs'));
  await app.pick(join(folder, 'jobs/job.sub'));
  await app.button('Submit').click();
  await finished(app, '1 failed');
  await expect(app.page.getByRole('main')).toContainText(/Exit code 7/i);
  expect(readFileSync(join(folder, 'jobs/first-0.txt'), 'utf8')).toBe('a\n');
});

const box = (app, name) => app.page.getByRole('textbox', { name, exact: true });
const python = {
  'a/b/run.py': 'import sys, helper\nopen("seen.txt", "w").write(helper.word + sys.argv[1])\nsys.exit(129)\n',
  'a/b/helper.py': 'word = "got "\n',
};

test('a pasted command finds its program on the machine’s PATH, and takes its modules along', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const folder = jobFolder(python);
  const app = await launch();
  await connect(app);
  await app.button('Paste a command line…').click();
  await app.page.keyboard.type(`PS ${folder}> cd a; cd b; python .\\run.py 'R&D, it''s'`);
  await expect(app.page.getByRole('checkbox', { name: 'helper.py' })).toBeChecked();
  await expect(app.dialog).toContainText("R&D, it's");
  await app.button('Use this command').click();
  await expect(box(app, 'Program')).toHaveValue('python3');
  await expect(box(app, 'Argument 1')).toHaveValue('run.py');
  await app.pick(join(folder, 'job.sub'));
  await app.button('Submit').click();
  await finished(app, '1 failed');
  await expect(app.page.getByRole('main')).toContainText(/Exit code 129/i);
  expect(readFileSync(join(folder, 'seen.txt'), 'utf8')).toBe("got R&D, it's");
});

test('a picked script gets its interpreter, a template’s gives way, and a container has a field', async ({
  launch,
}) => {
  test.skip(Boolean(noPool), noPool);
  const folder = jobFolder(python);
  const app = await launch();
  const { page } = app;
  async function startFrom(name) {
    await page.keyboard.press('Control+Shift+N');
    await page.getByRole('radio', { name }).check();
    await app.button('Use this template').click();
  }
  await connect(app);
  await startFrom(/^Python/);
  await app.step('Files');
  await box(app, 'Input 1').clear();
  await box(app, 'Input 1').pressSequentially('mine.py');
  await app.step('Program');
  await expect(box(app, 'Argument 3')).toHaveValue('mine.py');

  await app.pick(join(folder, 'a/b/run.py'));
  await app.button('Browse for the program').click();
  await expect(box(app, 'Argument 3')).toHaveValue('run.py');
  await app.button('Send it too').first().click();
  await expect.poll(() => app.text()).toContain('transfer_input_files = run.py, helper.py\n');
  await app.setText((await app.text()).replace('"WINDOWS"', '"LINUX"'));
  await app.button('Use Python on Linux').first().click();
  await app.pick(join(folder, 'a/b/job.sub'));
  await app.button('Submit').click();
  await finished(app, '1 failed');
  expect(readFileSync(join(folder, 'a/b/seen.txt'), 'utf8')).toBe('got 0');

  await startFrom(/^Container/);
  await box(app, 'Container image').clear();
  await box(app, 'Container image').pressSequentially('docker://r-base:4.4');
  await box(app, 'Program').clear();
  await box(app, 'Program').pressSequentially('Rscript');
  await app.button("Use the machines' Rscript").first().click();
  await app.step('Review');
  await expect(app.button(/Runs Rscript, which is in the image.*docker:\/\/r-base:4.4/)).toBeVisible();
});
