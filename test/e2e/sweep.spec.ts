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
    [null, ' padded ', -4, { t: 'n', v: 45413, z: 'm/d/yy' }, 'C:\\My runs\\'],
  ];
  utils.book_append_sheet(book, utils.aoa_to_sheet([['old', 'rows']]), 'Scratch');
  utils.book_append_sheet(book, utils.aoa_to_sheet(cases), 'Cases');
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
    [0, 1, 2, 3].map((job) =>
      readFileSync(join(folder, `job-${job}.out`), 'utf8')
        .trimEnd()
        .split('\n'),
    ),
  ).toEqual([
    ['[wing, left]', '[--load=1.5]', '[007]', '[to "say "hi""]'],
    ["[O'Brien's  rib]", '[--load=2,25]', '[012]', '[to ""]'],
    ['[#3 Größe]', '[--load=0.3]', '[]', '[to "$(Process) costs 5$"]'],
    ['[ padded ]', '[--load=-4]', '[2024-05-01]', '[to "C:\\My runs\\"]'],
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
});
