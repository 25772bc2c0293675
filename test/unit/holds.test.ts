import { expect, test } from 'vitest';
import { amountInWords, raisedAmount, readAmount } from '../../core/holds/amounts.ts';
import { groupByCause } from '../../core/holds/groups.ts';
import { heldInWords } from '../../electron/cli/held-words.ts';

test.for([
  ['memory', '6 GB', 6144],
  ['memory', '1,5gb', 1536],
  ['memory', '1.500GB', 1536],
  ['disk', '1048576000KB', 1024000],
  ['time', '1.500h', 5400],
  ['memory', '8', undefined],
  ['disk', '-1 GB', undefined],
  ['time', '1 h 30 min', 5400],
  ['time', '2 GB', undefined],
])('a %s of "%s" is %s', ([limit, typed, amount]) => expect(readAmount(limit, typed)).toBe(amount));

test.for(['memory', 'time'])('the %s that the command prints is read back as more than was used', (limit) => {
  for (let used = 1; used < 5_000_000; used = Math.ceil(used * 1.3)) {
    const printed = amountInWords(limit, raisedAmount(limit, used)).replaceAll(' ', '');
    expect(readAmount(limit, printed), printed).toBeGreaterThan(used);
  }
});

test('each cause gets a command that is enough for all of its jobs', () => {
  const outOfMemory = (proc, memory) => ({ proc, holdCode: 34, holdFacts: { allowed: { memory }, used: {} } });
  const byHand = { proc: 2, holdCode: 1 };
  const groups = groupByCause([outOfMemory(0, 2048), outOfMemory(1, 4096), byHand, outOfMemory(5, 1024)]);
  expect(heldInWords(12, groups).filter((line) => line.includes('perch'))).toEqual([
    '  Raise memory to 6 GB and release: perch release 12 --jobs 0-1,5 --memory 6GB',
    '  Release: perch release 12 --jobs 2',
  ]);
});
