import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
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

test('a draft survives a crash, and closing asks before dropping it', async ({ launch }) => {
  const text = 'executable = solve.bat\n# half-typed\nrequirements = (OpSys ==';
  const first = await launch();
  await first.setText(text);
  await expect.poll(() => first.text()).toBe(text);
  await first.crash();

  const app = await launch({ home: first.home });
  await expect(app.editor).toContainText('# half-typed');
  await app.page.keyboard.press('Control+w');
  await app.button('Cancel', app.dialog).click();
  expect(await app.text()).toBe(text);
  await app.page.keyboard.press('Control+w');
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

test('an ANSI file opens in the encoding that is named, is saved in it, and is remembered', async ({ launch }) => {
  const ansi = (text) => Buffer.from(text, 'latin1');
  const text = '# Flügel\r\nexecutable = /bin/true\r\narguments = $(name)\r\nqueue name from names.csv\r\n';
  const file = savedFile(ansi(text));
  writeFileSync(join(dirname(file), 'names.csv'), Buffer.from('b3f3649f0d0a', 'hex'));
  const first = await launch({ file });
  const { page } = first;
  await expect(first.dialog).toContainText(/wing.sub is saved as “ANSI”.*line 1.*# Flügel/);
  await first.button('Open as Western European (Windows)').click();
  await expect(first.editor).toContainText('Flügel');

  await first.step('Runs');
  await first.button(/^Choose its encoding/, page.getByRole('region', { name: 'Runs', exact: true })).click();
  await first.dialog.getByLabel('Encoding').selectOption({ label: 'Central European (Windows)' });
  await expect(first.dialog.getByRole('status')).toHaveText('łódź');
  await first.button('Open as Central European (Windows)').click();
  await expect(page.getByRole('gridcell').first()).toHaveText('łódź');
  await first.button('Show a job’s values').click();
  await expect(page.getByRole('region', { name: 'The job’s values' })).toContainText(/arguments\s*łódź/);
  writeFileSync(join(dirname(file), 'names.csv'), 'mended\r\n');
  await page.keyboard.press('F5');
  await expect(page.getByRole('gridcell').first()).toHaveText('mended');

  await first.editor.press('Control+Home');
  await page.keyboard.press('End');
  await page.keyboard.insertText(' groß');
  await page.keyboard.press('Control+s');
  const saved = ansi(text.replace('Flügel', 'Flügel groß'));
  await expect.poll(() => readFileSync(file)).toEqual(saved);
  await first.button('New').click();
  await expect(first.editor).not.toContainText('Flügel');
  await first.close();

  const app = await launch({ file, home: first.home });
  await expect(app.editor).toContainText('Flügel groß');
  await app.editor.press('Control+Home');
  await app.page.keyboard.press('End');
  await app.page.keyboard.insertText(' Ω');
  await app.page.keyboard.press('Control+s');
  await expect(app.dialog).toContainText('has no “Ω” (line 1)');
  expect(readFileSync(file)).toEqual(saved);
  await app.button('Save as UTF-8').click();
  await expect.poll(() => readFileSync(file, 'utf8')).toContain('# Flügel groß Ω\r\n');
});

test('a wrong encoding can be corrected, for a job and for a CSV file', async ({ launch }) => {
  const polish = (text) => Buffer.from(text.replace('ł', '\xb3'), 'latin1');
  const file = savedFile(polish('executable = ław.bat\nqueue\n'));
  const rows = savedFile(polish('part,load\nława,1\nwing,2\n'));
  const app = await launch({ file });
  const correct = async (from, to, within) => {
    await app.button(from, within).click();
    await app.dialog.getByLabel('Encoding').selectOption({ label: to });
    await app.button(`Open as ${to}`).click();
  };
  await app.button('Open as Western European (Windows)').click();
  await expect(app.editor).toContainText('³aw.bat');
  await correct('Western European (Windows)', 'Central European (Windows)');
  await expect(app.editor).toContainText('ław.bat');
  await expect(app.page.getByRole('list', { name: 'Problems' })).toContainText('ław.bat was not found');

  await app.step('Runs');
  await app.page.getByRole('radio', { name: /table/i }).check();
  await app.pick(rows);
  await app.button('Fill from').click();
  await app.page.getByRole('menuitem', { name: 'Excel or CSV file' }).click();
  await app.button('Open as Central European (Windows)').click();
  await expect(app.dialog).toContainText('ława');
  await correct('Central European (Windows)', 'Western European (Windows)', app.dialog);
  await expect(app.dialog).toContainText('³awa');
});

test('an ANSI script and ANSI pool rules keep their encoding, until a letter needs UTF-8', async ({ launch }) => {
  const file = savedFile('executable = run.sh\nqueue\n');
  const [script, rules] = ['run.sh', 'site.config'].map((name) => join(dirname(file), name));
  writeFileSync(script, '#!/bin/sh\ncat Fl\xfcgel.dat', 'latin1');
  writeFileSync(rules, '# Gr\xfc\xdfe', 'latin1');
  const app = await launch({ file });
  const { keyboard } = app.page;
  async function append(name, words) {
    await app.page.getByRole('textbox', { name, exact: true }).press('Control+End');
    await keyboard.insertText(words);
  }

  await app.button('Edit the script…').click();
  await app.button(/^Open as Western/).click();
  await append('Script', ' ß');
  await app.button('Save', app.dialog).click();
  await expect.poll(() => readFileSync(script, 'latin1')).toBe('#!/bin/sh\ncat Flügel.dat ß');
  await app.button('Edit the script…').click();
  await append('Script', ' Ω');
  await app.button('Save', app.dialog).click();
  await app.button('Save as UTF-8').click();
  await expect.poll(() => readFileSync(script, 'utf8')).toBe('#!/bin/sh\ncat Flügel.dat ß Ω');

  await app.screen('Pool rules');
  await app.pick(rules);
  await app.button('Open').click();
  await app.button(/^Open as Western/).click();
  await expect(app.page.getByRole('textbox', { name: 'Configuration' })).toContainText('Grüße');
  await append('Configuration', ' Ω');
  await app.button('Save').click();
  await app.button('Save as UTF-8').click();
  await expect.poll(() => readFileSync(rules, 'utf8')).toBe('# Grüße Ω');

  writeFileSync(rules, '# Gr\xf6\xdfe', 'latin1');
  await app.button('Save').click();
  await expect(app.dialog).toContainText('changed by another program');
});

test('a wrapped file opens as itself, and one that can’t be shown leaves the job before it', async ({ launch }) => {
  const wrapped = 'executable = b.bat\non_exit_remove =\n(ExitCode != 129)\n&& true\n= 1\nqueue\n';
  const [one, two, three] = ['executable = a.bat\nqueue\n', wrapped, 'executable = c.bat\nqueue\n'].map(savedFile);
  const app = await launch({ file: one });
  await expect(app.editor).toContainText('a.bat');
  const appendAndSave = async (words) => {
    await app.editor.press('Control+End');
    await app.page.keyboard.type(words);
    await app.page.keyboard.press('Control+s');
  };
  await app.pick(two);
  await app.button('Open').click();
  await expect(app.editor).toContainText('(ExitCode != 129)');
  await appendAndSave('#');
  await expect.poll(() => readFileSync(two, 'utf8')).toBe(`${wrapped}#`);

  // No text is known to make the editor fail, so a fault is put into its way.
  await app.page.evaluate(() => {
    const { split } = String.prototype;
    String.prototype.split = function (...args) {
      if (this.includes('c.bat')) throw new Error('The editor failed');
      return split.apply(this, args);
    };
  });
  await app.pick(three);
  await app.button('Open').click();
  await expect(app.page.getByRole('alert')).toContainText('The editor failed');
  await appendAndSave('#');
  await expect.poll(() => readFileSync(two, 'utf8')).toBe(`${wrapped}##`);
  expect(readFileSync(three, 'utf8')).toBe('executable = c.bat\nqueue\n');

  await app.setText('a = 1\rb = 2');
  await expect.poll(() => app.text()).toBe('a = 1\nb = 2');
});

test('Save asks before replacing a file that another program has made unreadable', async ({ launch }) => {
  const file = savedFile('executable = a.bat\nqueue\n');
  const app = await launch({ file });
  await expect(app.editor).toContainText('a.bat');
  const theirs = Buffer.from('executable = fl\xfcgel.bat\nqueue\n', 'latin1');
  writeFileSync(file, theirs);
  await app.setText('executable = b.bat\nqueue\n');
  await app.button('Save').click();
  await expect(app.dialog).toContainText('changed by another program');
  expect(readFileSync(file)).toEqual(theirs);
});
