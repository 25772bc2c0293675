import { expect, test } from 'vitest';
import { ClassAd } from '../../../core/classad/classad.ts';
import { evaluateLine } from '../../../core/classad/evaluation/evaluate.ts';

const valueOf = (text, context?) => evaluateLine(text, context).value;

function doubts(text, my = {}) {
  const reasons = [];
  const { type } = evaluateLine(text, { my: new ClassAd(my), onUnknown: (reason) => reasons.push(reason) });
  return `${type}: ${reasons.join()}`;
}

test.each([
  ['undefined && false', 'boolean', 'false'],
  ['error && false', 'error', 'error'],
  ['undefined || 0', 'undefined', 'undefined'],
  ['"a" == "A" && "a" =!= "A"', 'boolean', 'true'],
  ['9223372036854775807 + 1', 'integer', '-9223372036854775808'],
  ['7 / 2.0', 'real', '3.5'],
  ['"C:\\new\\"\r', 'string', 'C:\\new\\'],
  ['split("a, b")', 'list', '{ "a","b" }'],
  ['[bb = 1; c = bb]', 'classad', '[ c = bb; bb = 1 ]'],
  ['size("é")', 'integer', '2'],
  ['1 +', 'error', 'error'],
])('%s is the %s %s', (text, type, value) => {
  expect(evaluateLine(text)).toEqual({ type, value });
});

test('a bare name is looked for in MY, then TARGET, and a prefixed one only there', () => {
  const context = { my: new ClassAd({ A: '1', B: '2' }), target: new ClassAd({ B: '30', C: 'B + TARGET.B + A' }) };
  expect(['B', 'c', 'MY.C', 'TARGET.A'].map((text) => valueOf(text, context))).toEqual([
    '2',
    '33',
    'undefined',
    'undefined',
  ]);
});

test('?: binds loosest in 23 and tightest in 25', () => {
  expect([valueOf('5 ?: 1 + 2'), valueOf('5 ?: 1 + 2', { version: '25.7.2' })]).toEqual(['5', '7']);
});

test('the time and the seed come from the caller', () => {
  expect(valueOf('time() - CurrentTime + time()', { now: 100 })).toBe('100');
  const draw = (seed) => valueOf('random(1000000)', { seed });
  expect(draw(1)).toBe(draw(1));
  expect(draw(1)).not.toBe(draw(2));
});

test('a chain of 10,000 terms is not nesting', () => {
  const chain = Array.from({ length: 10_000 }, (_, index) => `Machine == "m${index}"`).join(' || ');
  expect(valueOf(chain, { my: new ClassAd({ Machine: '"m9999"' }) })).toBe('true');
});

test('a circle is an error that Perch is sure of', () => {
  expect(doubts('isError(A)', { A: 'B + 1', B: 'A' })).toBe('error: ');
});

const doubling = (first, next) =>
  Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`A${n}`, n ? next(`A${n - 1}`) : first]));

test.each([
  ['A59', doubling('1', (name) => `${name} + ${name}`), /^error: .*steps/],
  ['A59', doubling('"ab"', (name) => `replaceAll(".", ${name}, "\\0\\0\\0\\0")`), /^error: .*(steps|characters)/],
  ['strcat(A, A)', { A: `"${'a'.repeat(600_000)}"` }, /^error: .*characters/],
  ['A59', doubling('{1}', (name) => `evalInEachContext((${name}), {[], []})`), /^error: .*steps/],
  ['A', { A: `${'-('.repeat(200)}A${')'.repeat(200)}` }, /^error: .*too deeply/],
  [`regexp("^(a+)+$", "${'a'.repeat(50)}!")`, {}, /^error: .*steps/],
  ['regexp("((a{999}){999}){999}", "a")', {}, /^error: .*too large/],
  ['regexp("(a(?1)?)", "a")', {}, /^error: .*recursion/],
  ['userMap("groups", "alice")', {}, /^undefined: .*user maps/],
  ['userHome("alice", "/tmp")', {}, /^string: .*accounts/],
])('the caller learns why Perch cannot tell: case %#', { timeout: 30_000 }, (text, my, expected) => {
  expect(doubts(text, my)).toMatch(expected);
});
