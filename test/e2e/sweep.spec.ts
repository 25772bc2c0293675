import { utils, write } from '@e965/xlsx';
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished } from './support/pool.ts';

const echo = `#!/bin/sh\nprintf '[%s]\\n' "$@"\n`;

function awkwardWorkbook() {
  const book = utils.book_new();
  const cases = [
    ['Wing study, second round'],
    [],
    [null, 'Case name', 'Load (kN)', 'Mesh', 'Output'],
    [null, 'wing, left', 1.5, '007', 'say "hi"'],
    [],
    [null, "O'Brien's  rib", '2,25', { t: 'n', v: 12, z: '000' }],
    [null, '#3 Größe', { t: 'n', v: 0.1 + 0.2, f: '0.1+0.2' }, null, '$(Process) costs 5$'],
    [null, 'filtered out', 9, 9, 9],
    [null, ' padded ', { t: 'n', v: -0.125, z: '0%' }, { t: 'n', v: 45413, z: 'm/d/yy' }, 'C:\\My runs\\'],
  ];
  utils.book_append_sheet(book, utils.aoa_to_sheet([['old', 'rows']]), 'Scratch');
  utils.book_append_sheet(
    book,
    { ...utils.aoa_to_sheet(cases), '!rows': Object.assign([], { 7: { hidden: true } }) },
    'Cases',
  );
  book.Workbook = { Sheets: [{ Hidden: 1 }, { Hidden: 0 }] };
  return write(book, { type: 'buffer', bookType: 'xlsx' });
}

async function fillFrom(app, source) {
  await app.button('Fill from').click();
  await app.page.getByRole('menuitem', { name: source }).click();
}

async function openTable(app) {
  await app.step('Runs');
  await app.page.getByRole('radio', { name: /^A table/ }).check();
}

const answer = (app, question, name) =>
  app.dialog.getByRole('radiogroup', { name: question }).getByRole('radio', { name, exact: true }).check();

/** Through the system's clipboard, as Excel's cells come. */
async function paste(app, text) {
  await app.electron.evaluate(({ clipboard }, copied) => clipboard.writeText(copied), text);
  await app.page.keyboard.press('ControlOrMeta+V');
}

const rowsOf = (app) => async () =>
  /from \(\n([^]*)\n\)/
    .exec(await app.text())?.[1]
    .split('\n')
    .map((row) => row.trim())
    .filter((row) => !row.startsWith('#'));

test('an awkward workbook becomes jobs that echo its cells exactly', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const folder = jobFolder({ 'echo.sh': echo });
  writeFileSync(join(folder, 'cases.xlsx'), awkwardWorkbook());
  const app = await launch();
  await connect(app);
  await app.pick(join(folder, 'echo.sh'));
  await app.button(/^Browse/).click();

  await openTable(app);
  await app.pick(join(folder, 'cases.xlsx'));
  await fillFrom(app, /^Excel/);
  await expect(app.dialog).toContainText('Left out 1 row above the table');
  await expect(app.button('Use 4 rows')).toBeDisabled();
  await app.dialog.getByRole('radio', { name: 'Keep 2,25' }).check();
  await expect(app.button('Use 4 rows')).toBeDisabled();
  await answer(app, /Row 8, “filtered out.*hidden/, 'Leave out');
  await app.button('Use 4 rows').click();

  await app.step('Program');
  for (const argument of ['$(Case_name)', '--load=$(Load_kN)', '$(Mesh)', 'to "$(my_Output)"']) {
    await app.button('Add argument').click();
    await app.page.keyboard.type(argument);
  }
  await app.pick(join(folder, 'wing.sub'));
  await app.button('Submit').click();
  await finished(app, '4 succeeded');
  expect(
    [1, 2, 3, 4].map((row) =>
      readFileSync(join(folder, `runs/case0${row}/job.out`), 'utf8')
        .trimEnd()
        .split('\n'),
    ),
  ).toEqual([
    ['[wing, left]', '[--load=1.5]', '[007]', '[to "say "hi""]'],
    ["[O'Brien's  rib]", '[--load=2,25]', '[012]', '[to ""]'],
    ['[#3 Größe]', '[--load=0.3]', '[]', '[to "$(Process) costs 5$"]'],
    ['[ padded ]', '[--load=-0.125]', '[2024-05-01]', '[to "C:\\My runs\\"]'],
  ]);
});

