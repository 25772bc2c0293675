// Every kind of field, key by key. `fill` would put the whole text in at once, and miss what happens on the way.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';

const job = (lines = '') => `executable = /bin/true\nrequest_memory = 2 GB\n${lines}queue\n`;

let folder;
test.beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'perch-fields-'))));
test.afterEach(() => rmSync(folder, { recursive: true }));

/** What a typist does to the fields of one text, and what must hold after every key. */
function typist(app, kind = 'job') {
  const { page } = app;
  const { keyboard } = page;
  const text = () => app.text(kind);
  const box = (name, within = page) => within.getByLabel(name, { exact: true }).and(page.locator('input, textarea'));
  const state = (field) => field.evaluate((element) => [element.value, element === document.activeElement]);

  async function type(field, typed) {
    await field.focus();
    await keyboard.press('ControlOrMeta+A');
    if (!typed) await keyboard.press('Backspace');
    for (const [place, key] of [...typed].entries()) {
      await keyboard.type(key);
      expect(await state(field)).toEqual([typed.slice(0, place + 1), true]);
    }
  }

  const has = (part) => expect.poll(text).toContain(part);

  /** `shown` is what the field makes of it once it is left. */
  async function writes(field, typed, part, shown = typed) {
    await type(field, typed);
    await has(part);
    await expect(field).not.toHaveAttribute('aria-invalid');
    await field.blur();
    await expect(field).toHaveValue(shown);
  }

  /** The text is as it was, to the byte, and the field stays marked until Escape. */
  async function refuses(field, typed, message) {
    const [before, held] = [await text(), await field.inputValue()];
    await type(field, typed);
    await field.blur();
    await expect(field).toHaveAccessibleDescription(message);
    await expect(field).toHaveAttribute('aria-invalid', 'true');
    await expect(field).toHaveValue(typed);
    await expect.poll(text).toBe(before);
    await field.press('Escape');
    await expect(field).toHaveValue(held);
    await expect(field).not.toHaveAttribute('aria-invalid');
    await field.blur();
  }

  async function add(menu, name) {
    await app.button(menu).click();
    await page.getByRole('menuitem', { name }).click();
  }

  return { text, box, type, has, writes, refuses, add, keyboard };
}

test('the fields of the failure rules', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const { box, type, has, writes, refuses, add, text, keyboard } = typist(app);
  await app.setText(job('on_exit_remove = (ExitCode =!= 129) || NumJobStarts > 3\n'));
  await app.step('If it fails');
  await has('NumJobStarts > 3');

  await refuses(box('Most retries'), '3000', /from 1 to 1000/);
  await refuses(box('Most retries'), '', /whole number/);
  await writes(box('Exit codes'), '0xC0000135', '-1073741515');
  await writes(box('Exit codes'), '1-255', 'ExitCode <= 255');
  await refuses(box('Exit codes'), '1,500', /one code or several/);
  await writes(box('Exit codes'), '7 or 3', '3, 7}', '7, 3');
  await writes(box('Minutes apart'), '0,5', 'EnteredCurrentStatus >= 30', '0.5');
  await writes(box('Minutes apart'), '1 h', 'EnteredCurrentStatus >= 3600', '60');

  // In the middle of the text, the caret stays where it is.
  await box('Exit codes').focus();
  for (const key of ['Home', 'ArrowRight', ...'0-72']) await keyboard.press(key);
  await expect(box('Exit codes')).toHaveValue('70-72, 3');
  await has('{3, 70, 71, 72}');

  // A new rule is in no text yet, and must outlast a refusal. Its mark must outlast the rule above it.
  await add('Add a rule', 'An exit code');
  const added = box('Exit codes').last();
  await type(added, '5-');
  await app.button('Add a rule').click({ delay: 100 });
  await expect(page.getByRole('menuitem', { name: 'A crash' })).toBeVisible();
  await keyboard.press('Escape');
  await expect(added).toHaveAccessibleDescription(/as numbers/);
  await app.button('Remove this exit code rule').first().click();
  await expect(box('Exit codes')).toHaveValue('5-');
  await app.button('Remove this exit code rule').click();

  await add('Add a rule', 'Running too long');
  const unit = page.getByLabel('Time limit unit');
  await writes(box('Time limit'), '1:30', '> 5400', '1.5');
  await writes(box('Time limit'), '10 min', '> 600', '10');
  await expect(unit).toHaveValue('minutes');
  await unit.selectOption('hours');
  await has('> 36000');
  await writes(box('Time limit'), '90 min', '> 5400', '1.5');
  await refuses(box('Time limit'), '1,500', /1500 or 1\.5/);
  await type(box('Time limit'), '9000');
  await box('Time limit').blur();
  await expect(box('Time limit')).toHaveAccessibleDescription(/up to a year/);
  await unit.selectOption('minutes');
  await has('> 540000');

  await add('Add a rule', 'A crash');
  await writes(box('Minutes to avoid it'), '1:30 h', 'EnteredCurrentStatus > 5400', '90');
  await refuses(box('Minutes to avoid it'), '99999', /a week/);
  await add('Add a rule', 'Out of memory');
  await has('FirstRequestMemory');
  await refuses(box('Most doublings'), '12', /from 1 to 6/);

  // Escape takes back readable typing too.
  const before = await text();
  await type(box('Most doublings'), '4');
  await has('16 * FirstRequestMemory');
  await keyboard.press('Escape');
  await expect.poll(text).toBe(before);

  await app.step('Machines');
  await writes(box('Memory'), '0.5', '+FirstRequestMemory = 512', '512');
  await expect(page.getByLabel('Memory unit')).toHaveValue('MB');
  await refuses(box('Memory'), '', /above 0/);

  // A line that becomes a rule as it is typed stays a line until it is left.
  await app.setText(job('on_exit_hold = ExitCode > 100\n'));
  await app.step('If it fails');
  await has('ExitCode > 100');
  await refuses(box('on_exit_hold, as written'), 'ExitCode ==', /./);
  await type(box('on_exit_hold, as written'), 'ExitCode =?= 12');
  await has('on_exit_hold = ExitCode =?= 12');
  await keyboard.press('Tab');
  await expect(box('Exit codes')).toHaveValue('12');
});

