import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FREE_SLOT_AT_ONCE, jobFolder, noPool, poolCommand, testbed } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { audit } from './support/audit.ts';
import { connect, progress } from './support/pool.ts';

const JOB = `executable = solve.sh
arguments = $(part) --speed $(speed)
environment = "SOLVER_THREADS=2"
transfer_input_files = mesh.dat, missing.dat
output = result.txt
requirements = OpSys == "LINUX" && Arch == "X86_64" && Machine != "gpu-01.example.test" && KFlops > 1000
rank = Memory
request_memory = 2 GB
max_retries = 3
periodic_hold = JobStatus == 2 && time() - EnteredCurrentStatus > 3600
queue part, speed from (
  wing, 10
  tail, 20
)
`;

const RULES = `JOB_TRANSFORM_NAMES = Small
JOB_TRANSFORM_Small @=end
  REQUIREMENTS RequestCpus < 4
  SET Size "small"
@end
JOB_TRANSFORM_Old = [ set_Size = "large" ]
RANK = 10 * (TARGET.Owner =?= "alice")
SYSTEM_PERIODIC_HOLD = JobStatus == 2 && time() - EnteredCurrentStatus > 86400
`;

async function auditDialog(app, name) {
  await expect(app.dialog).toBeVisible();
  await audit(app, name);
  await app.page.keyboard.press('Escape');
}

async function choose(app, menu, item) {
  await app.button(menu).first().click();
  await app.page.getByRole('menuitem', { name: item }).click();
}

test('the builder: every step and dialog', async ({ launch }) => {
  const folder = jobFolder({ 'solve.sh': '#!/bin/sh\necho "$@"\n', 'mesh.dat': 'fine', 'wing.sub': JOB });
  const app = await launch({ file: join(folder, 'wing.sub') });
  const { page } = app;
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('missing.dat');
  for (const step of await page.getByRole('navigation', { name: 'Steps' }).getByRole('button').all()) {
    await step.click();
    await page.locator('details').evaluateAll((all) => all.forEach((details) => (details.open = true)));
    await audit(app, `step ${(await step.innerText()).split('\n')[0]}`);
  }

  await app.step('Runs');
  await app.button('Fill from').click();
  await audit(app, 'a menu');
  await page.getByRole('menuitem', { name: 'Pasted cells' }).click();
  await app.dialog.getByRole('textbox').first().fill('part\tspeed\nnose\t2,5\nfin\t30\n');
  await auditDialog(app, 'pasted cells');
  await choose(app, 'Fill from', 'Ranges');
  await auditDialog(app, 'ranges');
  await app.pick(folder);
  await choose(app, 'Fill from', 'folder');
  await auditDialog(app, 'a folder as a table');
  await app.button('Open the table larger').click();
  await auditDialog(app, 'the large table');

  await app.step('Program');
  await app.button('Paste a command line…').click();
  await page.keyboard.insertText('./solve.sh mesh.dat > result.txt');
  await auditDialog(app, 'a pasted command');
  await app.button('Edit the script…').click();
  await auditDialog(app, 'a script');
  await choose(app, 'Templates', 'Save as template');
  await auditDialog(app, 'saving a template');
  await choose(app, 'Templates', 'from a template');
  await auditDialog(app, 'templates');
  await app.pick(join(jobFolder({ 'ansi.sub': Buffer.from('# Fl\xfcgel\n', 'latin1') }), 'ansi.sub'));
  await app.button('Open').click();
  await expect(app.dialog).toContainText('ANSI');
  await auditDialog(app, 'choosing an encoding');
  await app.setText('executable = /bin/true\nrequest_memory = 9000 GB\nqueue\n');
  await app.step('Machines');
  await expect(app.button(/^Ask for/).first()).toBeVisible();
  await audit(app, 'no machine fits');
  await page.keyboard.press('Control+Enter');
  await auditDialog(app, 'submitting with no connection');
});

test('the first start, Pool, Pool rules and Settings', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  await audit(app, 'the first start');
  await app.setText('executable = /bin/true\nshould_transfer_files = YES\nqueue 2\n');
  await app.screen('Jobs');
  await audit(app, 'no jobs');

  await app.screen('Pool');
  await expect(page.getByRole('gridcell').first()).not.toBeEmpty();
  await audit(app, 'the pool');
  await app.button(/^Can start it/).click();
  await page.getByRole('gridcell').first().click();
  await expect(app.button('Run here')).toBeVisible();
  await audit(app, 'a machine');

  await app.screen('Pool rules');
  await audit(app, 'no rules');
  await app.pick(join(jobFolder({ 'site.config': RULES }), 'site.config'));
  await app.button('Open').click();
  await app.button(/^1\. Small/).click();
  for (const section of await page.getByRole('navigation', { name: 'Sections' }).getByRole('button').all()) {
    await section.click();
    await audit(app, `rules ${(await section.innerText()).split('\n')[0]}`);
  }
  await app.button('Where it goes').click();
  await auditDialog(app, 'where rules go');

  await app.screen('Settings');
  await audit(app, 'no connections');
  await app.button('Add a connection').click();
  await app.button('Save', app.dialog).click();
  await audit(app, 'an SSH connection');
  await page.getByRole('radio', { name: 'This computer' }).check();
  await auditDialog(app, 'a local connection');
});

