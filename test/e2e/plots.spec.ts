import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { testEngine } from '../support/engine.ts';
import { finishedRuns } from '../support/finished-runs.ts';
import { jobFolder, noPool, poolCommand } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { audit } from './support/audit.ts';
import { connect, progress } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

const solver = `#!/bin/sh
steps() { for step in $(seq $1 $2); do echo "Iteration $step of 50  residual = $((load * 7 + \${#metal})).0E-$((step / 4 + 1))"; done; }
load=$1 metal=$2
steps 1 3
[ $load$metal = 30steel ] && exit 1
if [ $load$metal = 20steel ]; then
  for tick in $(seq 600); do [ -e "$3/more" ] && break; sleep 0.5; done
  steps 4 25
  for tick in $(seq 600); do [ -e "$3/enough" ] && break; sleep 0.5; done
  steps 26 50
else steps 4 50; fi
`;
const submitText = (folder) => `executable = solve.sh
arguments = $(load) $(metal) ${folder}
output = $(load)-$(Process).out
should_transfer_files = YES
request_memory = 32
queue load, metal from (
${[10, 20, 30].flatMap((load) => [`  ${load}, steel`, `  ${load}, <b>{a|tin}`]).join('\n')}
)
`;

/** The size of the clipboard's picture, and the colour of its corner. */
const copied = ({ electron }) =>
  electron.evaluate(async ({ clipboard, nativeImage }) => {
    const pasted = async () => (await (await clipboard.read())[0].getType('image/png')).arrayBuffer();
    const image = clipboard.readImage?.() ?? nativeImage.createFromBuffer(Buffer.from(await pasted()));
    return { ...image.getSize(), corner: [...image.toBitmap().subarray(0, 4)] };
  });

