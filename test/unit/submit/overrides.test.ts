import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument } from '../../../core/submit/document.ts';
import { setCommand } from '../../../core/submit/edit.ts';
import { expandSubmit } from '../../../core/submit/jobs/expand.ts';
import { overrideOf } from '../../../core/submit/overrides.ts';
import { applyEdits } from '../../../core/text.ts';
import { worldOf } from '../../support/world.ts';

const overrideIn = (text, command = 'request_memory') => overrideOf(parseDocument(text), [command]);

function memoryOfEachJob(text) {
  const expansion = expandSubmit(parseDocument(text), worldOf('linux'));
  return Array.from({ length: expansion.known }, (_, index) => expansion.job(index).value('request_memory'));
}

test.each([
  ['request_memory = 1\nqueue\nrequest_memory = 2 GB\nqueue', /only for the jobs queued above line 3.*2 GB/],
  ['queue\nRequestMemory = 2\nqueue', /above line 2/],
  ['queue request_memory in (1, 2)', /their rows give request_memory/],
  ['if true\nrequest_memory = 1\nelse\nrequest_memory = 2\nendif\nqueue', /line 4, which counts only under the "else"/],
  ['+RequestMemory = 5\nrequest_memory = 1\nqueue', /no effect, because line 1/],
])('the field for %j says which jobs it reaches', (text, words) => expect(overrideIn(text).message).toMatch(words));

test('lines that change no job are not mentioned', () => {
  expect(overrideIn('request_memory = 1\nqueue\narguments = b\nqueue\nrequest_memory = 2')).toBeUndefined();
  expect(overrideIn('if true\nrequest_memory = 1\nendif\nrequest_memory = 2\nqueue')).toBeUndefined();
});

test('the form for the queue statement says that there are more', () => {
  expect(overrideIn('queue 2\narguments = b\nqueue 3', 'queue').message).toMatch(/first of 2 .* Line 3/);
});

test('an edit reaches every job, or the form says that it does not and can make it', () => {
  const piece = fc.constantFrom(
    ...['request_memory = 1', 'RequestMemory = 2', 'request_memory =', 'arguments = a', 'queue', 'queue 2'],
    'if false\nrequest_memory = 3\nendif',
  );
  const property = fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
    const written = `executable = a\n${pieces.join('\n')}\nqueue\n`;
    let text = applyEdits(written, setCommand(parseDocument(written), 'request_memory', '9'));
    const removal = overrideIn(text)?.removal;
    if (removal) text = applyEdits(text, removal);
    const left = overrideIn(text);
    if (left) expect(left.message).toContain('counts only under');
    else expect(new Set(memoryOfEachJob(text))).toEqual(new Set(['9']));
  });
  fc.assert(property, { seed: 5, numRuns: 400 });
});
