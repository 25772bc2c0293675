import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputLists } from '../../../core/submit/input-lists.ts';
import { resolve } from '../../../core/submit/paths.ts';

test('each job gets the files of its own list, whatever the jobs before it listed', () => {
  const entry = fc.constantFrom('a', ' a', 'ab', 'b/', '', '../a', '../b', '../../a', '/a', '..', 'x$$(Y)');
  const job = fc.record({ entries: fc.array(entry), folder: fc.constantFrom('/p/q', '/p/r', '/s/t') });
  const holds = (jobs) => {
    const lists = new InputLists('linux');
    for (const { entries, folder } of jobs) {
      const paths = (names) => names.map((name) => resolve(folder, name, 'linux'));
      const expected = paths(entries.map((each) => each.trim()).filter(Boolean));
      expect(lists.read(entries.join(','), folder, paths).flat()).toEqual(expected);
    }
  };
  fc.assert(fc.property(fc.array(job), holds), { seed: 12, numRuns: 500 });
});

test('the work is jobs plus inputs', () => {
  const shared = Array.from({ length: 200 }, (_, n) => `../../m${n}`).join(', ');
  const lists = new InputLists('linux');
  let names = 0;
  for (let job = 0; job < 300; job++)
    lists.read(`in, ${shared}, ../../own${job}`, `/p/runs/${job}`, (run) => (names += run.length));
  expect(names).toBeLessThanOrEqual(2 * 300 + 2 * 200);
});
