import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool } from '../support/testbed.ts';
import { wrapAsMail } from '../support/wrapping.ts';
import { expect, test } from './support/app.ts';
import { connect, finished, machineCount } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

const solver = `#!/bin/sh
echo "$1 with $(cat wing.dat) on $(sed -n 's/^Machine = //p' "$_CONDOR_MACHINE_AD")"
`;

for (const kind of ['ssh', 'local']) {
  test(
    `three jobs built with the forms run on ws-02 by ${kind}, and rerun in one click after a restart`,
    { tag: kind === 'ssh' ? '@packaged' : [] },
    async ({ launch }) => {
      const folder = jobFolder({ 'solve.sh': solver, 'wing.dat': 'first mesh' });
      const outputs = () => [0, 1, 2].map((job) => readFileSync(join(folder, `runs/${job}/job.out`), 'utf8'));
      const ranWith = (mesh) => [0, 1, 2].map((job) => `load case ${job} with ${mesh} on "ws-02.example.test"\n`);
      const first = await launch();
      const control = (role, name) => first.page.getByRole(role, { name, exact: true });
      await connect(first, kind);

      await first.pick(join(folder, 'solve.sh'));
      await first.button(/^Browse/).click();
      await first.button('Add argument').click();
      await first.page.keyboard.type('load case $(Process)');
      await first.step('Files');
      await first.pick(join(folder, 'wing.dat'));
      await first.button(/^Add files/).click();
      await first.step('Runs');
      await control('textbox', 'Number of runs').fill('3');
      await first.step('Machines');
      await control('combobox', 'Only on').pressSequentially('ws-02');
      await first.page.getByRole('option', { name: /ws-02/ }).click();
      await expect(machineCount(first)).toContainText('1 of 4 machines fit');
      await first.step('Preference');
      await control('slider', 'Speed').press('End');
      await expect(first.editor).toContainText('KFlops');

      await first.pick(join(folder, 'wing.sub'));
      await first.button('Submit').click();
      await finished(first, '3 succeeded');
      expect(outputs()).toEqual(ranWith('first mesh'));
      await first.close();

      writeFileSync(join(folder, 'wing.dat'), 'second mesh');
      const app = await launch({ home: first.home });
      await app.screen('Jobs');
      await app.button('Resubmit').click();
      await expect(app.submissions).toHaveCount(2);
      await expect(app.page.getByText('Earlier results have moved to')).toBeVisible({ timeout: 180_000 });
      await finished(app, '3 succeeded');
      expect(outputs()).toEqual(ranWith('second mesh'));
      const [kept] = globSync('Results*/**/0/job.out', { cwd: folder });
      expect(readFileSync(join(folder, kept), 'utf8')).toBe(ranWith('first mesh')[0]);
    },
  );
}

test('a hand-written file with 20 folders and a ..\\ log runs over SSH', async ({ launch }) => {
  const cases = Array.from({ length: 20 }, (_, job) => job);
  const folder = jobFolder({
    ...Object.fromEntries(cases.map((job) => [`case-${job}/In Put.txt`, `load ${job}`])),
    'solve.sh': '#!/bin/sh\nmkdir plots; tr a-z A-Z <"In Put.txt" >plots/result.txt\n',
    'cases.sub': [
      'Executable = SOLVE.sh',
      'InitialDir = case-$(Process)',
      'Log = ..\\solve.log',
      'Transfer_Input_Files = ./',
      'Transfer_Output_Files = ./',
      'Requirements = (OpSys == "WINNT51" || OpSys == "WINDOWS" || OpSys == "LINUX") && Arch == "X86_64"',
      'Queue 20',
    ].join('\r\n'),
  });
  const app = await launch({ file: join(folder, 'cases.sub') });
  await connect(app);
  await app.page.keyboard.press('Control+Enter');
  await finished(app, '20 succeeded');
  for (const job of cases) {
    expect(readFileSync(join(folder, `case-${job}/plots/result.txt`), 'utf8')).toBe(`LOAD ${job}`);
    expect(existsSync(join(folder, `case-${job}/SOLVE.sh`))).toBe(false);
  }
  expect(readFileSync(join(folder, 'solve.log'), 'utf8').match(/Job terminated\./g)).toHaveLength(20);
});

test('a job that was wrapped by an e-mail is pasted, takes the offered fixes, and gets its results', async ({
  launch,
}) => {
  const cases = Array.from({ length: 20 }, (_, job) => job);
  const folder = jobFolder({
    ...Object.fromEntries(cases.map((job) => [`case-${job}/load.txt`, `load ${job}`])),
    // Every tenth job finds no licence at its first start.
    'solve.sh': `#!/bin/sh
case $1 in *7) grep -q '^NumJobCompletions = 0' "$_CONDOR_JOB_AD" && exit 129 ;; esac
echo "$(cat load.txt): $*" >result.txt
`,
  });
  const meant = [
    '# Twenty load cases, each in its own folder. A job that finds no licence ends with 129 and must run again.',
    'Executable = solve.sh',
    'Arguments = $(Process) --tolerance 1e-6 --steps 200 --report every-tenth-step --units=mm',
    'InitialDir = case-$(Process)',
    'Log = ..\\solve.log',
    'Transfer_Input_Files = load.txt',
    'Should_Transfer_Files = YES',
    'Request_Memory = 32 MB',
    'Requirements = (OpSys == "WINNT51" || OpSys == "WINDOWS" || OpSys == "LINUX") && Arch == "X86_64" && Memory >= 32',
    'on_exit_remove = (ExitBySignal == TRUE) || (ExitCode != 129)',
    'Queue 20',
    '',
  ].join('\n');
  const app = await launch();
  const problems = app.page.getByRole('list', { name: 'Problems' });
  await connect(app);
  await app.setText(wrapAsMail(meant, 72, '\r\n').replace('remove = ', 'remove =\r\n'));
  await app.button('Join the wrapped lines', problems).click();
  await expect.poll(() => app.text()).toBe(meant);

  await app.pick(join(folder, 'cases.sub'));
  await app.button('Save').click();
  for (const fix of ['Stop after 5 attempts', 'Use /']) {
    await app.button(fix, problems).click();
    await expect(app.button(fix, problems)).toBeHidden();
  }
  await expect(problems.getByRole('img', { name: 'Error' })).toHaveCount(0);
  await app.button('Submit').click();
  await finished(app, '20 succeeded');

  for (const job of cases) {
    expect(readFileSync(join(folder, `case-${job}/result.txt`), 'utf8')).toBe(
      `load ${job}: ${job} --tolerance 1e-6 --steps 200 --report every-tenth-step --units=mm\n`,
    );
  }
  expect(readFileSync(join(folder, 'solve.log'), 'utf8').match(/return value 129/g)).toHaveLength(2);
  expect(readFileSync(join(folder, 'cases.sub'), 'utf8')).toBe(await app.text());
});