test('a folder’s files combine with a range, take an edit, and are saved beside the job', async ({ launch }) => {
  const folder = jobFolder({
    'job.sub': 'executable = echo.sh\nqueue\n',
    'echo.sh': echo,
    'in/c10.dat': '',
    'in/c2.dat': '',
  });
  const app = await launch({ file: join(folder, 'job.sub') });
  await openTable(app);
  await app.page.getByRole('checkbox', { name: 'A folder for each case' }).uncheck();
  await app.pick(join(folder, 'in'));
  await fillFrom(app, /^A folder/);
  await app.button('Use 2 rows').click();
  await fillFrom(app, /^Ranges/);
  await app.dialog.getByRole('textbox', { name: 'Name 1' }).fill('seed');
  await app.dialog.getByRole('textbox', { name: 'Values 1' }).fill('001 to 150');
  await app.dialog.getByRole('radio', { name: /^Combine/ }).check();
  await app.button('Use 300 rows').click();
  await expect(app.editor).toContainText('.items');

  const before = await app.editor.textContent();
  await app.page.getByRole('gridcell', { name: '002' }).click();
  await app.page.keyboard.type('x y\n');
  await expect(app.editor).not.toHaveText(before);
  await app.step('Machines');
  await app.button('Take Memory from a column').click();
  await app.page.getByRole('menuitem', { name: /seed/ }).click();
  await expect(app.editor).toContainText('request_memory = $(seed)');
  await app.page.keyboard.press('Control+S');
  await expect
    .poll(() => readFileSync(join(folder, 'job.sub'), 'utf8'))
    .toMatch(/queue file, name, seed from job-\w+\.items/);
  const [items] = globSync('job-*.items', { cwd: folder });
  const rows = readFileSync(join(folder, items), 'utf8').trimEnd().split('\n');
  expect([rows.length, rows[1], rows.at(-1)]).toEqual([300, 'in/c2.dat, c2, x y', 'in/c10.dat, c10, 150']);

  // A cell that is still being typed is saved too, though a long table reaches the text late.
  await app.step('Runs');
  await app.page.getByRole('gridcell', { name: '003' }).click();
  await app.page.keyboard.type('last');
  await app.page.keyboard.press('Control+S');
  const savedRows = () => {
    const [name] = /job-\w+\.items/.exec(readFileSync(join(folder, 'job.sub'), 'utf8'));
    return readFileSync(join(folder, name), 'utf8');
  };
  await expect.poll(savedRows).toContain('in/c2.dat, c2, last\n');
});

test('every paste and append is asked about alike, and rows come and go with the mouse', async ({ launch }) => {
  const folder = jobFolder({ 'job.sub': 'executable = echo.sh\nqueue\n', 'echo.sh': echo });
  writeFileSync(join(folder, 'more.csv'), Buffer.from('part;name\r\n-;kN\r\nFl\xFCgel;12,000\r\n', 'latin1'));
  const app = await launch({ file: join(folder, 'job.sub') });
  const cell = (name) => app.page.getByRole('gridcell', { name, exact: true }).last();
  const withoutName = (row) => row.replace(/^case\d+, /, '');
  const expectRows = (...rows) => expect.poll(async () => (await rowsOf(app)())?.map(withoutName)).toEqual(rows);
  await openTable(app);

  await cell('').click();
  await paste(app, '1,5\r\n2,5\r\n');
  await expect(app.button('Use 2 rows')).toBeDisabled();
  await answer(app, /decimal comma/, 'Change to 1.5');
  await app.button('Use 2 rows').click();
  await expectRows('1.5', '2.5');

  await app.button('Row').click();
  await paste(app, '2,75\twing\r\n13%\ttail\r\n');
  await answer(app, /decimal comma/, 'Change to 2.75');
  await expect(app.button('Paste 2 rows')).toBeDisabled();
  await answer(app, /percentage/, 'Change to 0.13');
  await app.button('Paste 2 rows').click();
  await expectRows('1.5, $(NIL)', '2.5, $(NIL)', '2.75, wing', '0.13, tail');

  await app.page.getByRole('textbox', { name: 'Name of column 3' }).fill('part');
  await app.page.keyboard.press('Enter');
  await app.pick(join(folder, 'more.csv'));
  await fillFrom(app, /^Excel/);
  await app.button(/^Open as Western European/).click();
  await app.dialog.getByRole('radio', { name: 'Add below its rows' }).check();
  await answer(app, /thousands/, 'Change to 12000');
  await app.button('Add 1 row').click();
  await expectRows('1.5, $(NIL)', '2.5, $(NIL)', '2.75, wing', '0.13, tail', '12000, Flügel');

  await app.button('Open the table larger').click();
  await cell('2.5').click();
  await paste(app, '1 500\r\n');
  await answer(app, /thousands/, 'Change to 1500');
  await app.button('Paste 1 row').click();
  await app.page.keyboard.press('ArrowRight');
  await paste(app, 'rib\r\n\r\nspar\r\n');
  await expectRows('1.5, $(NIL)', '1500, rib', '2.75, $(NIL)', '0.13, spar', '12000, Flügel');
  await app.button('Remove row 1', app.dialog).click();
  await app.dialog.getByRole('rowheader').getByText('2', { exact: true }).click();
  await app.dialog
    .getByRole('rowheader')
    .getByText('3', { exact: true })
    .click({ modifiers: ['Shift'] });
  await app.button('Remove rows 2 to 3', app.dialog).last().click();
  await app.button('Done').click();
  await expect.poll(rowsOf(app)).toEqual(['case02, 1500, rib', 'case05, 12000, Flügel']);

  for (const typed of ['0.5\n', '0,75\n']) {
    await app.button('Row').click();
    await app.page.keyboard.type(typed);
  }
  await expect(app.page.getByText('has both 0.5 and 0,75')).toBeVisible();
  await app.button('Use decimal points').click();
  await expectRows('1500, rib', '12000, Flügel', '0.5, $(NIL)', '0.75, $(NIL)');

  await cell('rib').click();
  await app.page.keyboard.type('$$(Arch)\n');
  const refused = app.page.getByRole('textbox', { name: 'part, row 1' });
  await cell('12000').click();
  await expect(refused).toHaveValue('$$(Arch)');
  await expect(refused).toHaveAccessibleDescription(/HTCondor cannot pass on/);
  await refused.selectText();
  await app.page.keyboard.type('keel');
  await app.page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => readFileSync(join(folder, 'job.sub'), 'utf8')).toContain('1500, keel');
  const heading = app.page.getByRole('textbox', { name: 'Name of column 3' });
  await heading.selectText();
  await app.page.keyboard.type('name\n');
  await expect(heading).toHaveAccessibleDescription(/Another column is named name/);
  await app.page.keyboard.type(' (old)\n');
  await expect(heading).toHaveValue('name_old');
});

