import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeRaw } from '../../core/forms/raw-command.ts';
import { PerchError } from '../../core/errors.ts';
import { constantFor } from '../../core/admin/routing/conditions.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { valuesOf } from '../../core/forms/sweep/ranges.ts';
import { readDecimal, readDuration, readSize, readWhole, scaledText, sizeIn } from '../../core/amounts.ts';
import { readConditionValue } from '../../core/forms/condition-value.ts';
import { exitCodeTexts, readExitCodes } from '../../core/forms/failure/exit-codes.ts';

/** Each case ends with the amount, or with a pattern for the refusal. */
function reads(read, cases) {
  test.for(cases.map((each) => [each.slice(0, -1).join(' | '), each.slice(0, -1), each.at(-1)]))(
    '"%s"',
    ([, typed, wanted]) => {
      if (wanted instanceof RegExp) expect(() => read(...typed)).toThrow(wanted);
      else expect(read(...typed)).toEqual(wanted);
    },
  );
}

describe('a whole number', () =>
  reads(readWhole, [
    [' 016 ', 16],
    ['１２', 12],
    ['−5', -10, -5],
    ['3000', 1, 1000, /from 1 to 1000/],
    ['0', 1, /1 or more/],
    ['99999999999999999999', /from 0 to/],
    ...['1,500', '1.500', '1 500', "1'500"].map((text) => [text, /If you mean 1500/]),
    ...['', '1,5', '2.0', '1e3', '0x10', '3 4', '-1', '5x'].map((text) => [text, /whole number/]),
  ]));

describe('a decimal number', () =>
  reads(readDecimal, [
    ['0.5', 0.5],
    [',5', 0.5],
    ['1,5', 1.5],
    ['0,125', 0.125],
    ['1.125', 1.125],
    ['2e3', 2000],
    ['1,500', /1500 or 1\.5\./],
    ['12.000', /12000 or 12\./],
    ['1,000,000', /Type 1000000/],
    ['1.2.3', /Type a number/],
  ]));

describe('a length of time', () =>
  reads(readDuration, [
    ['0.5', 'hours', 1800],
    ['1,5', 'hours', 5400],
    ['1:30', 'hours', 5400],
    ['1:30', 'minutes', 90],
    ['1:30 h', 'minutes', 5400],
    ['1:30', 5400],
    ['1:02:03', 'days', 3723],
    ['90 min', 'hours', 5400],
    ['90 Minutes', 'days', 5400],
    ['1h30', 'minutes', 5400],
    ['1 d 2 hrs 3 min 4 s', 'hours', 93784],
    ['0', 'minutes', 0],
    ['1:30', 'days', /two ways/],
    ['1,500', 'minutes', /1500 or 1\.5/],
    ['1,500 s', 'minutes', /1500 or 1\.5/],
    ['90', /90 min or 90 h/],
    ['0.001', 'minutes', 1],
    ...['', '1:', '1:3', '1:75', '-1', '1 30', '5 ms', '2 months', '2 GB'].map((text) => [text, 'hours', /of hours/]),
  ]));

describe('a size in MB', () =>
  reads(
    (text, unit) => sizeIn(readSize(text, unit), 'MB'),
    [
      ['16', 'GB', 16384],
      ['16 GB', 'MB', 16384],
      ['16\u00a0gib', 16384],
      ['0.5', 'GB', 512],
      ['1,5g', 1536],
      ['1 KB', 1],
      ['16', /16 GB or 16 MB/],
      ['1,500', 'MB', /two ways/],
      ['2.048', 'MB', /If you mean 2048 MB/],
      ['16 000 MB', /Type 16000/],
      ...['', '1 GB6', '-1', '16 B', '8-16'].map((text) => [text, 'GB', /Type an amount/]),
    ],
  ));

