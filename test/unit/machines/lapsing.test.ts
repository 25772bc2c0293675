import { expect, test } from 'vitest';
import { readAvoid, readInsist, setAvoid, setInsist } from '../../../core/forms/machines/insist.ts';
import { describeMachines } from '../../../core/forms/machines/requirements-words.ts';
import { readRequirements } from '../../../core/forms/machines/requirements.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { edited, jobText } from '../../support/matching.ts';

const insist = (wish, seconds) => (doc) => setInsist(doc, wish && { wish, seconds });
const avoid = (seconds) => (doc) => setAvoid(doc, seconds);

test.each(['', 'requirements = HasA  &&HasB', 'requirements = HasA\njob_machine_attrs = Mips'])(
  'both read back, change in place and leave no trace: %j',
  (lines) => {
    const wish = 'TARGET.TotalSlotMemory >= 61440 && TARGET.KFlops >= 2400000';
    const text = edited(jobText(lines), insist('Cpus > 1', 60), avoid(60), insist(wish, 600), avoid(300));
    const doc = parseDocument(text);
    expect([readInsist(doc).wish, readInsist(doc).seconds, readAvoid(doc)]).toEqual([wish, 600, 300]);
    expect(readRequirements(doc).rows).toHaveLength(lines.split('Has').length - 1);
    expect(describeMachines(doc).slice(-2)).toEqual([
      'It waits up to 10 min for a machine with at least 60 GB of memory and 2.4 GFLOPS, then takes any that fits.',
      'A retry keeps off the machine that it last ran on, for up to 5 min.',
    ]);
    expect(edited(text, insist(), avoid())).toBe(jobText(lines));
  },
);

test.each([
  ['(CurrentTime - MY.QDate) >= (5 * 60) || Machine == "a" || Machine == "b"', 300],
  ['HasA || time() - QDate < 300', undefined],
  ['HasA || time() - QDate > $(wait)', undefined],
  ['time() - QDate > 300', undefined],
])('a typed clause: %s', (clause, seconds) => {
  expect(readInsist(parseDocument(jobText(`requirements = ${clause}`)))?.seconds).toBe(seconds);
});

test('a recorded machine stays while something else reads it', () => {
  const before = jobText('job_machine_attrs = machine\nrank = Machine =!= MachineAttrMachine1');
  expect(edited(before, avoid(60), avoid())).toBe(before);
});

test.each([0, NaN, 1e9])('a wait of %s is refused', (seconds) => {
  expect(() => edited(jobText(), avoid(seconds))).toThrow('Type a number of minutes');
});
