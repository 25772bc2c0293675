import { expect, test } from 'vitest';
import { readFailureRules, writeFailureRules } from '../../core/forms/failure/failure.ts';
import { raiseInFile } from '../../core/study/holds/raise.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { applyEdits } from '../../core/text.ts';

const raised = (text, limit, amount) => applyEdits(text, raiseInFile(parseDocument(text), { limit, amount }));

test.each([
  ['request_memory = 2 GB\nqueue', 'memory', 6144, 'request_memory = 6 GB\nqueue'],
  ['queue', 'memory', 384, 'request_memory = 384 MB\nqueue'],
  ['request_disk = 4000\nqueue', 'disk', 128, 'request_disk = 128 MB\nqueue'],
  [
    'request_memory = 1 GB\nperiodic_hold = MemoryUsage>128 || DiskUsage > 5\nqueue',
    'memory',
    384,
    'request_memory = 1 GB\nperiodic_hold = MemoryUsage > 384 || DiskUsage > 5\nqueue',
  ],
  [
    'request_memory = 128\n+Most = 128\nperiodic_hold = MemoryUsage > Most\nqueue',
    'memory',
    384,
    'request_memory = 384 MB\n+Most = 384\nperiodic_hold = MemoryUsage > Most\nqueue',
  ],
  [
    'request_memory = 1 GB\n+Cores = 2\nperiodic_hold = Args == "a" && MemoryUsage > 64 * Cores\nqueue',
    'memory',
    384,
    'request_memory = 1 GB\n+Cores = 2\nperiodic_hold = Args == "a" && MemoryUsage > 384\nqueue',
  ],
  ['allowed_execute_duration = 60\nqueue', 'time', 120, 'allowed_execute_duration = 120\nqueue'],
])('%j learns a raise of %s', (text, limit, amount, after) => expect(raised(text, limit, amount)).toBe(after));

test('a time limit from the form keeps its form', () => {
  const rule = { when: 'time', seconds: 3600, action: 'hold' };
  const text = applyEdits('queue\n', writeFailureRules(parseDocument('queue\n'), [rule]));
  expect(readFailureRules(parseDocument(raised(text, 'time', 7200)))).toContainEqual({ ...rule, seconds: 7200 });
});

test.each([
  'request_memory = 8192\nqueue',
  'periodic_hold = MemoryUsage > $(most)\nqueue most in (1 2)',
  'request_memory = $(size)\nqueue size in (1 2)',
  'request_memory = 1 GB\nqueue\nrequest_memory = 2 GB\nqueue',
])('%j is left as it is', (text) => expect(raised(text, 'memory', 6144)).toBe(text));
