import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromBytes, toBytes } from '../../../core/classad/bytes.ts';
import { evaluate } from '../../../core/classad/evaluation/evaluate.ts';
import { parseExpression } from '../../../core/classad/parse.ts';
import { printExpression, printValue, quoteString } from '../../../core/classad/print.ts';
import { references } from '../../../core/classad/references.ts';
import { conjuncts, disjuncts, literalOf } from '../../../core/classad/shape.ts';
import { randomExpressions } from '../../pool/classad/random-expressions.ts';

const parse = (text, options?) => parseExpression(text, options).expr;
const seeded = { seed: 1, numRuns: 500 };

test.each([
  ['OpSys = "LINUX"', /Write ==/, '='],
  ['Memory > 2K', /Expected an operator/, 'K'],
  ['a == 010', /start with 0/, '010'],
  ['a == “x”', /straight quotes/, '“'],
  ['a == "x', /no closing "/, '"x'],
  ['(a && b', /ends where "\)"/, ''],
  ['absTime("soon")', /not a time/, '"soon"'],
])('%s is refused at the fault', (text, expected, place) => {
  const { message, range } = parseExpression(text);
  expect(message).toMatch(expected);
  expect(text.slice(range.from, range.to)).toBe(place);
});

test.each(['(', '{', '!', 'f(', '[a=', 'a?b:', 'a.', 'a?:', '1||1&&1|1^1&1==1<1<<1+1*('])(
  'nesting of %s has a limit',
  (opener) => {
    for (const version of ['23.9.6', '25.7.2']) {
      expect(parseExpression(opener.repeat(50_000), { version }).message).toMatch(/nested more than 500/);
    }
  },
);

test.each(['old', 'new'])('what is printed in the %s syntax parses and prints the same', (syntax) => {
  for (const text of randomExpressions(3, 2000)) {
    const printed = printExpression(parse(text), syntax);
    expect(printExpression(parse(printed, { syntax }), syntax)).toBe(printed);
  }
});

test('any text survives quoting, wherever it stands', () => {
  const awkward = fc.string({ unit: fc.constantFrom('\\', '"', "'", ' ', 'a', 'é', '😀', '\t') });
  fc.assert(
    fc.property(awkward, (text) => {
      const [quoted] = conjuncts(parse(`${quoteString(text)} && "b"`));
      expect([evaluate(quoted), literalOf(quoted)]).toEqual([text, text]);
      expect(evaluate(parse(printValue(text, 'new'), { syntax: 'new' }))).toBe(text);
    }),
    seeded,
  );
});

test('any bytes survive being held as text', () => {
  fc.assert(
    fc.property(
      fc.uint8Array(),
      (codes) => toBytes(fromBytes(String.fromCharCode(...codes))) === String.fromCharCode(...codes),
    ),
    seeded,
  );
});

test('a chain of 10,000 terms prints and comes apart', () => {
  const text = Array.from({ length: 10_000 }, (_, index) => `a${index}`).join(' || ');
  const expr = parse(text);
  expect([printExpression(expr), disjuncts(expr).length, references(expr).length]).toEqual([text, 10_000, 10_000]);
});

test('references and terms know their place', () => {
  const text = '(TARGET.Memory > my.Need && (Gpu.Id || [a = 1; b = a + Cpus].b))';
  const cut = ({ from, to }) => text.slice(from, to);
  expect(references(parse(text)).map(({ name, scope, range }) => [name, scope, cut(range)])).toEqual([
    ['memory', 'target', 'TARGET.Memory'],
    ['need', 'my', 'my.Need'],
    ['gpu', undefined, 'Gpu'],
    ['cpus', undefined, 'Cpus'],
  ]);
  expect(conjuncts(parse(text)).map(cut)).toEqual(['TARGET.Memory > my.Need', '(Gpu.Id || [a = 1; b = a + Cpus].b)']);
});