test('the fields of the other steps', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const { box, type, has, writes, refuses, text, keyboard } = typist(app);
  await app.setText(job('environment = "A=1"\n'));
  await has('A=1');
  await writes(box('Program'), '"C:\\My tools\\a.exe"', 'executable = C:\\My tools\\a.exe\n', 'C:\\My tools\\a.exe');
  await refuses(box('Name of variable 1'), 'MY NAME', /without spaces/);
  await app.button('Add variable').click();
  await type(box('Value of variable 2'), 'x y');
  await expect(box('Name of variable 2')).toHaveAccessibleDescription(/Give this variable a name/);
  await writes(box('Name of variable 2'), 'B', "B='x y'");

  await app.step('Files');
  // A file that is dropped in the middle of typing joins the list, and the next key keeps it.
  writeFileSync(join(folder, 'mesh.dat'), '');
  await app.button('Type a name').click();
  await type(box('Input 1'), 'loads');
  await app.drop(page.getByText('Or drop files'), [join(folder, 'mesh.dat')]);
  await expect(box('Input 2')).toHaveValue('mesh.dat');
  await expect(box('Input 1')).toBeFocused();
  await keyboard.type('.csv');
  await expect(box('Input 1')).toHaveValue('loads.csv');
  await has('transfer_input_files = loads.csv, mesh.dat');
  await page.getByText('Leave some results').click();
  await writes(box('Fetch only'), '*.csv,  plots', 'perch-fetch: *.csv, plots', '*.csv, plots');
  await writes(box('Leave files larger than'), '1,5 gb', 'perch-leave-over: 1.5 GB', '1.5 GB');
  await refuses(box('Leave files larger than'), '1,500', /two ways/);

  await app.step('Runs');
  await writes(box('Number of runs'), '020', 'queue 20', '20');
  await refuses(box('Number of runs'), '1,500', /If you mean 1500/);
  await page.getByRole('radio', { name: 'Numbered folders' }).check();
  await writes(box('Folder name'), 'run $(Process)/a', 'initialdir = run $(Process)/a');
  await refuses(box('Folder name'), 'run', /where the number goes/);
  await page.getByRole('radio', { name: 'each name' }).check();
  await writes(box('Names'), 'wing\n\ntail', 'in (wing, tail)');

  await app.step('Machines');
  await writes(box('Memory'), '16 GB', 'request_memory = 16 GB', '16');
  await writes(box('Memory'), '0.5', 'request_memory = 0.5 GB');
  await writes(box('Disk'), '512 mb', 'request_disk = 512 MB', '512');
  await refuses(box('Memory'), '1,024', /1024 or 1\.024/);
  await refuses(box('Cores'), '4-8', /whole number/);
  await writes(box('Cores'), '$(n)', 'request_cpus = $(n)');
  await type(box('Cores'), '');
  await expect.poll(text).not.toContain('request_cpus');
  await refuses(box('Only on'), 'ws-0', /Press Enter here/);

  await app.button('Add a condition').click();
  await type(box('Attribute of condition 1'), 'TotalMemory');
  await type(box('Value of condition 1'), '16 GB');
  await keyboard.press('Enter');
  await has('TotalMemory == 16384');
  await refuses(box('Value of condition 1'), '16,000', /two ways/);
  await refuses(box('Attribute of condition 1'), 'Total Memory', /cannot be an attribute/);
  await app.button('Write an expression').click();
  await refuses(box('Expression of condition 2'), 'HasA ||', /./);
  await type(box('Expression of condition 2'), 'HasA || HasB');
  await keyboard.press('Enter');
  await has('(HasA || HasB)');
  await app.button('Write an expression').click();
  await keyboard.type('Mips > 1');
  await keyboard.press('F5');
  await keyboard.type('500\n');
  await has('Mips > 1500');

  // A change in the file itself ends the mark.
  await type(box('Memory'), '8x');
  await app.setText(job());
  await expect(box('Memory')).toHaveValue('2');
  await expect(page.getByRole('alert')).toHaveCount(0);

  await app.setText(job('requirements = SolverVersion == "2024"\n'));
  await type(box('Value of condition 1'), '2025');
  await keyboard.press('Enter');
  await has('SolverVersion == "2025"');
});

