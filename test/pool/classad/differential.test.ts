import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { evaluateAttribute } from '../../../core/classad/evaluation/evaluate.ts';
import { functionNames } from '../../../core/classad/evaluation/functions.ts';
import { printValue } from '../../../core/classad/print.ts';
import { readAds } from '../../../core/classad/read-ads.ts';
import { jobFolder, noPool, testbed } from '../../support/testbed.ts';
import { cornerCases } from './corner-cases.ts';
import { oneSidedDifferences, twoSidedDifferences } from './oracle.ts';
import { binaryOperators, randomExpressions } from './random-expressions.ts';

describe.skipIf(noPool)('against the real tools', { timeout: 120_000 }, () => {
  test('10,000 random expressions evaluate as in condor_status', () => {
    const expressions = randomExpressions(1, 10_000);
    const all = expressions.join('\n');
    expect(functionNames.filter((name) => !all.includes(`${name}(`))).toEqual([]);
    expect(binaryOperators.filter((operator) => !all.includes(` ${operator} `))).toEqual([]);
    expect(oneSidedDifferences(expressions)).toEqual([]);
  });

  test('2,000 random expressions evaluate in a match as in classad_eval', () => {
    expect(twoSidedDifferences(randomExpressions(2, 2000))).toEqual([]);
  });

  test('corner cases evaluate as in condor_status', () => {
    expect(oneSidedDifferences(cornerCases)).toEqual([]);
  });

  test('-long and -json give the same values', () => {
    const ad = String.raw`MyType = "Machine"
Big = 9223372036854775807
Whole = 2.0
Path = "C:\new\é \"x\" /"
Folder = "C:\"
Sum = strcat("a\b", Big - 1)
Items = { 1,"a\b",[ x = Whole; y = "q" ],undefined }
Never = error
`;
    const args = ['-ads', join(jobFolder({ ads: ad }), 'ads')];
    const valuesOf = (text) => {
      const [my] = readAds(text);
      return Object.fromEntries(my.names().map((name) => [name, printValue(evaluateAttribute(name, { my }))]));
    };
    for (const format of ['-long', '-json']) {
      const printed = execFileSync(join(testbed.bin, 'condor_status'), [...args, format], { encoding: 'utf8' });
      expect(valuesOf(printed)).toEqual(valuesOf(ad));
    }
  });
});
