// The items of docs/security.md that hold for the source as a whole.
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '../..');

function filesWith(folder, pattern) {
  const files = globSync(`${folder}/**/*.{ts,svelte}`, { cwd: root });
  expect(files.length).toBeGreaterThan(50);
  return files.filter((file) => pattern.test(readFileSync(join(root, file), 'utf8'))).map((file) => basename(file));
}

test('nothing in the window turns text into markup', () => {
  const sinks = /\{@html|innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe|createRawSnippet|srcdoc|document\.write/;
  expect(filesWith('renderer', sinks)).toEqual([]);
});

test('no local program is started through a shell', () => {
  const throughShell = /\bshell: (?:true|['"`]|process)|\bexec(?:Sync)?\b[^;\n]* from 'node:child_process'/;
  expect(filesWith('electron', throughShell)).toEqual([]);
});

test('one function quotes remote commands, and one runs them', () => {
  expect(filesWith('electron', /\bremoteCommand\(/).sort()).toEqual(['remote-command.ts', 'ssh-transport.ts']);
  expect(filesWith('electron', /\bclient\.(?:exec|shell)\(/)).toEqual(['exec.ts']);
});
