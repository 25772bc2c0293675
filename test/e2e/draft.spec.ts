import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';

function savedFile(content) {
  const file = join(mkdtempSync(join(tmpdir(), 'perch-file-')), 'wing.sub');
  writeFileSync(file, content);
  return file;
}

test('a newcomer starts on the sample pool, and Submit asks for a connection', async ({ launch }) => {
  const app = await launch();
  await expect(app.page).toHaveTitle(/Perch/);
  await expect(app.button(/Sample pool/)).toBeVisible();
  await expect(app.page.getByRole('status', { name: 'Machines that fit' })).toContainText(/\d+ of \d+ machines fit/);
  await app.button('Submit').click();
  await expect(app.dialog).toContainText('Where should it run?');
});

test('a draft survives a crash, and New asks before dropping it', async ({ launch }) => {
  const text = 'executable = solve.bat\n# half-typed\nrequirements = (OpSys ==';
  const first = await launch();
  await first.setText(text);
  await expect.poll(() => first.text()).toBe(text);
  await first.crash();

  const app = await launch({ home: first.home });
  await expect(app.editor).toContainText('# half-typed');
  await app.button('New').click();
  await app.button('Cancel', app.dialog).click();
  expect(await app.text()).toBe(text);
  await app.button('New').click();
  await app.button('Don’t save').click();
  await expect(app.editor).not.toContainText('half-typed');
});

test('editing keeps a Windows file’s encoding and line ends, and can be undone', async ({ launch }) => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const original = '# Flügel\r\nExecutable\t= a.bat\r\nx = 1\r\ny = 2\r\nQUEUE';
  const file = savedFile(utf16(original));
  const app = await launch({ file });
  await expect(app.editor).toContainText('Flügel');
  const { keyboard } = app.page;
  const press = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
  };

  await app.editor.focus();
  await press('Control+Home', 'End', 'End', '!', 'Enter', '#', 'ArrowRight', 'End', 'Delete', 'Enter');
  await press('ArrowDown', 'Home', 'Backspace', ';', 'Alt+ArrowUp', 'Control+s');
  const edited = '# Flügel!\r\n#\r\nx = 1;y = 2\r\nExecutable\t= a.bat\r\nQUEUE';
  await expect.poll(() => readFileSync(file, 'utf16le')).toBe(`\ufeff${edited}`);

  while (await app.button('Undo').isEnabled()) await press('Control+z');
  await press('Control+s');
  await expect.poll(() => readFileSync(file).equals(utf16(original))).toBe(true);
});

test('a file that changes on disk is offered for reloading', async ({ launch }) => {
  const file = savedFile('executable = a.bat\nqueue\n');
  const app = await launch({ file });
  await expect(app.editor).toContainText('a.bat');
  writeFileSync(file, 'executable = b.bat\nqueue\n');
  await app.button('Reload').click();
  await expect(app.editor).toContainText('b.bat');
});

test('an ANSI file is refused by name, and left as it is', async ({ launch }) => {
  const bytes = Buffer.from('executable = fl\xfcgel.bat\nqueue\n', 'latin1');
  const file = savedFile(bytes);
  const app = await launch({ file });
  await expect(app.page.getByRole('alert')).toContainText('ANSI');
  await expect(app.editor).not.toContainText('gel.bat');
  expect(readFileSync(file).equals(bytes)).toBe(true);
});
