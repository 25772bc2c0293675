import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';

test('a script saved on Windows is converted for Linux in one click', async ({ launch }) => {
  const home = mkdtempSync(join(tmpdir(), 'perch-'));
  writeFileSync(join(home, 'solve.sh'), '#!/bin/sh\r\necho "Größe"\r\n');
  writeFileSync(join(home, 'job.sub'), 'executable = solve.sh\nrequirements = OpSys == "LINUX"\nqueue\n');
  const app = await launch({ home, file: join(home, 'job.sub') });
  const convert = app.button('Convert it for Linux', app.page.getByRole('list', { name: 'Problems' }));
  await convert.click();
  await expect(convert).toBeHidden();
  expect(readFileSync(join(home, 'solve.sh'), 'utf8')).toBe('#!/bin/sh\necho "Größe"\n');
});

test('a condition takes its value from a column, in quotes where it is text', async ({ launch }) => {
  const app = await launch();
  const box = (part, number) => app.page.getByRole('combobox', { name: `${part} of condition ${number}` });
  await app.setText('executable = solve.exe\nqueue cores, kind from (\n4, X86_64\n8, X86_64\n)\n');
  await app.step('Machines');
  for (const [number, attribute, column] of [
    [1, 'TotalCpus', 'cores'],
    [2, 'FileSystemDomain', 'kind'],
  ]) {
    await app.button('Add a condition').click();
    await box('Attribute', number).fill(attribute);
    await box('Value', number).click();
    await app.page.getByRole('option', { name: `This run's ${column}` }).click();
    await expect(box('Value', number)).toHaveValue(`$(${column})`);
  }
  await expect(app.editor).toContainText('(TARGET.TotalCpus == $(cores)) && TARGET.FileSystemDomain == "$(kind)"');
  await app.step('Review');
  await expect(app.page.getByText('whose TotalCpus is $(cores).')).toBeVisible();
});

test('at 200 % the text is out of sight until an error or Find leads there', async ({ launch }) => {
  const app = await launch();
  await app.setText('executable = solve.exe\ntransfer_executable = false\nrequirements = (Memory >\nqueue\n');
  await app.resize(1280, 720, 2);
  await expect(app.editor).toBeHidden();
  await app.button(/^\d+ errors?$/).click();
  await expect(app.editor).toBeFocused();
  await app.page.getByRole('radio', { name: 'Forms' }).check();
  await expect(app.editor).toBeHidden();
  await app.page.keyboard.press('Control+F');
  await expect(app.page.getByRole('textbox', { name: 'Find' })).toBeFocused();
});
