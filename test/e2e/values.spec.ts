import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { testEngine } from '../support/engine.ts';
import { finishedRuns } from '../support/finished-runs.ts';
import { expect, test } from './support/app.ts';
import { audit } from './support/audit.ts';

const results = (vy) => ({
  'job.out': `${'assembling\n'.repeat(30_000)}iteration 1 residual = 0.5\niteration 2 residual = ${Math.abs(vy)}e-6\n`,
  'beam.dat': `
 displacements (vx,vy,vz) for set TIP and time  0.1000000E+01

        40  1.000000E-14  9.000000E+00  1.000000E-09
        41 -6.225576E-14${`${vy.toFixed(6)}E+00`.padStart(14)}  1.522131E-09

 forces (fx,fy,fz) for set TIP and time  0.1000000E+01

        41  1.000000E+00  7.000000E+02  2.000000E+00
`,
});

test('a value is picked by mouse and by keyboard, limited, renamed and removed', async ({ launch }, { outputDir }) => {
  test.setTimeout(180_000);
  const home = mkdtempSync(join(tmpdir(), 'perch-'));
  const engine = await testEngine({ home });
  const runs = [results(3.512), results(-7.25), { 'job.out': '' }];
  const { file } = finishedRuns(engine, runs, { comments: 'executable = solve\noutput = job.out' });
  await engine.close();
  const app = await launch({ home });
  const { page, dialog } = app;
  const saved = () => readFileSync(file, 'utf8');
  const name = dialog.getByRole('textbox', { name: 'Name' });
  const cases = dialog.getByRole('region', { name: 'In each case' });

  await app.screen('Jobs');
  await app.studies.first().click();
  await app.button('Add a value…').click();
  await dialog.getByRole('listbox').getByText('3.512000E+00').click();
  await expect(name).toHaveValue('vy');
  await expect(dialog).toContainText('Found in 2 of 3 cases');
  await expect(cases.getByRole('row', { name: 'c1' })).toContainText('-7.25');
  await expect(cases.getByRole('row', { name: 'c2' })).toContainText('beam.dat did not come back');
  await app.shot(join(outputDir, 'picker'));
  await audit(app, 'the picker');

  await dialog.getByText('Every row under').click();
  await dialog.getByRole('radio', { name: 'Greatest' }).check();
  await expect(dialog).toContainText('This gives 9, from another place than the 3.512000E+00 that you clicked');
  await dialog.getByText('Row 41 under').click();
  await name.fill('case');
  await expect(dialog).toContainText('A column or value is already called case');
  await name.fill('tip');
  await dialog.getByLabel('A case has failed unless').check();
  await dialog.getByLabel('Comparison').selectOption('over');
  await dialog.getByRole('textbox', { name: 'Limit' }).pressSequentially('1e-3');
  await app.button('Save', dialog).click();
  await expect(dialog).toBeHidden();
  expect(saved()).toMatch(/\n# perch-value: tip = last \/.* in beam\.dat\n# perch-success-value: tip > 1e-3\nqueue/);

  await expect(page.getByRole('row', { name: 'c0' })).toContainText(/Succeeded.*3\.512|3\.512.*Succeeded/);
  await expect(page.getByRole('row', { name: 'c1' })).toContainText('Failed');
  await app.shot(join(outputDir, 'table'));

  await app.screen('Build');
  await app.pick(file);
  await app.button('Open').click();
  await expect(app.tab('study.sub')).toBeVisible();
  await app.step('If it fails');
  await app.button('Add a limit').click();
  await page.getByRole('textbox', { name: 'Limit' }).last().pressSequentially('2e1');
  await expect(app.editor).toContainText('perch-success-value: tip < 2e1');
  await app.shot(join(outputDir, 'limits'));

  // The tab now has an unsaved edit, which the next value joins.
  await app.step('Files');
  await app.button('Add a value…').click();
  await dialog.getByLabel('File', { exact: true }).selectOption('output');
  await expect(dialog).toContainText('1 of 3');
  await dialog.getByRole('searchbox').fill('RESIDUAL');
  await page.keyboard.press('Shift+Enter');
  await expect(dialog).toContainText('3 of 3');
  await dialog.getByRole('listbox').focus();
  for (const key of ['ArrowLeft', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await expect(name).toHaveValue('residual');
  await expect(cases.getByRole('row', { name: 'c1' })).toContainText('7.25e-6');
  await name.press('Enter');
  await expect(app.editor).toContainText('perch-value: residual = last');
  await expect(app.editor).toContainText('tip < 2e1');
  expect(saved()).not.toContain('residual');
  await app.shot(join(outputDir, 'list'));

  await app.button('Edit tip').click();
  await expect(dialog).toContainText('c0 gives 3.512');
  await name.fill('deflection');
  await app.button('Save', dialog).click();
  await expect(app.editor).toContainText('perch-success-value: deflection < 2e1');

  await app.button('Edit deflection').click();
  await dialog.getByText('Edit the pattern').click();
  await dialog.getByRole('textbox', { name: 'Pattern' }).fill('41 \\S+');
  await expect(dialog).toContainText('has no group');
  await expect(app.button('Save', dialog)).toBeDisabled();
  await app.shot(join(outputDir, 'edit'));
  await app.button('Remove this value', dialog).click();
  await expect(app.editor).not.toContainText('deflection');
});