const SOLVER = `#!/bin/sh
echo "Solving $1"; seq 400000 >field.csv
case $1 in
  tail) echo 'Element 812 has a negative volume' >&2; exit 3 ;;
  wing | fin) sleep 240 ;;
esac
`;

const SWEEP = `# perch-leave-over: 1 MB
executable = solve.sh
arguments = $(part)
output = $(part).out
error = $(part).err
transfer_output_remaps = "field.csv = $(part).csv"
request_memory = $(memory)
request_disk = 8 MB
periodic_hold = JobStatus == 2 && ProcId == 3 && RequestMemory < 100
periodic_hold_subcode = 102
${FREE_SLOT_AT_ONCE}
queue part, memory from (
  nose, 32
  tail, 32
  wing, 32
  fin, 32
  body, 900000
)
`;

test('logging in, and jobs in every state', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const file = join(jobFolder({ 'solve.sh': SOLVER, 'plane.sub': SWEEP }), 'plane.sub');
  const app = await launch({ file });
  const { page } = app;
  const pane = page.getByRole('region', { name: 'Job', exact: true });
  const slowly = { timeout: 120_000 };
  await connect(app);
  await app.button('Submit').click();
  const cluster = /cluster (\d+)/.exec(await page.getByText(/· cluster \d+/).innerText())[1];
  const byHand = `by-hand-${cluster}`;
  try {
    poolCommand('ssh', `condor_submit -batch-name ${byHand} executable=/bin/true hold=true /dev/null -queue 1`);
    await app.screen('Settings');
    await app.button('Test').click();
    await expect(page.getByText('It works')).toBeVisible();
    await audit(app, 'a tested connection');
    await app.button('Shared storage…').click();
    await auditDialog(app, 'shared storage');
    await app.button('Space used…').click();
    await expect(app.dialog.getByRole('row').first()).toBeVisible();
    await auditDialog(app, 'space used');
    await app.button('Add a connection').click();
    await page.getByLabel('Host', { exact: true }).fill(`${testbed.user}@localhost:${testbed.port}`);
    await page.getByRole('radio', { name: 'Password' }).check();
    await app.button('Test', app.dialog).click();
    await expect(app.dialog).toContainText('SHA256:');
    await audit(app, 'a host key');
    await app.button('Trust and connect').click();
    await page.locator('input[type=password]').waitFor();
    await auditDialog(app, 'a password');
    await app.button('Cancel').click();

    await app.screen('Jobs');
    for (const words of ['1 succeeded', '1 failed', '1 running', '1 held', '1 waiting'])
      await expect(progress(app)).toContainText(words, slowly);
    await audit(app, 'jobs');
    await choose(app, 'Other choices', 'Raise to another amount');
    await auditDialog(app, 'raising a limit');
    const table = page.getByRole('grid', { name: 'Jobs' });
    const { y } = await table.boundingBox();
    const panes = { tail: 'negative volume', wing: 'Solving wing', body: '64 GB' };
    for (const [name, words] of Object.entries(panes)) {
      await page.getByRole('row', { name }).click();
      await expect(pane).toContainText(words, slowly);
      expect((await table.boundingBox()).y, 'selecting a job leaves the table where it is').toBe(y);
      await audit(app, `the job ${name}`);
    }
    await app.button('Close the job').click();
    await app.button('1 failed').click();
    await page.getByRole('radio', { name: 'Chart' }).check();
    await audit(app, 'the chart');
    await app.button('Choose…').click();
    await auditDialog(app, 'results left behind');
    await choose(app, 'Other ways to run it again', 'Edit and resubmit');
    await auditDialog(app, 'resubmitting');
    writeFileSync(file, SWEEP.replace('8 MB', '16 MB'));
    await app.button('Resubmit failed').click();
    await expect(app.dialog).toContainText('changed after this was submitted');
    await auditDialog(app, 'a changed file');
    await app.button('Remove all').click();
    await auditDialog(app, 'a question');
    await app.button('Submitted elsewhere').click();
    await page.getByRole('row', { name: byHand }).click();
    await audit(app, 'jobs submitted elsewhere');
  } finally {
    poolCommand('ssh', `condor_rm -constraint 'ClusterId == ${cluster} || JobBatchName == "${byHand}"'`);
  }
});