describe('exit codes', () => {
  reads(readExitCodes, [
    ['0xC0000135', [-1073741515]],
    ['C0000135 3221225781 −1073741515', [-1073741515]],
    ['1-255', Array.from({ length: 255 }, (_, place) => place + 1)],
    ['1, 2 or 5–7; 9 to 10, 12 - 13, 15..16', [1, 2, 5, 6, 7, 9, 10, 12, 13, 15, 16]],
    ['1,5', [1, 5]],
    ['1,129,', [1, 129]],
    ['1 -2', [1, -2]],
    ['-3--1', [-3, -2, -1]],
    ['1,500', /one code or several/],
    ['-1,073,741,515', /Type -1073741515/],
    ['0xC0000005', /as a crash/],
    ['0xC00001350', /too large/],
    ['7-5', /lowest code/],
    ['1-4000000', /at most 512/],
    ...['1.5', '0x', '1-', 'abc'].map((text) => [text, /as numbers/]),
  ]);

  test('are shown in a way that reads back', () => {
    expect(exitCodeTexts([-1073741515, 1, 2, 4, 5, 6])).toEqual(['0xC0000135', '1', '2', '4-6']);
    const code = fc.oneof(fc.integer({ min: -6, max: 9 }), fc.integer({ min: -1073741520, max: -1073741510 }));
    const check = (codes) => void expect(readExitCodes(exitCodeTexts(codes).join(', '))).toEqual(codes);
    fc.assert(
      fc.property(
        fc.uniqueArray(code).map((codes) => codes.sort((a, b) => a - b)),
        check,
      ),
      { seed: 1 },
    );
  });
});

describe("a condition's value", () =>
  reads(readConditionValue, [
    ['16 GB', 'TotalMemory', 16384n],
    ['16000', 'Memory', 16000n],
    ['1,5 GB', 'Disk', 1572864n],
    ['.5', 'LoadAvg', 0.1, 0.5],
    ['1e6', 'KFlops', 5n, 1e6],
    ['2e5', 'Project', '2e5'],
    ['1.2.3', 'Version', '1.2.3'],
    ['007', 'Project', /would be 7/],
    ['007', 'Cpus', 4n, 7n],
    ['2024.10', 'Version', /would be 2024.1\./],
    ['0.50', 'LoadAvg', 0.1, 0.5],
    ['1,500', 'Site', 'north', '1,500'],
    ['"1,500"', 'Cost', '1,500'],
    ['1,500', 'Cost', /two ways/],
    ['four', 'Cpus', 4n, /Cpus is a number/],
    ['yes', 'HasMatlab', true, /true or false/],
    [' ', 'Project', /Type a value/],
  ]));

describe('a routing value', () =>
  reads(constantFor, [
    ['RequestMemory', '16', '16384'],
    ['RequestMemory', '0.5', '512'],
    ['RequestDisk', '512 mb', '524288'],
    ['JobPrio', '-5', '-5'],
    ['RequestCpus', '-5', /whole number/],
    ['RequestMemory', '1,500', /two ways/],
  ]));

describe('the values of a sweep', () =>
  reads(valuesOf, [
    ['1-3', ['1', '2', '3']],
    ['08..10', ['08', '09', '10']],
    ['2024-01; 2024-02', ['2024-01', '2024-02']],
    ...['0:0.5:2', '0.5-2', '1-9 step 2'].map((text) => [text, /Write a range as/]),
  ]));

describe('a command as written', () =>
  reads(
    (command, text) => writeRaw(parseDocument('queue 2 * 3\n# the end\n'), command, text).length,
    [
      ['queue', 'x in (a, b)', 1],
      ['on_exit_hold', 'ExitCode > $(most)', 1],
      ['queue', 'x from (', /never closed/],
      ['on_exit_hold', 'ExitCode >', /./],
      ['arguments', `"a 'b"`, /quote/],
    ],
  ));

test('a time is shown as the shortest number that reads back as it', () => {
  expect([scaledText(100, 60), scaledText(5400, 3600), scaledText(600, 60)]).toEqual(['1.67', '1.5', '10']);
  const units = fc.constantFrom(['minutes', 60], ['hours', 3600], ['days', 86400]);
  const check = (seconds, [unit, scale]) => void expect(readDuration(scaledText(seconds, scale), unit)).toBe(seconds);
  fc.assert(fc.property(fc.integer({ min: 2, max: 1e7 }), units, check), { seed: 2, numRuns: 500 });
});

test('any text is either read as finite numbers or refused with a message', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'0123456789.,:- xehmgb'), maxLength: 14 });
  const readers = [
    readWhole,
    readDecimal,
    readExitCodes,
    (text) => readDuration(text, 'hours'),
    (text) => readSize(text, 'GB').amount,
  ];
  const check = (text) => {
    for (const read of readers) {
      let numbers = [];
      try {
        numbers = [read(text)].flat();
      } catch (error) {
        expect(error).toBeInstanceOf(PerchError);
      }
      expect(numbers.every(Number.isFinite)).toBe(true);
    }
  };
  fc.assert(fc.property(texts, check), { seed: 3, numRuns: 2000 });
});
