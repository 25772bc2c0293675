import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { withSiteConfig } from '../support/site.ts';
import { jobFolder, noPool, poolCommand } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

test('a snippet made in the window routes three real jobs as shown, with and without late materialization', async ({
  launch,
}) => {
  const project = `wing-${randomUUID().slice(0, 8)}`;
  const job = `executable = run.sh
requirements = TARGET.OpSys isnt undefined && TARGET.Arch isnt undefined
request_cpus = $(cores)
request_memory = $(memory)
request_disk = 9000
+Project = "${project}"
queue cores, memory from (
  1 2048
  2 128
  2 2048
)
`;
  const folder = jobFolder({ 'run.sh': '#!/bin/sh\n', 'job.sub': job });
  const app = await launch({ file: `${folder}/job.sub` });
  const { page } = app;
  const rules = page.getByRole('list', { name: 'Rules' }).locator('> li');
  const section = (name) => app.button(name, page.getByRole('navigation', { name: 'Sections' })).click();
  const enter = async (label, text) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  };
  const addRule = async (name, conditions, machine) => {
    await app.button('Add a rule').click();
    await enter('Name of the rule', name);
    for (const [index, [attribute, value]] of [['Project', project], ...conditions].entries()) {
      await app.button('Add a condition').click();
      await enter(`Attribute of condition ${index + 1}`, attribute);
      await page.getByLabel(`Value of condition ${index + 1}`).pressSequentially(value);
    }
    await app.button('Send to machines').click();
    await enter('Send it to one of these machines', machine);
    await expect(rules.last()).toContainText(`send it to ${machine}.example.test`);
  };
  await connect(app);

  await app.screen('Pool rules');
  await addRule('Rest', [], 'node-01');
  await addRule('Licensed', [['Licence', 'solver']], 'ws-xp');
  await addRule('Light', [['Memory', '1']], 'ws-02');
  await addRule('Small', [['Cores', '2']], 'ws-01');
  // Small jobs would now meet Light too.
  await app.button('Set an attribute').click();
  await enter('Attribute of action 2', 'Memory');
  await enter('Value of action 2', 'lots');
  await expect(page.getByRole('alert').filter({ hasText: 'Type an amount' })).toBeVisible();
  await enter('Value of action 2', '128 MB');
  await expect(rules.last()).toContainText(/Never reached\s*Rest takes every job/);

  await app.button(/^Move Small/).press('ArrowUp');
  await app.button(/^3\. Small/).click();
  await app.button(/^Move Rest/).dragTo(rules.last());
  await expect(rules).toContainText(['1. Licensed', '2. Small', '3. Light', '4. Rest']);
  await expect(page.getByText('Never reached')).toHaveCount(0);

  await section('Try');
  const shown = [/1 core, 2 GB\s*Small/, /2 cores, 128 MB\s*Light/, /2 cores, 2 GB\s*Rest/];
  const tried = (name) => page.getByRole('group', { name }).locator('summary');
  await expect(tried('The job in Build')).toHaveText(shown);
  await app.pick(`${folder}/rules.config`);
  await app.button('Save').click();
  await expect(page.getByText('rules.config').first()).toBeVisible();

  await withSiteConfig(readFileSync(`${folder}/rules.config`, 'utf8'), async () => {
    for (const [late, text] of [job, `max_materialize = 3\n${job}`].entries()) {
      await app.screen('Build');
      await app.setText(`+Late = ${late}\n${text}`);
      await app.button(late ? 'Submit again' : 'Submit').click();
      await expect
        .poll(() => ran(project, late), { timeout: 120_000 })
        .toEqual([
          `0 ws-01.example.test 128 undefined`,
          `1 ws-02.example.test 128 undefined`,
          `2 node-01.example.test 2048 undefined`,
        ]);
      await finished(app, '3');
    }
  });

  await app.screen('Pool rules');
  await expect(tried('Jobs from the history')).toHaveText([...shown, ...shown]);
  await expect(page.getByRole('listitem', { name: 'Licensed' })).toContainText('Takes none of these');
});

function ran(project, late) {
  const constraint = `Project == "${project}" && Late == ${late} && isUndefined(JobMaterializeLimit) == ${!late}`;
  const columns = ['ProcId', 'splitSlotName(LastRemoteHost)[1]', 'RequestMemory', 'RouteTaken'];
  const rows = poolCommand(
    'admin',
    'condor_history',
    '-scanlimit',
    '500',
    '-constraint',
    constraint,
    '-af',
    ...columns,
  );
  return rows.trim().split('\n').sort();
}
