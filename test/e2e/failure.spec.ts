import { readFileSync } from 'node:fs';
import { jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished } from './support/pool.ts';

const job = (lines) => `executable = /bin/true\nrequest_memory = 1 GB\n${lines}queue\n`;

test('a hand-written retry reads as a sentence, and more rules are built beside it', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const rule = (name) => page.getByRole('group', { name: `${name} rule` });
  async function add(name) {
    await app.button('Add a rule').click();
    await page.getByRole('menuitem', { name }).click();
  }
  await app.setText(job('on_exit_remove = (ExitBySignal == TRUE) || (ExitCode != 129)\n'));
  await app.step('If it fails');
  await expect(rule('Exit code').getByLabel('Exit codes')).toHaveValue('129');
  await expect(rule('Exit code')).toContainText('with no limit');
  await app.button('Limit it to 5 times').click();
  await rule('Exit code').getByLabel('Minutes apart').fill('2');

  await add('An exit code');
  await page.keyboard.type('1 or 129');
  await expect(rule('Exit code').getByRole('alert')).toContainText('129 is named twice');
  await rule('Exit code').last().getByLabel('Exit codes').fill('1 or 2');
  await rule('Exit code').last().getByLabel('What to do').selectOption('hold it for me');
  for (const name of ['A crash', 'Running too long', 'Out of memory']) await add(name);
  await rule('Eviction').getByLabel('What to do').selectOption('continue from restart files');

  await app.step('Review');
  for (const sentence of [
    'exit code 129, it goes back to the queue, at most 5 times, 2 min apart.',
    'exit code 1 or 2, it is held for you.',
    'crashes, it goes back to the queue, at most 2 times.',
    'A retry keeps off the machine that it last ran on',
    'runs for over 4 h, it is held for you.',
    'twice as much, up to 4 times the first amount.',
    'continues from its restart files.',
  ]) {
    await expect(page.getByText(sentence)).toBeVisible();
  }
});

test('the what-happens table follows the file, and takes a case of your own', async ({ launch }) => {
  const app = await launch();
  await app.setText('executable = solve.bat\non_exit_remove = (ExitBySignal == TRUE) || (ExitCode != 129)\nqueue\n');
  await app.step('If it fails');
  const row = (name) => app.page.getByRole('table', { name: 'What happens' }).getByRole('row', { name });
  await expect(row('Exit code 129')).toContainText('Loops for ever');
  await app.page.getByRole('textbox', { name: 'Another case' }).fill('0xC0000135');
  await app.page.keyboard.press('Enter');
  await expect(row('Exit code 0xC0000135')).toContainText('Failed');
  await app.setText('executable = solve.bat\non_exit_hold = ExitCode =!= 0\nqueue\n');
  await expect(row('Exit code 0xC0000135')).toContainText('Held');
  await app.button('Remove the case Exit code 0xC0000135').click();
  await expect(row('Exit code 0xC0000135')).toHaveCount(0);
});

test('the memory rule never asks for more than a machine of the pool has', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const text = `executable = run.sh
requirements = OpSys =!= undefined && Arch =!= undefined
request_memory = 40 GB
output = out.txt
queue
`;
  const folder = jobFolder({ 'run.sh': '#!/bin/sh\ngrep ^MostRequestMemory "$_CONDOR_JOB_AD"\n', 'job.sub': text });
  const app = await launch({ file: `${folder}/job.sub` });
  const { page } = app;
  const rule = page.getByRole('group', { name: 'Memory rule' });
  async function add() {
    await app.step('If it fails');
    await app.button('Add a rule').click();
    await page.getByRole('menuitem', { name: 'Out of memory' }).click();
  }
  await expect.poll(() => app.text()).toBe(text);
  await add();
  await expect(rule).toContainText('up to 160 GB, and it would wait for ever if no machine has that');

  await connect(app);
  await expect(rule).toContainText('no machine for this job has over 64 GB');
  await app.button('Remove this memory rule').click();
  await add();
  await expect(rule).toContainText('From 40 GB up to 64 GB, the most that a machine for this job has');
  await app.step('Machines');
  await page.getByRole('textbox', { name: 'Memory', exact: true }).fill('64');
  await app.step('If it fails');
  await expect(rule).toContainText('It starts at 64 GB and no machine for this job has more, so it is held');

  // Back to the rule that was written with no pool.
  for (let step = 0; step < 3; step++) await app.button('Undo').click();
  await expect(rule).toContainText('up to 160 GB');
  await app.button('Submit').click();
  await finished(app, '1 succeeded');
  expect(readFileSync(`${folder}/out.txt`, 'utf8')).toBe('MostRequestMemory = 65536\n');
  expect(readFileSync(`${folder}/job.sub`, 'utf8')).toContain('+MostRequestMemory = 65536');
});