test('a marked field outlasts its step, and stops Save and Submit; shortcuts and Undo leave typing alone', async ({
  launch,
}) => {
  const file = join(folder, 'job.sub');
  writeFileSync(file, job('max_retries = 5\n'));
  const app = await launch({ file });
  const { page } = app;
  const { box, type, has, text, add, keyboard } = typist(app);
  const saved = () => readFileSync(file, 'utf8');
  const retries = box('Most retries');
  await has('max_retries = 5');
  await app.step('If it fails');

  await type(retries, '3000');
  await app.step('Review');
  await expect(page.getByRole('button', { name: /If it fails.*has an error/ })).toBeVisible();
  await app.screen('Pool');
  await app.screen('Build');
  await app.button('Submit').click();
  await expect(page.getByText('Not submitted.')).toBeVisible();
  await expect(retries).toBeFocused();
  await expect(retries).toHaveValue('3000');
  await keyboard.press('ControlOrMeta+S');
  await expect(page.getByText('Not saved.')).toBeVisible();

  // Undo drops the refused text, and no step of the history holds a part of it.
  await keyboard.press('ControlOrMeta+Z');
  await expect(retries).toHaveValue('5');
  await expect(app.button('Undo')).toBeDisabled();
  await expect(app.button('Redo')).toBeDisabled();

  // However slowly it is typed, an entry is one thing to undo.
  await keyboard.press('ControlOrMeta+A');
  await keyboard.type('12', { delay: 600 });
  await has('max_retries = 12');
  await keyboard.press('ControlOrMeta+Z');
  await expect(retries).toHaveValue('5');
  await keyboard.press('ControlOrMeta+Y');
  await expect(retries).toHaveValue('12');

  await add('Add a rule', 'An exit code');
  await type(box('Exit codes'), '1-2');
  await keyboard.press('ControlOrMeta+S');
  await expect.poll(saved).toContain('{1, 2}');
  await keyboard.type('55');
  await expect(box('Exit codes')).toHaveValue('1-255');

  // An expression waits for Enter, but not past a Save.
  await app.step('Preference');
  await type(box('Further rank'), '10 * HasMatlab');
  expect(await text()).not.toContain('HasMatlab');
  await keyboard.press('ControlOrMeta+S');
  await expect.poll(saved).toContain('10 * HasMatlab');
  await expect(box('Further rank')).toBeFocused();

  // What a refusal would take back must never land in a text that has replaced it.
  await app.step('If it fails');
  await type(retries.last(), '3000');
  writeFileSync(file, job('max_retries = 7\n'));
  await app.button('Reload').click();
  await expect(retries).toHaveValue('7');
  await type(retries, '3000');
  const other = join(folder, 'other.sub');
  writeFileSync(other, job('max_retries = 9\n'));
  await app.pick(other);
  await keyboard.press('ControlOrMeta+O');
  await expect(page).toHaveTitle(/^other\.sub/);
  await box('Program').press('End');
  await keyboard.type('r');
  await keyboard.press('ControlOrMeta+S');
  await expect.poll(() => readFileSync(other, 'utf8')).toBe(job('max_retries = 9\n').replace('true', 'truer'));
  expect(saved()).toBe(job('max_retries = 7\n'));
});

