import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClassAd } from '../../../core/classad/classad.ts';
import {
  comparisonsOf,
  constantComparisonOf,
  editedComparison,
  operatorWords,
} from '../../../core/classad/comparison.ts';
import { evaluate } from '../../../core/classad/evaluation/evaluate.ts';
import { tryParseExpression as parse } from '../../../core/classad/parse.ts';
import { printExpression } from '../../../core/classad/print.ts';
import { operandsOf } from '../../../core/classad/shape.ts';

test('a comparison that is read from either side and written back means the same', () => {
  const values = fc.constantFrom('1', '2', '2.5', '"a"', '"B"', 'true', 'undefined');
  const property = fc.property(values, fc.constantFrom(...Object.keys(operatorWords)), values, (a, operator, b) => {
    const my = new ClassAd({ A: a, B: b });
    const expr = parse(`((A) ${operator} MY.B)`);
    const sides = comparisonsOf(expr);
    expect(sides.map(({ attribute }) => attribute.name)).toEqual(['a', 'b']);
    for (const side of sides)
      expect(evaluate(parse(editedComparison(side, printExpression, {})), { my })).toBe(evaluate(expr, { my }));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['5 < TARGET.Memory', ['memory', '>', 5n]],
  ['(HasMatlab)', ['hasmatlab', '==', true]],
  ['!HasMatlab', ['hasmatlab', '==', false]],
  ['Lab =!= undefined', ['lab', '=!=', undefined]],
  ['Memory > RequestMemory', undefined],
  ['Memory + 1', undefined],
])('%s against a constant', (text, expected) => {
  const found = constantComparisonOf(parse(text));
  expect(found && [found.attribute.name, found.operator, found.value]).toEqual(expected);
});

test.each([
  ['a && (b && (c || d)) && (e)', '&&', {}, 'a|b|(c || d)|(e)'],
  ['a && (b && c) && d', '&&', { keepsGroups: true }, 'a|(b && c)|d'],
  ['a - (b + c) + (d - e)', '+', {}, 'a|-(b + c)|d|-e'],
])('the operands of %s', (text, chain, options, expected) => {
  const operands = operandsOf(parse(text), chain, options);
  expect(
    operands.map(({ expr, subtracted }) => (subtracted ? '-' : '') + text.slice(expr.from, expr.to)).join('|'),
  ).toBe(expected);
});