test('progress and a residual are picked in a running job, and the study is plotted', async ({ launch }) => {
  const folder = jobFolder({ 'solve.sh': solver });
  const file = join(folder, 'wing.sub');
  writeFileSync(file, submitText(folder));
  const app = await launch({ file });
  const { page } = app;
  const slowly = { timeout: 120_000 };
  const pane = page.getByRole('region', { name: 'Job', exact: true });
  const bar = page.getByRole('progressbar', { name: 'Work done' });
  async function pick(what, number) {
    await app.button('Pick', pane).click();
    await page.getByRole('menuitem', { name: what }).click();
    await app.dialog.getByRole('option', { name: 'Iteration 3 ' }).getByText(number, { exact: true }).last().click();
  }
  await connect(app);
  await app.button('Submit').click();
  const cluster = /cluster (\d+)/.exec(await page.getByText(/· cluster \d+/).innerText())[1];
  try {
    await expect(progress(app)).toContainText(/4 succeeded.*1 failed.*1 running/s, slowly);
    await expect(bar).toHaveAttribute('aria-valuenow', '83');
    await page.getByRole('row', { name: /20, steel/ }).click();

    await test.step('a running job counts by its progress number', async () => {
      await pick('Pick the progress number', '3');
      await expect(app.dialog).toContainText('at 3 of 50: 6 % done');
      await audit(app, 'the progress number');
      await app.button('Use it').click();
      await expect(pane).toContainText(/Done\s*6 %/, slowly);
      await expect(bar).toHaveAttribute('aria-valuetext', /^84 % done · .* left/);
      expect(readFileSync(file, 'utf8')).toMatch(/^# perch-progress: \/.*\/ in output$/m);
    });

    await test.step('a value plots live, through an eviction', async () => {
      await pick('Pick a value', '145.0E-1');
      await expect(app.dialog.getByRole('textbox', { name: 'Name' })).toHaveValue('residual');
      await app.button('Save', app.dialog).click();
      await pane.getByRole('radio', { name: 'Plot' }).check();
      const curve = pane.getByRole('application');
      await expect(curve).toHaveAccessibleName('residual: 3 readings, the last 14.5', slowly);
      await expect(pane.getByRole('checkbox', { name: 'Log' })).toBeChecked();
      poolCommand('ssh', `condor_vacate_job -fast ${cluster}.2`);
      await expect(pane).toContainText('2 attempts', slowly);
      writeFileSync(join(folder, 'more'), '');
      await expect(curve).toHaveAccessibleName('residual: 28 readings, the last 0.0000145', slowly);
      await expect(pane.getByRole('list', { name: 'Legend' })).toHaveText(/Attempt 1\s*Attempt 2/);
      await audit(app, 'a live value');
      writeFileSync(join(folder, 'enough'), '');
      await expect(curve).toHaveAccessibleName('residual: 53 readings, the last 1.45e-11', slowly);
      await expect(bar).toHaveAttribute('aria-valuenow', '100');
    });

    await test.step('the study’s plot', async () => {
      await app.studies.first().click();
      await app.button('Plot').click();
      const region = page.getByRole('region', { name: 'Plot', exact: true });
      const plot = region.getByRole('application');
      await expect(plot).toHaveAccessibleName('residual against load, by metal: 5 cases');
      await expect(region.getByRole('listitem')).toHaveText(['steel', '<b>{a|tin}']);
      await expect(region).toContainText('Left out: 1 failed.');
      await region.getByRole('checkbox', { name: 'Failed cases' }).check();
      await expect(plot).toHaveAccessibleName(/6 cases/);

      for (const key of ['Home', 'ArrowDown', 'End', 'Enter']) await plot.press(key);
      await expect(plot).toContainText(/load: 30\s+residual: 2.2e-11\s+metal: <b>\{a\|tin\}/);
      const selected = page.getByRole('row', { selected: true });
      await expect(selected).toContainText(/30.*tin/s);
      await audit(app, 'the study’s plot');
      await plot.press('ArrowLeft');
      const ring = await plot.locator('.pointed').boundingBox();
      await page.mouse.click(ring.x + ring.width / 2, ring.y + ring.height / 2);
      await expect(selected).toContainText(/20.*tin/s);
      await plot.press('+');
      await app.button('Show all', region).click();

      await page.emulateMedia({ colorScheme: 'dark' });
      await app.button('Copy the picture', region).click();
      await expect.poll(() => copied(app)).toEqual({ width: 1800, height: 1080, corner: [255, 255, 255, 255] });
      const picture = join(folder, 'picture.png');
      await app.pick(picture);
      await app.button('Save the picture…', region).click();
      await expect(page.getByText(`Saved ${picture}`)).toBeVisible();
      expect(readFileSync(picture, 'latin1')).toMatch(/^.PNG/);
    });
  } finally {
    poolCommand('ssh', `condor_rm ${cluster} 2>/dev/null || true`);
  }

  await test.step('a thousand cases are drawn as shapes, and three thousand as dots', async () => {
    await app.close();
    const engine = await testEngine();
    const runs = Array.from({ length: 3000 }, (_, at) => ({ 'job.out': `lift ${Math.sin(at * at)}\nstep ${at}\n` }));
    const comments = ['lift', 'step'].map((name) => `# perch-value: ${name} = last /${name} (\\S+)/ in output`);
    finishedRuns(engine, runs, { folder: jobFolder({}), comments: comments.join('\n') });
    await engine.close();
    const large = await launch({ home: engine.home });
    await large.screen('Jobs');
    await large.button('Plot').click();
    const plot = large.page.getByRole('application');
    const bluePixels = () =>
      plot
        .locator('canvas')
        .evaluateAll((layers) =>
          layers
            .map((layer) => layer.getContext('2d').getImageData(0, 0, layer.width, layer.height).data)
            .reduce((sum, data) => sum + data.filter((red, at) => at % 4 === 0 && data[at + 2] > red + 100).length, 0),
        );
    await expect(plot).toHaveAccessibleName(/3,000 cases/, slowly);
    await expect.poll(bluePixels, slowly).toBeGreaterThan(15_000);
    await large.page.getByLabel('Filter the cases').fill('step < 1000');
    await expect(plot).toHaveAccessibleName(/1,000 cases/);
    await large.page.emulateMedia({ forcedColors: 'active' });
    await expect.poll(bluePixels, slowly).toBe(0);
    await large.page.emulateMedia({ forcedColors: 'none' });
    await expect.poll(bluePixels, slowly).toBeGreaterThan(15_000);
  });
});
