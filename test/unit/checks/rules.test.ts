import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rules } from '../../../core/checks/run.ts';

test('the manual lists every rule, and each has a name of its own', () => {
  const manual = readFileSync(join(import.meta.dirname, '../../../docs/checks.md'), 'utf8');
  const firstCells = manual.match(/^\| `[^|]*/gm).join(' ');
  const listed = [...firstCells.matchAll(/`([a-z-]+)`/g)].map(([, name]) => name);
  expect(listed.toSorted()).toEqual(rules.map(({ name }) => name).toSorted());
});
