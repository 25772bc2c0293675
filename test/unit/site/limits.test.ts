import { expect, test } from 'vitest';
import { evaluate } from '../../../core/classad/evaluation/evaluate.ts';
import {
  addLimit,
  listLimit,
  readLimits,
  readTrigger,
  removeLimit,
  setReason,
  setTrigger,
} from '../../../core/admin/limits.ts';
import { ruleNamesIn } from '../../../core/admin/checks/name-lists.ts';
import { readSettings } from '../../../core/pool/settings.ts';
import { systemRules } from '../../../core/pool/site/site.ts';
import { applyEdits } from '../../../core/text.ts';

const day = { kind: 'running', amount: 86400, only: '' };
const holds = (text) => readLimits(readSettings(text), 'hold');
const added = (text, condition, pool) => applyEdits(text, addLimit(readSettings(text), 'hold', condition, pool));
const changed = (text, change, value, at = 0) => applyEdits(text, change(readSettings(text), holds(text)[at], value));

test.each([
  ...['running', 'idle', 'held', 'memory', 'disk', 'starts'].map((kind) => ({ kind, amount: 150, only: '' })),
  { kind: 'transfer', amount: 600, tries: 3, only: 'Owner == "a" || Owner == "b"' },
  { kind: 'running', amount: 60, only: '(A || B) && $(MINE)' },
  { kind: 'expression', text: 'RequestCpus > 16' },
])('a limit reads back, and leaves nothing once removed: %j', (condition) => {
  const before = '# ours\r\nSTART = true\r\n\r\n';
  const text = added(before, condition);
  expect(holds(text)).toMatchObject([{ condition, isListed: true }]);
  expect(text).not.toMatch(/[^\r]\n/);
  expect(changed(text, removeLimit)).toBe(before);
});

test('the usual hand-written time limit has a sentence, and one with a macro stays an expression', () => {
  expect(readTrigger('(JobStatus =?= 2) && ((CurrentTime - EnteredCurrentStatus) > 24 * 3600)')).toEqual(day);
  expect(readTrigger('JobStatus == 2 && time() - EnteredCurrentStatus > $(MOST)').kind).toBe('expression');
});

test("a snippet adds to the pool's limits, and replaces none", () => {
  const pool = 'SYSTEM_PERIODIC_HOLD_NAMES = runtime\nSYSTEM_PERIODIC_HOLD_runtime = A\nSYSTEM_PERIODIC_HOLD = B\n';
  const taken = ruleNamesIn(readSettings(pool));
  const snippet = added(added('', day, taken), day, taken);
  const names = (text) => systemRules(readSettings(pool + text)).map(({ name }) => name.slice(21));
  expect(names(snippet)).toEqual(['runtime', 'RunTime2', 'RunTime3', '']);
  expect(names(changed(snippet, removeLimit))).toEqual(['runtime', 'RunTime3', '']);
});

test("a reason follows its limit until it is reworded, and the user's words stay words", () => {
  const text = changed(added('', day), setTrigger, { ...day, amount: 7200 });
  expect(holds(text)[0].reason.text).toContain('over 2 h');
  const words = 'See "$(LOG)" in C:\\new\\Büro\\';
  const reworded = changed(changed(text, setReason, { text: words, isExpression: false }), setTrigger, day);
  expect(holds(reworded)[0].reason).toEqual({ text: words, isExpression: false });
  expect(evaluate(systemRules(readSettings(reworded))[0].reason)).toBe(words);
});

test('a rule that the names list leaves out is shown, and can be listed', () => {
  const text = 'SYSTEM_PERIODIC_HOLD_Big = RequestCpus > 16\nSYSTEM_PERIODIC_HOLD_Big_SUBCODE = 7';
  expect(holds(text)).toMatchObject([{ name: 'Big', isListed: false }]);
  expect(systemRules(readSettings(changed(text, listLimit)))).toHaveLength(1);
});

test.each([{ amount: NaN }, { amount: 0 }, { only: 'Owner ==' }])('%j is refused', (fault) => {
  expect(() => added('', { ...day, ...fault })).toThrow(expect.objectContaining({ code: 'bad-limit' }));
});
