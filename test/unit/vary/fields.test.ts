import { describe, expect, test } from 'vitest';
import { asCell } from '../../../core/forms/decks/fields.ts';
import { filled, formatFor, formatOf, macroOf, misfitsIn, roundedToFit } from '../../../core/forms/decks/formats.ts';
import { pieceAt, piecesOf } from '../../../core/forms/decks/pieces.ts';

/** Clicks where the ^ in the last line points, in the line above it. */
function clicked(deck) {
  const lines = deck.split('\n');
  const index = lines.findIndex((line) => /^ *\^+$/.test(line)) - 1;
  const [marks] = lines.splice(index + 1, 1);
  const from = marks.indexOf('^');
  const piece = pieceAt(piecesOf({ lines, index }, []), { from, to: marks.length > from + 1 ? marks.length : from });
  return { ...piece, macro: piece.macro ?? macroOf('x', formatFor(piece, piece.text, [])) };
}

describe('a value’s field', () => {
  test.each([
    ['Nastran, small field', 'MAT1    1       2.1+5           .3\n                 ^', '2.1+5   ', '$REAL(x,%-8.15G)'],
    ['Nastran, whole number', 'PSHELL         1       7     2.5\n                       ^', '       7', '$INT(x,%8d)'],
    [
      'Nastran, run together',
      'GRID    7               1.0000002.500000-3.00000\n                                  ^',
      '2.500000',
      '$REAL(x,%8.15G)',
    ],
    ['Nastran, whole numbers run together', 'CQUAD4  1000000110000002\n                 ^', '10000002', '$INT(x,%8d)'],
    ['Nastran, last of its line', 'PSHELL  1       1       2.5\n                         ^', '2.5', '$REAL(x,%-8.15G)'],
    [
      'Nastran, large field',
      'GRID*                  2                1.0000000000E+00-2.000000000E+00\n                                            ^',
      '1.0000000000E+00',
      '$REAL(x,%16.15G)',
    ],
    [
      'Nastran, continued',
      'PBARL   1       1               BAR\n+       20.     30.\n                 ^',
      '30.',
      '$REAL(x,%-8.15G)',
    ],
    [
      'Nastran, a word',
      'PBARL   1       1               BAR\n                                 ^',
      'BAR',
      '$STRING(x,%-8s)',
    ],
    ['Nastran, free field', 'MAT1,1,2.1+5,,.3\n          ^', '2.1+5', '$REAL(x,%.15G)'],
    [
      'LS-DYNA',
      '*MAT_ELASTIC\n$#     mid        ro         e\n         17.8500E-09  210000.0\n             ^',
      '7.8500E-09',
      '$REAL(x,%10.15G)',
    ],
    [
      'LS-DYNA, after an empty field',
      '*SECTION_SHELL\n         1                 1.5\n                            ^',
      '       1.5',
      '$REAL(x,%10.15G)',
    ],
    [
      'LS-DYNA, a node',
      '*NODE\n       1             0.0            12.5\n                                     ^',
      '            12.5',
      '$REAL(x,%16.15G)',
    ],
    [
      'LS-DYNA, a curve',
      '*DEFINE_CURVE\n         1\n                 0.0     100.12345678901\n                           ^',
      '     100.12345678901',
      '$REAL(x,%20.15G)',
    ],
    ['Fortran F, run together', '1.0000002.500000\n         ^', '2.500000', '$REAL(x,%8.15G)'],
    ['Fortran E, run together', ' 1.00000E+00-2.50000E-01\n               ^', '-2.50000E-01', '$REAL(x,%12.15G)'],
    ['Fortran I', '   12  340    7\n        ^', ' 340', '$INT(x,%4d)'],
    ['Fortran F, in columns', '  1.500  22.250\n           ^\n 11.500   2.250', ' 22.250', '$REAL(x,%7.15G)'],
    ['Fortran, to the left', '1.5       22.25     3.\n           ^', '22.25    ', '$REAL(x,%-9.15G)'],
    ['CalculiX', '*CLOAD\n41, 2, 100.\n        ^', '100.', '$REAL(x,%.15G)'],
    ['Abaqus, padded', '*Node\n      1,          10.,           0.\n                  ^', '10.', '$REAL(x,%.15G)'],
    ['Abaqus, one number', '** mesh\n*Density\n 7.85e-09\n   ^', '7.85e-09', '$REAL(x,%.15G)'],
    ['a material', '*SOLID SECTION, MATERIAL=STEEL-S355\n                          ^', 'STEEL-S355', '$(x)'],
    ['SU2', 'AOA= -1.25\n       ^', '-1.25', '$REAL(x,%.15G)'],
    ['OpenFOAM', 'nu              1e-05;\n                 ^', '1e-05', '$(x)'],
    ['a vector', 'value uniform (10 0 0);\n               ^', '10', '$(x)'],
    ['XFOIL', 'ALFA 5.0\n      ^', '5.0', '$REAL(x,%.15G)'],
    ['SPICE', 'R1 in out 4.7k\n           ^', '4.7k', '$(x)'],
    ['SPICE, with a unit', 'C1   out  0    4.7uF\n               ^', '4.7uF', '$(x)'],
    ['Nastran, a rare card', 'QVOL,5,1.5+3,,9\n       ^', '1.5+3', '$REAL(x,%.15G)'],
    ['Nastran, with tabs', 'MAT1\t1\t2.1+5\t\t.3\n        ^', '2.1+5', '$REAL(x,%-7.15G)'],
    [
      'LS-DYNA, a parameter',
      '*PARAMETER\nR thick   2.5       I n       4\n          ^',
      '2.5       ',
      '$REAL(x,%-10.15G)',
    ],
    ['LS-DYNA, a short line', '*DATABASE_GLSTAT\n1.0E-4\n^', '1.0E-4', '$REAL(x,%-10.15G)'],
    [
      'LS-DYNA, ids of ten digits',
      '*NODE %\n         1             0.0            12.5\n                                      ^',
      '            12.5',
      '$REAL(x,%16.15G)',
    ],
    ['a difference', 'L=10-2.5\n      ^', '2.5', '$REAL(x,%.15G)'],
    ['a selection', 'R1 in out 4.7k\n          ^^^^', '4.7k', '$(x)'],
    [
      'a selected number in its field',
      'PSHELL         1       7     2.5\n                             ^^^',
      '     2.5',
      '$REAL(x,%8.15G)',
    ],
    [
      'beside a macro',
      'PSHELL  $INT(n,%8d)       7     2.5\n                                 ^',
      '     2.5',
      '$REAL(x,%8.15G)',
    ],
  ])('%s', (_, deck, text, macro) => {
    expect(clicked(deck)).toMatchObject({ text, macro });
  });
});

