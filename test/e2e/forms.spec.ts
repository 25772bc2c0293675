import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from './support/app.ts';

let folder;
test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'perch-forms-'));
  const files = [
    'solve.exe',
    'solve.LINUX_X86_64.exe',
    'data/my wing.dat',
    'loads.csv',
    'mesh.msh',
    'left wing/in.txt',
    'tail/in.txt',
  ];
  for (const name of [...files, 'more.rsp']) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), name === 'more.rsp' ? '-loads loads.csv\r\n' : name);
  }
});
test.afterAll(() => rmSync(folder, { recursive: true }));

const box = (app, name) => app.page.getByRole('textbox', { name, exact: true });
const radio = (app, name) => app.page.getByRole('radio', { name });
const expectLines = (app, ...lines) =>
  expect.poll(async () => (await app.text()).split('\n')).toEqual(expect.arrayContaining(lines));

test('a newcomer builds a job from a pasted command, with the forms alone', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  await app.button('Paste a command line…').click();
  await expect(app.dialog).toBeVisible();
  await page.keyboard.insertText('set THREADS=4 && solve -i "data\\my wing.dat" @more.rsp -o result.csv > screen.txt');
  await app.pick(folder);
  await app.button('Change the folder').click();
  await expect(page.getByRole('checkbox', { name: 'loads.csv' })).toBeChecked();
  await expect(page.getByRole('checkbox', { name: 'result.csv' })).not.toBeChecked();
  await app.button('Use this command').click();
  await expectLines(
    app,
    'executable = solve.exe',
    `arguments = "-i 'my wing.dat' @more.rsp -o result.csv"`,
    'environment = "THREADS=4"',
    'output = screen.txt',
    'transfer_input_files = data/my wing.dat, more.rsp, loads.csv',
  );
  await expect(box(app, 'Value of variable 1')).toHaveValue('4');

  await page.getByRole('checkbox', { name: 'for each platform' }).check();
  const versions = page.getByRole('list', { name: 'Versions of the program' }).getByRole('listitem');
  await expect(versions.filter({ hasText: 'LINUX_X86_64' })).toContainText('Found');
  await expect(versions.filter({ hasText: 'WINDOWS_X86_64' })).toContainText('Not found');
  await versions.last().scrollIntoViewIfNeeded();
  await page.getByRole('checkbox', { name: 'for each platform' }).uncheck();

  await app.step('Files');
  await app.drop(page.getByText('Or drop files'), [join(folder, 'mesh.msh')]);
  await expect(box(app, 'Input 4')).toHaveValue('mesh.msh');
  await app.button('Remove input 3').click();

  await app.step('Runs');
  await radio(app, 'each folder').check();
  await app.pick([join(folder, 'tail'), join(folder, 'left wing')]);
  await app.button('Add folders…').click();
  await expectLines(
    app,
    'initialdir = $(folder)',
    '  left wing',
    'transfer_input_files = ./, ../data/my wing.dat, ../more.rsp, ../mesh.msh',
  );
  await expect(page.getByRole('group', { name: 'That makes 2 jobs' })).toContainText('in tail');
  await radio(app, 'A number of runs').check();
  await expectLines(app, 'transfer_input_files = data/my wing.dat, more.rsp, mesh.msh');
  await radio(app, 'each folder').check();
  await expect(box(app, 'Folders')).toHaveValue('left wing\ntail');

  await app.step('If it fails');
  await app.page.getByRole('group', { name: 'Failure rule' }).getByLabel('What to do').selectOption('retry');
  await box(app, 'Most retries').fill('2');
  await radio(app, 'When a job fails').check();
  await box(app, 'E-mail address').fill('me@example.test');
  await expectLines(app, 'max_retries = 2', 'notification = Error', 'notify_user = me@example.test');

  await app.step('Review');
  await app.button(/Runs once for each of 2 folders: left wing and tail/).click();
  await expect(radio(app, 'each folder')).toBeChecked();
});

test('typing keeps its place, and the text and the forms follow each other', async ({ launch }) => {
  const app = await launch();
  const { keyboard } = app.page;
  await box(app, 'Program').pressSequentially('C:\\Program Files\\Solver\\solve.exe');
  await expect(app.page.getByText('Do the machines have it too?')).toBeVisible();
  await radio(app, 'already on the machines').check();

  await app.button('Add argument').click();
  await keyboard.type(`it's "a" b\n\ncase.dat`);
  for (let left = 0; left < 4; left++) await keyboard.press('ArrowLeft');
  for (const key of ['Tab', 'Enter']) await keyboard.press(key);
  await expect(app.page.getByRole('menuitem', { name: 'Job number' })).toBeFocused();
  await keyboard.press('Enter');
  await keyboard.type('x');
  await expect(box(app, 'Argument 2')).toHaveValue('');
  await expectLines(
    app,
    'executable = C:\\Program Files\\Solver\\solve.exe',
    'transfer_executable = false',
    `arguments = "'it''s ""a"" b' case$(Process)x.dat"`,
  );

  await app.step('Files');
  await radio(app, 'Only what I name').check();
  await box(app, 'Result 1').pressSequentially('./out/a b.csv');
  await app.page.getByText('Printed output, logs').click();
  await app.step('Runs');
  await radio(app, 'each name').check();
  await box(app, 'Names').pressSequentially('wing\n\nleft tail\n');
  await expect(box(app, 'Names')).toHaveValue('wing\n\nleft tail\n');
  await expectLines(app, 'transfer_output_files = ./out/a b.csv', 'queue name from (', '  wing', '  left tail');

  await app.setText('# mine\nQueue 2\n'.replace('Queue', 'Arguments  = "a"\nQueue'));
  await app.editor.getByText('Arguments').click();
  for (const key of ['End', 'ArrowLeft']) await keyboard.press(key);
  await keyboard.type(` 'b c`);
  await expect(app.page.getByLabel('Argument 1', { exact: true })).toHaveValue('a');
  await app.editor.blur();
  const raw = box(app, 'arguments, as written');
  await raw.fill(`"a 'b c'"`);
  await expect(raw).toBeFocused();
  await raw.blur();
  await expect(box(app, 'Argument 2')).toHaveValue('b c');
  await expect.poll(() => app.text()).toBe(`# mine\nArguments  = "a 'b c'"\nQueue 2\n`);
});