test('a CSV file that HTCondor would misread is read as a table, and its jobs get its cells', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const job = (list) =>
    `executable = echo.sh\narguments = $(name) $(load)\noutput = ${list}-$(Process).out\nqueue name,load from ${list}.csv\n`;
  const folder = jobFolder({
    'echo.sh': echo,
    'job.sub': job('commas'),
    'commas.csv': '\uFEFFname,load\r\nleft wing,10\r\n"tail, upper",20\r\n,\r\n,\r\n',
    'semicolons.csv': 'wing;10,5\r\ntail;20,5\r\n',
  });
  const results = (list) =>
    globSync(`${list}-*.out`, { cwd: folder })
      .sort()
      .map((name) => readFileSync(join(folder, name), 'utf8'));
  const app = await launch({ file: join(folder, 'job.sub') });
  await connect(app);

  await app.step('Runs');
  await expect(app.page.getByText('HTCondor misreads commas.csv').first()).toBeVisible();
  await app.button('Read it as a table').first().click();
  await expect(app.button('Read it as a table')).toHaveCount(0);
  await app.button('Submit').click();
  await finished(app, '2 succeeded');
  expect(results('commas')).toEqual(['[left wing]\n[10]\n', '[tail, upper]\n[20]\n']);

  await app.screen('Build');
  await app.setText(job('semicolons'));
  await app.step('Review');
  await app.button('Read it as a table').first().click();
  await answer(app, /decimal comma/, 'Change to 10.5');
  await app.button('Use 2 rows').click();
  await expect.poll(rowsOf(app)).toEqual(['wing, 10.5', 'tail, 20.5']);
  await app.button('Submit').click();
  await expect
    .poll(() => results('semicolons'), { timeout: 180_000 })
    .toEqual(['[wing]\n[10.5]\n', '[tail]\n[20.5]\n']);
});

test('lines pasted into the list of names get the table’s questions', async ({ launch }) => {
  const app = await launch();
  const names = app.page.getByRole('textbox', { name: 'Names' });
  await app.step('Runs');
  await app.page.getByRole('radio', { name: /^One run for each name/ }).check();
  await names.click();
  await paste(app, '1,5\r\n2,5\r\n');
  await answer(app, /decimal comma/, 'Change to 1.5');
  await app.button('Paste 2 rows').click();
  await expect(names).toHaveValue('1.5\n2.5');

  await names.press('ControlOrMeta+Home');
  await paste(app, '12,000\r\n');
  await answer(app, /thousands/, 'Change to 12000');
  await app.button('Paste 1 row').click();
  await expect(names).toHaveValue('12000\n1.5\n2.5');

  await names.selectText();
  await paste(app, 'name\tload\r\nwing\t3\r\ntail\t4\r\n');
  await app.button('Paste 2 rows').click();
  await expect.poll(rowsOf(app)).toEqual(['wing, 3', 'tail, 4']);
});
