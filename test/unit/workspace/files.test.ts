import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { limits } from '../../../core/submit/refusal.ts';
import { findFacts } from '../../../electron/engine/workspace/facts.ts';
import { fileError } from '../../../electron/engine/workspace/file-errors.ts';
import { readTextFile, writeTextFile } from '../../../electron/engine/workspace/text-file.ts';

let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'perch-'))));
afterEach(() => rmSync(folder, { recursive: true }));

function saved(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

const text = 'arguments = café 漢 😀\r\nqueue';

test.each([
  ['utf-8', Buffer.from(text)],
  ['utf-8-bom', Buffer.from(`\uFEFF${text}`)],
  ['utf-16le', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['utf-16be', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('%s reads as the same text and is saved byte for byte', async (encoding, bytes) => {
  const path = saved('a.sub', bytes);
  const file = await readTextFile(path);
  expect(file).toEqual({ path, text, encoding });
  await writeTextFile({ ...file, path: `${path}.copy` });
  expect(readFileSync(`${path}.copy`)).toEqual(bytes);
  expect((await findFacts([{ kind: 'text', name: path }])).text.get(path)).toBe(text);
});

test('an ANSI file is refused by name, as a submit file or an item file', async () => {
  const path = saved('a.sub', Buffer.from('a = 1\nb = café', 'latin1'));
  await expect(readTextFile(path)).rejects.toThrow(/"ANSI", not UTF-8.*line 2.*encoding/);
  const facts = await findFacts([{ kind: 'text', name: path }]);
  expect([facts.text.get(path), facts.problems.get(path).message]).toEqual([null, expect.stringContaining('ANSI')]);
});

test('what cannot be read or saved gets its own sentence', async () => {
  const large = saved('large', '');
  truncateSync(large, limits.fileBytes + 1);
  mkdirSync(join(folder, 'inner'));
  const codeOf = (promise) => promise.catch((error) => error.code);
  const reads = [join(folder, 'none'), folder, large, saved('bare', Buffer.from('queue', 'utf16le'))].map((path) =>
    readTextFile(path),
  );
  const writes = ['none/a.sub', 'inner'].map((name) =>
    writeTextFile({ path: join(folder, name), text, encoding: 'utf-8' }),
  );
  expect(await Promise.all([...reads, ...writes].map(codeOf))).toEqual([
    'file-missing',
    'not-a-file',
    'file-too-large',
    'not-text',
    'file-missing',
    'not-a-file',
  ]);
  expect(readdirSync(folder).sort()).toEqual(['bare', 'inner', 'large']);
  expect(['EACCES', 'ENOSPC'].map((code) => fileError({ code }, 'a.sub', 'save').code)).toEqual([
    'no-permission',
    'disk-full',
  ]);
});

test.skipIf(process.platform === 'win32')('saving follows a link and keeps the mode', async () => {
  const target = saved('real.sub', 'old');
  chmodSync(target, 0o750);
  const path = join(folder, 'link.sub');
  symlinkSync('real.sub', path);
  await writeTextFile({ path, text, encoding: 'utf-8' });
  expect([lstatSync(path).isSymbolicLink(), readFileSync(target, 'utf8'), statSync(target).mode & 0o777]).toEqual([
    true,
    text,
    0o750,
  ]);
});

test('a name in the wrong case is found, with its real spelling', async () => {
  mkdirSync(join(folder, 'Data'));
  const path = saved('Data/Wing.DAT', '123');
  const name = join(folder, 'data', 'wing.dat');
  expect((await findFacts([{ kind: 'stat', name }])).stat.get(name)).toMatchObject({ kind: 'file', bytes: 3, path });
});

test.skipIf(process.platform !== 'linux')('two names that differ only in case are not guessed between', async () => {
  const names = [saved('ab', ''), saved('AB', ''), join(folder, 'Ab')];
  const { stat } = await findFacts(names.map((name) => ({ kind: 'stat', name })));
  expect(names.map((name) => stat.get(name)?.path)).toEqual([names[0], names[1], undefined]);
});

test('a command runs only with leave', async () => {
  saved('list.cjs', 'require("fs").writeFileSync("ran", ""); console.log("a")');
  const needs = [{ kind: 'command', name: `"'${process.execPath}' list.cjs"`, folder }];
  expect([(await findFacts(needs)).command.size, existsSync(join(folder, 'ran'))]).toEqual([0, false]);
  expect([...(await findFacts(needs, { allowCommands: true })).command.values()]).toEqual(['a\n']);
});
