import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldValue } from '../../../core/submit/decks/fields.ts';
import { findMacros } from '../../../core/submit/decks/fills.ts';

const field = (macro, cell) => fieldValue(findMacros(macro)[0], cell);

test.each([
  ['$(t)', ' 1,5 ', ' 1,5 '],
  ['$REAL(t,%8.3f)', '2.5', '   2.500'],
  ['$REAL(t,%-8.3f)', '-2.5', '-2.500  '],
  ['$REAL(t,%08.3f)', '-2.5', '-002.500'],
  ['$REAL(t,%+8.3f)', '2.5', '  +2.500'],
  ['$REAL(t,%8.3f)', '0.30000000000000004', '   0.300'],
  ['$REAL(t,%8.0f)', '100', '     100'],
  ['$REAL(t,%#8.0f)', '100', '    100.'],
  ['$REAL(t,%#.0f)', '100', '100.'],
  ['$REAL(t,%.0f)', '100', '100.0'],
  ['$REAL(t,%10.3E)', '2.1e5', ' 2.100E+05'],
  ['$REAL(t,%8.0e)', '1e5', ' 1.0e+05'],
  ['$REAL(t,%8.15G)', '1.2E-5', ' 1.2E-05'],
  ['$REAL(t,%8.15G)', '12345.6', ' 12345.6'],
  ['$REAL(t,%8.15G)', '100', '   100.0'],
  ['$REAL(t,%8.15G)', '2100000', '2100000.'],
  ['$REAL(t,%8.15G)', '-2.1e11', ' -2.1E11'],
  ['$REAL(t,%8.15G)', '-7.85e-9', '-7.85E-9'],
  ['$REAL(t,%8.15G)', '0.1234567', '.1234567'],
  ['$REAL(t,%8.15G)', '0', '     0.0'],
  ['$REAL(t)', '100', '100'],
  ['$REAL(t)', '1e-7', '1E-07'],
  ['$INT(n,%8d)', '007', '       7'],
  ['$INT(n,%-8d)', '1e3', '1000    '],
  ['$INT(n,%05d)', '-3.0', '-0003'],
  ['$INT(n,%12d)', '3000000000', '  3000000000'],
  ['$INT(n)', '2.9999999999999996', '3'],
  ['$STRING(m,%-8s)', 'Stähl', 'Stähl  '],
])('%s of %j is %j', (macro, cell, text) => expect(field(macro, cell)).toEqual({ text }));

test.each([
  ['$REAL(t,%8.3f)', '12345.678', 'too-wide'],
  ['$REAL(t,%8.3f)', '0.12345', 'rounded'],
  ['$REAL(t,%8.3f)', '1e-20', 'rounded'],
  ['$REAL(t,%.3f)', '0.0004', 'rounded'],
  ['$REAL(t,%10.3E)', '123456', 'rounded'],
  ['$REAL(t,%8G)', '1234567', 'rounded'],
  ['$REAL(t,%8.15G)', '12345678', 'too-wide'],
  ['$REAL(t,%8.3f)', '', 'empty'],
  ['$REAL(t,%8.3f)', '1,5', 'not-a-number'],
  ['$REAL(t,%8.3f)', '1.2-5', 'not-a-number'],
  ['$REAL(t,%8.3f)', '1e999', 'not-a-number'],
  ['$REAL(t,%8d)', '1', 'bad-format'],
  ['$INT(n,%8d)', '2.5', 'fraction'],
  ['$INT(n,%8d)', '123456789', 'too-wide'],
  ['$INT(n,%x)', '-1', 'too-wide'],
  ['$INT(n)', '99999999999999999999', 'too-wide'],
  ['$STRING(m,%-4s)', 'steel', 'too-wide'],
  ['$STRING(m,%.3s)', 'steel', 'too-wide'],
])('%s refuses %j as %s', (macro, cell, problem) => expect(field(macro, cell)).toMatchObject({ problem }));

test('a field that is written has its width and the cell’s very value', () => {
  const cell = fc
    .tuple(fc.integer({ min: -99999, max: 99999 }), fc.integer({ min: -9, max: 6 }))
    .map((parts) => parts.join('e'));
  const format = fc.record({
    flags: fc.constantFrom('', '-', '+', '0', '#', ' '),
    width: fc.integer({ min: 5, max: 20 }),
    precision: fc.integer({ min: 0, max: 12 }),
    letter: fc.constantFrom(...'fEeGg'),
  });
  let written = 0;
  const holds = fc.property(cell, format, (value, { flags, width, precision, letter }) => {
    const { text } = field(`$REAL(t,%${flags}${width}.${precision}${letter})`, value);
    if (text === undefined) return;
    written++;
    expect([text.length, Number(text)]).toEqual([width, Number(value)]);
    if (letter !== 'f') expect(text).toContain('.');
  });
  fc.assert(holds, { seed: 14, numRuns: 3000 });
  expect(written).toBeGreaterThan(800);
});
