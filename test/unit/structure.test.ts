import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '../..');
const read = (file) => readFileSync(join(root, file), 'utf8');
const filesIn = (...folders) =>
  folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) =>
        join(entry.parentPath, entry.name)
          .slice(root.length + 1)
          .replaceAll('\\', '/'),
      ),
  );

/** Imports of types and dynamic ones count too. */
function importsOf(file, text = read(file)) {
  const code = file.endsWith('.svelte')
    ? (text.match(/(?<=<script[^>]*>)[^]*?(?=<\/script>)/g) ?? []).join('\n')
    : text;
  const paths = ts.preProcessFile(code).importedFiles.map(({ fileName }) => fileName);
  return paths
    .filter((path) => path.startsWith('.'))
    .map((path) => ({ from: file, to: posix.join(posix.dirname(file), path) }));
}

const imports = filesIn('core', 'electron', 'renderer')
  .filter((file) => /\.(ts|svelte)$/.test(file))
  .flatMap((file) => importsOf(file));

/** The imports that lead round the first circle of folders, if there is one. */
function circleIn(all) {
  const leaving = Map.groupBy(
    all.filter(({ from, to }) => posix.dirname(from) !== posix.dirname(to)),
    ({ from }) => posix.dirname(from),
  );
  const cleared = new Set();
  function search(folder, way) {
    const start = way.findIndex(({ from }) => posix.dirname(from) === folder);
    if (start >= 0) return way.slice(start);
    if (cleared.has(folder)) return undefined;
    for (const step of leaving.get(folder) ?? []) {
      const circle = search(posix.dirname(step.to), [...way, step]);
      if (circle) return circle;
    }
    cleared.add(folder);
  }
  return leaving
    .keys()
    .map((folder) => search(folder, []))
    .find(Boolean);
}

test('no folders import each other in a circle', () => {
  expect(circleIn(imports)).toBeUndefined();
  const upwards = importsOf('core/classad/new.ts', "import type { Rule } from '../checks/rule.ts';");
  expect(circleIn([...imports, ...upwards])).toContain(upwards[0]);
  expect(imports.some(({ from }) => from.endsWith('.svelte'))).toBe(true);
});

test('each of core’s layers imports only those before it, and none the pool-rules editor', () => {
  const layers = ['classad', 'submit', 'pool', 'policy', 'forms', 'checks', 'study', 'analysis', 'admin', 'api'];
  const layerOf = (file) => {
    const [, folder, inside] = file.split('/');
    return inside ? (layers.includes(folder) ? folder : 'study') : undefined;
  };
  const isWrong = ({ from, to }) =>
    layers.indexOf(layerOf(from)) < layers.indexOf(layerOf(to)) ||
    (layerOf(to) === 'admin' && layerOf(from) !== 'admin');
  expect(imports.filter(({ from }) => from.startsWith('core/')).filter(isWrong)).toEqual([]);
});

test('shipped code does not call into test/', () => {
  const namesTests = (file) => /['"`/]test(?:\/|['"`], ?['"`])/.test(read(file));
  const shipped = filesIn('core', 'electron', 'renderer', 'bin', 'build/launchers');
  expect(shipped.filter(namesTests)).toEqual([]);
  expect(JSON.parse(read('package.json')).files).toEqual(['bin', 'out']);

  // So too the scripts that install, bundle and pack it, with all that they import.
  const scripts = new Set(
    ['install.js', 'prepare.js', 'start.ts', 'bundle.ts', 'dist.ts'].map((name) => `build/${name}`),
  );
  for (const file of scripts) for (const { to } of importsOf(file)) if (to.startsWith('build/')) scripts.add(to);
  expect([...scripts].filter(namesTests)).toEqual([]);
  expect(namesTests('build/testbed.ts')).toBe(true);
});
