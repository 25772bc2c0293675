import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool, poolCommand } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, progress } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

const solver = `#!/bin/sh
echo "Solving $1"
touch residuals.txt
case $1 in
  coarse) exit 0 ;;
  twisted) echo '<b>Negative</b> cell volume' >&2; kill -SEGV $$ ;;
esac
for step in $(seq 300); do
  echo "step $step: residual 1e-$step" >>residuals.txt
  [ -e "$2/enough" ] && exit 0
  sleep 1
done
`;
const submitText = (folder) => `executable = solve.sh
arguments = $(mesh) ${folder}
output = $(mesh).out
error = $(mesh).err
should_transfer_files = YES
transfer_output_files = residuals.txt
request_memory = $(memory)
queue mesh, memory from (
  coarse, 32
  twisted, 32
  fine, 32
  huge, 900000
)
`;

test('a sweep is watched: a crash, live residuals, an eviction, a job that fits nowhere, and the chart', async ({
  launch,
}) => {
  const folder = jobFolder({ 'solve.sh': solver });
  writeFileSync(join(folder, 'wing.sub'), submitText(folder));
  const app = await launch({ file: join(folder, 'wing.sub') });
  const { page } = app;
  const pane = page.getByRole('region', { name: 'Job', exact: true });
  const output = pane.getByRole('region', { name: 'Job output' });
  const open = (name) => page.getByRole('row', { name }).click();
  const slowly = { timeout: 120_000 };
  await connect(app);
  await app.button('Submit').click();
  const cluster = /cluster (\d+)/.exec(await page.getByText(/· cluster \d+/).innerText())[1];
  try {
    for (const words of ['1 succeeded', '1 failed', '1 running', '1 waiting'])
      await expect(progress(app)).toContainText(words, slowly);

    await open(/twisted/);
    await expect(pane).toContainText('Crashed: segmentation fault (signal 11)');
    await expect(output).toHaveText('<b>Negative</b> cell volume');

    await open(/huge/);
    await expect(pane).toContainText(/memory.*64 GB/, slowly);

    await open(/fine/);
    await expect(output).toHaveText('Solving fine');
    await expect(pane).toContainText(/node-01\.example\.test.*Live/s);
    await pane.getByRole('radio', { name: 'File' }).check();
    await expect(output).toContainText('step 1:');
    const steps = (await output.innerText()).match(/step/g).length;
    await expect(output).toContainText(`step ${steps + 1}:`);

    poolCommand('ssh', `condor_vacate_job -fast ${cluster}.2`);
    await pane.getByText(/2 attempts\s+· \d.* lost to 1 eviction/).click(slowly);
    await expect(pane.getByRole('table', { name: 'Attempts' }).getByRole('row')).toHaveText([/Running/, /Evicted/]);
    writeFileSync(join(folder, 'enough'), '');
    await expect(app.button('Show in folder', pane)).toBeVisible(slowly);
    await expect(output).toContainText('step 1:');

    await page.getByRole('radio', { name: 'Chart' }).check();
    const chart = page.getByRole('application', { name: /memory against its run time/ });
    await expect(page.getByRole('list', { name: 'Legend' })).toContainText('Failed');
    await chart.press('Home');
    await chart.press('ArrowDown');
    await expect(chart).toContainText(`Job ${cluster}.1: failed`);
    await chart.press('Enter');
    await expect(pane.getByRole('heading')).toHaveText(`Job ${cluster}.1`);
  } finally {
    poolCommand('ssh', `condor_rm ${cluster}`);
  }
});
