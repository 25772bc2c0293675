import { withSiteConfig } from '../support/site.ts';
import { noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect } from './support/pool.ts';

test('the forms say what they can’t show, and which jobs they reach', async ({ launch }) => {
  const app = await launch();
  const step = (name) => app.page.getByRole('region', { name, exact: true });
  await app.setText(`executable = solve.exe
WIN = OpSys == "WINDOWS"
requirements = $(WIN) && Arch == "X86_64"
should_transfer_files = YES
when_to_transfer_output = ON_EXIT_OR_EVICT
request_memory = 2 GB
queue
request_memory = 4 GB
queue
`);
  await app.step('Machines');
  await expect(step('Machines')).toContainText('allows only Windows');
  await expect(step('Machines')).not.toContainText('any system');

  const memory = app.page.getByRole('textbox', { name: 'Memory', exact: true });
  await memory.selectText();
  await memory.pressSequentially('48');
  await expect(step('Machines')).toContainText('only for the jobs queued above line 8');
  await expect.poll(() => app.text()).toContain('request_memory = 48 GB\nqueue\nrequest_memory = 4 GB\nqueue');
  await app.button('Use this for all jobs').click();
  await expect.poll(() => app.text()).toContain('request_memory = 48 GB\nqueue\nqueue');

  await app.step('Runs');
  await expect(step('Runs')).toContainText('only the first of 2 queue statements');
  await app.step('If it fails');
  await expect(app.page.getByRole('row', { name: /^The machine is taken back/ })).toContainText('Continues');

  await app.setText('executable = solve.exe\nrequirements = $(WIN) $(AND_MORE)\nqueue\n');
  await app.step('Machines');
  await expect(step('Machines')).toContainText('waits until it can read');
  await expect(step('Machines')).not.toContainText('With nothing ticked');
});

test('the licensed solver is offered the pool’s limits, and is told when there are none', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const app = await launch();
  const runs = app.page.getByRole('region', { name: 'Runs', exact: true });
  const shared = runs.getByRole('textbox', { name: 'Shared with everyone’s jobs' });
  await connect(app);
  await app.page.keyboard.press('ControlOrMeta+Shift+N');
  await app.page.getByRole('radio', { name: /^Licensed solver/ }).check();
  await app.button('Use this template').click();
  await app.step('Runs');
  await expect(runs).toContainText('The pool defines no shared limits, so this holds no job back');
  await app.button('Take it out', runs).click();
  await expect(runs).toContainText('This pool defines no shared limits');

  await withSiteConfig('ABAQUS_LIMIT = 2', async () => {
    await app.page.keyboard.press('F5');
    await runs.getByRole('checkbox', { name: 'abaqus at most 2 in the whole pool' }).check();
  });
  await expect.poll(() => app.text()).toContain('concurrency_limits = abaqus\n');
  await shared.press('End');
  await shared.pressSequentially(':3');
  await expect(runs).toContainText('only 2, so none will start');

  const atOnce = runs.getByRole('textbox', { name: 'At most this many at once' });
  await atOnce.selectText();
  await atOnce.pressSequentially('2.5');
  await shared.press('End');
  await shared.pressSequentially('x');
  await expect(runs.getByRole('alert')).toHaveText([/limit’s name/, /whole number/]);
  await expect.poll(() => app.text()).toMatch(/max_materialize = 4\n.*limits = abaqus:3\n/s);
});
