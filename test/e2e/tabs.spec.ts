import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { format1 } from '../support/format-1.ts';
import { jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { audit } from './support/audit.ts';
import { connect, finished } from './support/pool.ts';

let folder;
test.beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'perch-tabs-'))));
test.afterEach(() => rmSync(folder, { recursive: true }));

const job = (words, count = 1) => `executable = /bin/echo\narguments = ${words}\nqueue ${count}\n`;
const read = (path) => readFileSync(path, 'utf8');

function saved(name, text) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const shownTab = (app) => app.tabs.and(app.page.getByRole('tab', { selected: true }));
const box = (app, name) => app.page.getByRole('textbox', { name, exact: true });

/** What a second `perch FILE` does to the running window. */
const launchAgain = (app, file) =>
  app.electron.evaluate(({ app }, data) => app.emit('second-instance', {}, [], '', data), { files: [file] });

async function append(app, words, editor = app.editor) {
  await editor.press('Control+End');
  await app.page.keyboard.type(words);
}

test('tabs keep their own text, undo and step, and all come back after a kill', async ({ launch }) => {
  const [lift, drag] = [saved('lift/wing.sub', job('lift', 3)), saved('drag/wing.sub', job('drag', 5))];
  const first = await launch({ file: lift });
  const { keyboard } = first.page;
  await expect(first.tabs).toHaveText([/wing.sub/]);
  await append(first, '# one');
  await first.step('Machines');
  await first.drop(first.editor, [drag, saved('site.config', 'RANK = Memory\n')]);
  await append(first, '# rules', box(first, 'Configuration'));
  await keyboard.press('Control+n');
  await box(first, 'Program').pressSequentially('solve.exe');
  const names = [/wing.sub\s+lift\s+\(not saved/, /wing.sub\s+drag\s*$/, /site.config\s+\(not/, /New job\s+\(not/];
  await expect(first.tabs).toHaveText(names);

  await keyboard.press('Control+Tab');
  await expect(first.page.getByRole('region', { name: 'Machines', exact: true })).toBeVisible();
  await expect(first.page.getByRole('contentinfo')).toContainText('3 jobs');
  await expect(shownTab(first)).toBeFocused();
  await keyboard.press('ArrowRight');
  await expect(first.page.getByRole('contentinfo')).toContainText('5 jobs');
  await expect(first.button('Undo')).toBeDisabled();
  await keyboard.press('Control+z');
  await keyboard.press('Control+Shift+Tab');
  await expect(first.editor).toContainText('# one');
  await keyboard.press('Control+z');
  await expect(shownTab(first)).not.toContainText('not saved');
  await keyboard.press('Control+y');
  await audit(first, 'four tabs');

  await first.tab('New job').dragTo(first.tab('drag'));
  await first.tab('site.config').click();
  await keyboard.press('Control+Shift+PageUp');
  const moved = [names[0], names[3], names[2], names[1]];
  await expect(first.tabs).toHaveText(moved);
  await first.tab('New job').click();
  await expect.poll(() => first.text()).toContain('solve.exe');
  await first.crash();

  writeFileSync(drag, job('theirs', 5));
  const app = await launch({ home: first.home });
  await expect(app.tabs).toHaveText(moved);
  await expect(box(app, 'Program')).toHaveValue('solve.exe');
  await expect(app.page.getByRole('img', { name: 'Changed on disk' })).toHaveCount(1);
  await expect(app.button('Reload')).toBeHidden();
  await app.tab('drag').click();
  await app.button('Reload').click();
  await expect(app.editor).toContainText('theirs');
  await app.screen('Pool rules');
  await expect(box(app, 'Configuration')).toContainText('# rules');
  await launchAgain(app, `${folder}/drag/../lift/wing.sub`);
  await expect(app.page.getByRole('region', { name: 'Machines', exact: true })).toBeVisible();
  await expect(app.editor).toContainText('# one');
  await expect(app.tabs).toHaveCount(4);

  // Closing asks only where something would be lost.
  await app.tab('drag').click({ button: 'middle' });
  await expect(app.tabs).toHaveCount(3);
  await app.page.keyboard.press('Control+w');
  await app.button('Cancel', app.dialog).click();
  await app.page.keyboard.press('Control+w');
  await app.button('Save', app.dialog).click();
  await expect(app.tabs).toHaveCount(2);
  expect(read(lift)).toBe(`${job('lift', 3)}# one`);
  await app.tab('New job').getByTitle('Close').click();
  await expect(box(app, 'Program')).toHaveValue('solve.exe');
  await app.button('Don’t save').click();
  await app.tab('site.config').press('Delete');
  await app.button('Don’t save').click();
  await expect(app.tabs).toHaveText([/New job\s*$/]);
  const drafts = async () => Object.entries((await app.page.evaluate(() => window.perch.calls.recall())).value);
  await expect.poll(async () => (await drafts()).filter(([, json]) => /solve|# rules|# one/.test(json))).toEqual([]);
});

test('nothing of one tab reaches another', async ({ launch }) => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => saved(`${name}.sub`, job(name)));
  const app = await launch({ file: [a, b] });
  const { page } = app;
  const { keyboard } = page;
  await expect(app.tabs).toHaveCount(2);

  // A field that waits for Enter is written to its own tab, and one that is marked stays marked there.
  await app.step('Preference');
  await box(app, 'Further rank').pressSequentially('10 * HasMatlab');
  await keyboard.press('Control+Tab');
  await app.step('Machines');
  await box(app, 'Memory').pressSequentially('lots');
  await app.tab('b.sub').click();
  await expect(app.editor).toContainText('10 * HasMatlab');
  await app.step('Machines');
  await expect(box(app, 'Memory')).toHaveValue('');
  await keyboard.press('Control+s');
  await expect.poll(() => read(b)).toContain('HasMatlab');
  await app.tab('a.sub').click({ button: 'middle' });
  await app.button('Save', app.dialog).click();
  await expect(box(app, 'Memory')).toBeFocused();
  await expect(box(app, 'Memory')).toHaveValue('lots');
  await keyboard.press('Escape');
  expect([await app.text(), read(a)]).toEqual([job('a'), job('a')]);

  // A file that arrives while a dialog is open waits for it.
  await keyboard.press('Control+Shift+T');
  await expect(app.dialog).toBeVisible();
  await launchAgain(app, c);
  await box(app, 'What it is for').pressSequentially('the first of them');
  await expect(page).toHaveTitle(/^a\.sub/);
  await keyboard.press('Enter');
  await expect(page).toHaveTitle(/^c\.sub/);

  // The answer for a text that is slow to check comes when another is on show.
  const count = page.getByRole('contentinfo').getByText(/^[\d,]+ jobs?$/);
  await expect(count).toHaveText('1 job');
  await app.setText(job('$(Process)', 90_000));
  await keyboard.press('Control+Tab');
  await expect(page).toHaveTitle(/^a\.sub/);
  await count.evaluate((shown) => {
    window.counts = [];
    const note = () => window.counts.push(shown.textContent);
    new MutationObserver(note).observe(shown, { subtree: true, characterData: true, childList: true });
  });
  await app.setText(job('a', 2));
  await expect(count).toHaveText('2 jobs');
  expect(await page.evaluate(() => window.counts)).toEqual(['2 jobs']);

  // Save as onto a file that is open.
  await app.pick(c);
  await keyboard.press('Control+Shift+S');
  await expect(app.dialog).toContainText('c.sub is open in another tab');
  await app.button('Cancel', app.dialog).click();
  expect(read(c)).toBe(job('c'));
  await keyboard.press('Control+Shift+S');
  await app.button('Replace it').click();
  await expect(app.tabs).toHaveText([/c.sub\s*$/, /b.sub/]);
  expect([read(a), read(c)]).toEqual([job('a'), job('a', 2)]);

  // The only copy of a file that has gone is not dropped unasked.
  rmSync(c);
  await keyboard.press('Control+w');
  await expect(app.dialog).toContainText('moved or deleted');
  await app.button('Save', app.dialog).click();
  await expect(app.tabs).toHaveCount(1);
  expect(read(c)).toBe(job('a', 2));

  // Quitting asks nothing, so it must keep what a field has not yet written.
  await app.step('Preference');
  await box(app, 'Further rank').fill('3 * HasOctave');
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await app.electron.waitForEvent('close');
  await expect((await launch({ home: app.home })).editor).toContainText('3 * HasOctave');
});

test('a try belongs to its tab and to the job that was tried', async ({ launch }) => {
  const wait = saved('wait.sh', `#!/bin/sh\nuntil [ -e ${folder}/go ]; do sleep 0.1; done\necho done "$1"\n`);
  const [a, b] = ['a', 'b'].map((name) => saved(`${name}.sub`, `executable = ${wait}\narguments = ${name}\nqueue\n`));
  const app = await launch({ file: a });
  const outcome = app.page.getByRole('region', { name: 'The try' });
  await expect(app.tab('a.sub')).toBeVisible();
  await app.step('Review');
  await app.button('Try here').click();
  await app.button('Run it', app.dialog).click();
  await expect(outcome).toContainText('is running on this computer');
  await launchAgain(app, b);
  await expect(app.tab('b.sub')).toBeVisible();
  await app.step('Review');
  await expect(app.page.getByText('busy with a try in another tab, a.sub')).toBeVisible();
  saved('go', '');
  await expect(app.button('Try here')).toBeEnabled();
  await expect(outcome).toBeHidden();

  await app.tab('a.sub').click();
  await expect(outcome).toContainText('done a');
  await app.setText(job('another'));
  await app.step('Review');
  await expect(app.page.getByText('The job has changed since its last try.')).toBeVisible();
  await expect(outcome).toBeHidden();
  await app.button('Undo').click();
  await expect(outcome).toContainText('done a');
});

test('thirty tabs fit a small window, and each can be reached', async ({ launch }) => {
  const app = await launch();
  const files = Array.from({ length: 30 }, (_, index) => saved(`load-case-${index}.sub`, job(index)));
  await app.pick([...files, join(folder, 'missing.sub')]);
  await app.button('Open').click();
  await expect(app.page.getByRole('alert')).toContainText('missing.sub');
  await app.button('Dismiss', app.page.getByRole('alert')).click();
  await expect(app.tabs).toHaveCount(30);
  await expect(shownTab(app)).toBeInViewport({ ratio: 0.99 });
  await shownTab(app).press('Home');
  await expect(app.tab('case-0.')).toBeInViewport({ ratio: 0.99 });
  await app.button('All tabs').click();
  await audit(app, 'all tabs');
  await app.page.getByRole('menuitem', { name: 'case-17' }).click();
  await expect(app.editor).toContainText('arguments = 17');
  await app.resize(1280, 720, 2);
  await expect(app.tab('case-17')).toBeInViewport({ ratio: 0.99 });
  await expect(app.button('New tab')).toBeInViewport();
  await app.page.keyboard.press('Control+Shift+W');
  await expect(app.tabs).toHaveText([/case-17/]);
});

test('format 1’s draft and pool rules open as tabs', async ({ launch }) => {
  const old = format1();
  const app = await launch({ home: old.home, env: old.env });
  await expect(app.tabs).toHaveText([/wing.sub\s+\(not saved/, /New rules\s+\(not saved/]);
  await app.button('Save').click();
  await expect.poll(() => old.read('wing/wing.sub')).toContain('# not saved yet');
  await app.screen('Pool rules');
  await expect(box(app, 'Configuration')).toHaveText('# rules not saved yet');
});

test('a submit goes on behind another tab, and its question brings its own tab back', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const text = (name) => `executable = run.sh\narguments = ${name}\noutput = ${name}.out\nrequest_memory = 32\nqueue\n`;
  const files = { 'run.sh': '#!/bin/sh\necho "$1"\n', 'a.sub': text('a'), 'b.sub': text('b') };
  const place = jobFolder(files);
  const app = await launch({ file: ['b.sub', 'a.sub'].map((name) => join(place, name)) });
  const { page } = app;
  // In one turn of the page, so that the submit is always still under way.
  const submitAndLeave = () =>
    page.evaluate(() => {
      for (const key of ['Enter', 'Tab']) dispatchEvent(new KeyboardEvent('keydown', { key, ctrlKey: true }));
    });
  await expect(app.tabs).toHaveCount(2);
  await connect(app);
  await app.setText(`transfer_input_files = absent.dat\n${text('a')}`);
  await submitAndLeave();
  await expect(app.dialog).toContainText('absent.dat');
  await expect(page).toHaveTitle(/a\.sub/);
  await app.button('Cancel', app.dialog).click();

  await app.setText(text('a2'));
  await submitAndLeave();
  await expect(page.getByText('Submitted 1 job of a.sub.')).toBeVisible({ timeout: 60_000 });
  await expect(page).toHaveTitle(/^b\.sub/);
  await app.screen('Jobs');
  await finished(app, '1 succeeded');
  expect(['a2.out', 'a.sub', 'b.sub'].map((name) => read(join(place, name)))).toEqual(['a2\n', text('a2'), text('b')]);
  await app.button('More actions').click();
  await page.getByRole('menuitem', { name: 'Open in the builder' }).click();
  await expect(app.tabs).toHaveCount(2);
  await expect(shownTab(app)).toHaveText(/a\.sub/);
});