test('the fields of Pool rules', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const { box, type, writes, refuses, add, text, keyboard } = typist(app, 'rules');
  const section = (name) => page.getByRole('navigation', { name: 'Sections' }).getByRole('button', { name }).click();
  await app.screen('Pool rules');
  await app.button('Add a rule').click();
  await app.button('Add a condition').click();
  await type(box('Attribute of condition 1'), 'Memory');
  const value = box('Value of condition 1');
  await refuses(value, '1,500', /two ways/);
  await writes(value, '16', 'RequestMemory < 16384', '16 GB');
  await writes(value, '0.5', 'RequestMemory < 512', '0.5 GB');
  await writes(value, '16 GB', 'RequestMemory < 16384');
  await refuses(value, '', /Type an amount/);

  // A choice that the value does not suit marks the value.
  await type(box('Attribute of condition 1'), 'Cores');
  await keyboard.press('Tab');
  await expect(value).toHaveAccessibleDescription(/whole number/);
  await writes(value, '4', 'RequestCpus < 4');

  await app.button('Set an attribute').click();
  await type(box('Attribute of action 1'), 'Priority');
  await writes(box('Value of action 1'), '-10', 'SET JobPrio -10');
  await type(box('Attribute of action 1'), 'Project');
  await writes(box('Value of action 1'), '007 $(x) 1.50', '007 $');
  await refuses(box('Name of the rule'), 'a=b', /./);

  // The mark outlasts its rule's being closed, and stops Save.
  await type(value, '4x');
  await app.button(/^1\. /).click();
  await section('Try');
  await keyboard.press('ControlOrMeta+S');
  await expect(value).toBeFocused();
  await keyboard.press('Escape');

  await section(/limits/i);
  await add('Add a hold rule', /too long/i);
  await writes(box('Limit'), '36 h', '> 129600', '1.5');
  await refuses(box('Limit'), '1:30', /two ways/);
  await writes(box('Reason'), 'Too "long", 100% ', 'Too \\"long\\", 100%');
  await add('Add a hold rule', /disk/i);
  await writes(box('Limit').last(), '512 MB', 'DiskUsage > 524288', '0.5');

  await section(/prefer/i);
  await add('Add a preference', 'By a word');
  await writes(box('Word'), 'mesh', '"mesh"');
  await refuses(box('Word'), 'two words', /one word/);
  await writes(box('Points'), '2,5', '2.5 *', '2.5');
  await refuses(box('Points'), '1,000', /two ways/);
  await writes(box('Minutes that a job is safe'), '2 h', 'MAXJOBRETIREMENTTIME = 7200', '120');
  expect(await text()).toContain('RequestCpus < 4');
});

test("a dialog's OK waits for its marked fields", async ({ launch }) => {
  const app = await launch();
  const { box, type, add, keyboard } = typist(app);
  await app.step('Runs');
  await app.page.getByRole('radio', { name: 'A table' }).check();
  await add('Fill from', 'Ranges');
  await type(box('Values 1'), '1-20');
  await expect(app.button('Use 20 rows')).toBeVisible();
  await box('Values 1').blur();
  await type(box('Values 1'), '1,500');
  await app.button('Use 20 rows').click();
  await expect(box('Values 1')).toBeFocused();
  await keyboard.press('Escape');
  await expect(box('Values 1')).toHaveValue('1-20');
  await keyboard.press('Escape');
  await expect(app.dialog).toBeHidden();

  await app.screen('Settings');
  await app.button('Add a connection').click();
  await type(box('Host'), 'localhost');
  const place = await box('Port').boundingBox();
  await type(box('Port'), '2e1');
  await keyboard.press('Enter');
  await expect(box('Port')).toHaveAccessibleDescription(/from 1 to 65535/);
  await expect.poll(async () => Math.abs((await box('Port').boundingBox()).y - place.y)).toBeLessThan(1);
  await app.button('Save', app.dialog).click();
  await expect(box('Port')).toBeFocused();
  await app.button('Cancel', app.dialog).click();
});
