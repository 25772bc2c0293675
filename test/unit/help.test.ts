import { mkdtempSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Log, MOST_LOG_BYTES } from '../../electron/main/log.ts';
import { fitInto, readPlace } from '../../electron/main/window-place.ts';

const newFolder = () => mkdtempSync(join(tmpdir(), 'perch-'));
const withoutTime = (line) => line.replace(/^\S+Z /, '');

test('the log rotates, and its end is read across both files', async () => {
  const log = new Log(newFolder());
  for (let count = 0; count < 400; count++) log.write(`${count} ${'é'.repeat(2000)}`);
  const folder = dirname(log.file);
  expect(readdirSync(folder).sort()).toEqual(['perch.log', 'perch.old.log']);
  for (const name of readdirSync(folder)) expect(statSync(join(folder, name)).size).toBeLessThanOrEqual(MOST_LOG_BYTES);
  const numbers = (await log.lastLines(100)).map((line) => parseInt(withoutTime(line)));
  expect(numbers).toEqual(Array.from({ length: 100 }, (_, index) => 300 + index));
});

test.each([
  ['the server said: c0rrect (horse) is wrong', ['the server said: [hidden] is wrong']],
  ['environment = "API_KEY=abc123 N=4"', ['environment = "API_KEY=[hidden] N=4"']],
  ["db_password = 'two words' next", ['db_password = [hidden] next']],
  ['https://bob:p@ss@files.example.test/a', ['https://bob:[hidden]@files.example.test/a']],
  ['token eyJhbGci.eyJzdWIi.c2ln refused', ['token [hidden] refused']],
  ['a\n-----BEGIN OPENSSH PRIVATE KEY-----\nb3Blbn\n', ['a', '    [hidden]']],
  ['one\r\nforged\x1b[0m', ['one', '    forged [0m']],
])('logs %j as %j', async (text, lines) => {
  const log = new Log(newFolder());
  log.hide('c0rrect');
  log.hide('c0rrect (horse)');
  log.write(text);
  expect((await log.lastLines(9)).map(withoutTime)).toEqual(lines);
});

test('a log that can’t be written stops nothing', async () => {
  const home = newFolder();
  writeFileSync(join(home, 'logs'), '');
  const log = new Log(home);
  log.write('lost');
  expect(await log.lastLines(1)).toEqual([]);
});

test('a window whose screen is gone, or smaller, comes back in view', () => {
  const laptop = { x: 0, y: 0, width: 1280, height: 680 };
  const inView = { x: 40, y: 20, width: 900, height: 600 };
  expect(fitInto(laptop, inView)).toEqual(inView);
  expect(fitInto(laptop, { ...inView, x: 2400, y: -300 })).toEqual({ ...inView, x: 380, y: 0 });
  expect(fitInto(laptop, { x: -2560, y: 0, width: 2560, height: 1400 })).toEqual(laptop);
});

test.each(['', '{"bounds":{"x":0}}'])('a place file of %j is ignored', (text) => {
  const file = join(newFolder(), 'place.json');
  writeFileSync(file, text);
  expect(readPlace(file)).toBeUndefined();
});