test('a deck’s number becomes a cell that any program reads', () => {
  expect(['100.', '.3', '-.5', '2.1+5', '7.85-9', '1.2D+03', '1.E5', '007', ' STEEL '].map(asCell)).toEqual([
    '100',
    '0.3',
    '-0.5',
    '2.1E+5',
    '7.85E-9',
    '1.2E+03',
    '1E5',
    '007',
    'STEEL',
  ]);
});

test('a real keeps its point and its width, whatever the other rows hold', () => {
  const { macro } = clicked('FORCE          1      41       0    100.\n                                     ^');
  const texts = ['200', '0.000125', '2.1e11', '-12345.5'].map((cell) => filled({ macro }, cell).text);
  expect(texts.map(Number)).toEqual([200, 0.000125, 2.1e11, -12345.5]);
  for (const text of texts) expect(text).toMatch(/^(?=.{8}$).*\./);
});

test('in free text a real stays a real, unless its column holds words', () => {
  const piece = clicked('PCONV,1,2,0,30.\n            ^');
  expect(filled(piece, '40').text).toBe('40.0');
  expect(macroOf('x', formatFor(piece, piece.text, ['40', 'THICK']))).toBe('$(x)');
});

test('a format reads back from its macro', () => {
  for (const style of ['typed', 'whole', 'exact', 'decimals', 'exponent'])
    for (const field of [
      { width: undefined, isLeft: false },
      { width: 8, isLeft: true },
    ])
      expect(formatOf(macroOf('x', { style, digits: 3, ...field }))).toEqual({ style, digits: 3, ...field });
});

test('cells that do not fit are found by row, and can be rounded until they do', () => {
  const uses = [
    { macro: '$REAL(t,%8.15G)', was: '2.5' },
    { macro: '$(load)', was: '100.' },
    { macro: '$(note)', was: 'a' },
  ];
  const rows = [
    ['2', '1', ''],
    ['0.123456789', '1,5', ''],
    ['', '', ''],
    ['3', '', 'x'],
  ];
  const misfits = misfitsIn({ columns: ['t', 'load', 'note'], rows }, uses);
  expect(misfits.map(({ row, column, problem }) => [row, column, problem])).toEqual([
    [1, 0, 'too-wide'],
    [1, 1, 'not-a-number'],
    [3, 1, 'empty'],
  ]);
  expect(roundedToFit('0.123456789', uses.slice(0, 1))).toBe('0.1234568');
  expect(roundedToFit('123456', [{ macro: '$INT(n,%4d)' }])).toBeUndefined();
});
