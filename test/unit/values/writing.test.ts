import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { numbersAt } from '../../../core/study/values/fields.ts';
import { readNumber } from '../../../core/study/values/numbers.ts';
import { plainText } from '../../../core/study/values/pattern.ts';
import { parseSearch, searchText } from '../../../core/study/values/rules.ts';
import { Scanner } from '../../../core/study/values/scanner.ts';
import { waysToFind } from '../../../core/study/values/write-search.ts';

/** The number between « and » is clicked. Gives the proposal, and what it reads in another text once saved. */
function click(marked, { cells = [], way = 0, pick } = {}) {
  const text = plainText(marked.replace(/[«»]/g, ''));
  const range = { from: marked.indexOf('«'), to: marked.indexOf('»') - 1 };
  const { ways, name } = waysToFind(text, range, cells);
  expect(ways, marked).not.toEqual([]);
  const { search, picks } = ways[way];
  const saved = searchText({ ...search, file: 'output' });
  function read(other) {
    const scanner = new Scanner(parseSearch(saved));
    scanner.feed(plainText(other.replace(/[«»]/g, '')));
    return scanner.reading(pick ?? picks[0], 'it').value;
  }
  if (!pick) expect(read(text), saved).toBe(readNumber(text.slice(range.from, range.to)));
  return { name, read, saved, pick: picks[0] };
}

const calculix = (...steps) =>
  steps
    .map(
      ([time, row, force]) => `
 displacements (vx,vy,vz) for set TIP and time  ${time}

        40  1.000000E-14  3.400000E+00  1.000000E-09
${row}
       410  1.000000E-14  9.400000E+00  1.000000E-09

 forces (fx,fy,fz) for set TIP and time  ${time}

        41  1.000000E+00  ${force ?? '7.000000E+02'}  2.000000E+00
`,
    )
    .join('');
const tip = (vy) => `        41 -6.225576E-14 ${vy}  1.522131E-09`;

const nastran = (...subcases) =>
  subcases
    .flatMap((t3, place) =>
      [
        ['D I S P L A C E M E N T   V E C T O R', t3],
        ['F O R C E S   O F   S I N G L E - P O I N T   C O N S T R A I N T', '5.000000E+02'],
      ].map(
        ([title, value]) => `1    WING BOX                    MARCH  3, 2027  NASTRAN     PAGE    ${place + 11}
0                                                       SUBCASE ${place + 1}
                          ${title}

      POINT ID.   TYPE          T1             T2             T3
            40      G      0.0            1.000000E-03   1.000000E-03
            41      G      0.0           -2.000000E-03   ${value}
`,
      ),
    )
    .join('');

const fibres = (upper) =>
  `ELEMENT  FIBER  VON MISES\n0     7  -5.0E-02   1.0E+00\n          5.0E-02   2.0E+00\n0     8  -5.0E-02   1.0E+00\n          5.0E-02   ${upper}\n`;

const foam = (...residuals) =>
  residuals
    .map(
      (residual, step) => `Time = ${step + 1}

smoothSolver:  Solving for Ux, Initial residual = ${residual}, Final residual = 1e-07, No Iterations 3
smoothSolver:  Solving for Uy, Initial residual = 0.5, Final residual = 2e-07, No Iterations 4
ExecutionTime = 0.${step}5 s  ClockTime = 0 s
`,
    )
    .join('\n');

// prettier-ignore
const samples = [
  ['CalculiX', calculix(['0.1000000E+01', tip(' «3.512002E+00»')]), calculix(['0.5E+00', tip('-1.0E+00')], ['0.2E+01', '        41  1.0E+00 -2.5-101 -3.0E+00']), -2.5e-101, 'vy'],
  ['fields with no room for a sign', 'id\n 41 1.0E+00 «2.0E+00» 3.0E+00', 'id\n 41-1.0E+00-2.5E+00-3.0E+00', -2.5],
  ['CalculiX, whose other run lacks the row', calculix(['1.', tip(' «3.5E+00»')]), calculix(['1.', '']), null],
  ['CalculiX, forces', calculix(['1.', tip(' 3.5E+00'), '«7.0E+02»']), calculix(['1.', tip(' 3.5E+00'), '-8.0E+02']), -800, 'fy'],
  ['CalculiX, a step between others', calculix(['0.1E+01', tip(' 1.0')], ['0.2E+01', tip(' «2.0»')], ['0.3E+01', tip(' 3.0')]), calculix(['0.1E+01', tip(' 6.0')], ['0.2E+01', tip(' 5.0')], ['0.3E+01', tip(' 4.0')]), 5],
  ['Nastran', nastran('«1.5E-01»'), nastran('-2.5E+00'), -2.5, 'T3'],
  ['Nastran, the second of three subcases', nastran('1.0E+00', '«3.0E+00»', '2.0E+00'), nastran('7.0E+00', '8.0E+00', '9.0E+00'), 8],
  ['Nastran, whose second subcase lacks the row', nastran('1.0E+00', '«3.0E+00»', '2.0E+00'), nastran('7.0E+00', '8.0E+00', '9.0E+00').replace(/.*8\.0E\+00\n/, ''), null],
  ['OpenFOAM', foam('1', '0.1', '«0.001»'), foam('1', '0.2', '0.1', '3.5e-05'), 3.5e-5, 'Ux_Initial_residual'],
  ['OpenFOAM, diverged', foam('1', '«0.001»'), foam('1', '0.2', '-nan'), null],
  ['OpenFOAM, a final residual', foam('1').replace('1e-07', '«1e-07»'), foam('1', '0.3').replaceAll('1e-07', '4e-09'), 4e-9, 'Final_residual'],
  ['OpenFOAM’s vectors', '# Time\tforces\n1\t((1 2 3) (4 5 6))\n2\t((1.5 «2.5» 3) (4 5 6))', '# Time\tforces\n1\t((1 2 3) (4 5 6))\n2\t((1 2 3) (4 5 6))\n3\t((-1e-3 -7 3) (4 5 6))', -7],
  ['a label', 'MIN STRESS = 1\nMAX STRESS = «1.2E+03» MPa\nABS MAX STRESS = 7', 'ABS MAX STRESS = 7\n MAX STRESS =-1.25D+04 MPa\nABS MAX STRESS = 7', -12500, 'max_stress'],
  ['another unit', 'MAX STRESS = «900» MPa', 'MAX STRESS = 1.2 GPa', null],
  ['SPICE', 'tdelay = «1.5»n targ= 2n', 'tdelay = 900p targ= 2n', null],
  ['several labels', ' a =  2.000    CL =  «0.4512»   CD = 0.00612', ' a =-12.000    CL =-1.4512   CD = 0.1', -1.4512, 'CL'],
  ['a place that differs', 'MAX STRESS AT NODE 4711 = «12.5»', 'MAX STRESS AT NODE 12 = 99.', 99],
  ['iterations', 'iter 1 res 0.1\niter 2 res «0.01»', 'iter 1 res 0.1\niter 2 res 0.2\niter 3 res 0.003', 0.003, 'res'],
  ['iterations that overflow', 'iter 1 res 0.1\niter 2 res «0.01»', 'iter 1 res 0.1\niter 2 res *******', null],
  ['modes', 'Mode 1 frequency: 10.0\nMode 2 frequency: «20.0»', 'Mode 1 frequency: 1\nMode 2 frequency: 2\nMode 20 frequency: 3', 2],
  ['leaders', 'total mass ........ «12.5»', 'total mass ...... 1012.5', 1012.5, 'total_mass'],
  ['a label behind', '  «1234» nodes\n  99 elements', '  5 nodes\n  7 elements', 5, 'nodes'],
  ['a label above', 'TOTAL MASS\n  «1.25E+01»\nVOLUME\n  3.0', 'VOLUME\n 4.0\nTOTAL MASS\n -2.0\nAREA\n 1.0', -2, 'total_mass'],
  ['a label above, overflowing', 'MASS\n  1.0\nMASS\n  «2.0»', 'MASS\n  1.0\nMASS\n*******', null],
  ['sections', 'Wing\n mass = 1\nTail\n mass = «2»\nFin\n mass = 3', 'Tail\n mass = 7\nFin\n mass = 8\nWing\n mass = 9', 7],
  ['a section that lacks the line', 'Wing\n mass = 1\nTail\n mass = «2»\nFin\n mass = 3', 'Wing\n mass = 9\nTail\n no mesh\nFin\n mass = 8', null],
  ['the last section lacks it', '== Wing ==\nmass = 1\n== Tail plane ==\nmass = «2»', '== Wing ==\nmass = 1\n== Tail plane ==\n', null],
  ['the first section lacks it', 'Case 1: gust\nmass = «1»\nCase 2: landing\nmass = 2', 'Case 1: gust\nCase 2: landing\nmass = 2', null],
  ['Nastran, whose last subcase lacks the row', nastran('1.0E+00', '«3.0E+00»'), nastran('7.0E+00', '8.0E+00').replace(/.*8\.0E\+00\n/, ''), null],
  ['Nastran, a second fibre', fibres('«3.0E+00»'), `${fibres('-4.0E+00')}0     9  -5.0E-02   1.0E+00\n          5.0E-02   6.0E+00`, -4],
  ['CalculiX, a step of more increments', `S T E P 1\n${calculix(['0.5', tip(' 1.0E+00')], ['1.0', tip(' 2.0E+00')])}\nS T E P 2\n${calculix(['2.0', tip(' «3.0E+00»')])}`, `S T E P 2\n${calculix(['1.5', tip(' 4.0E+00')], ['2.0', tip(' 5.0E+00')])}`, 5],
  ['CalculiX, a mode between others', ...[['1.0', '«2.0»', '3.0'], ['6.0', '5.0', '4.0']].map((modes) => modes.map((vy, place) => `E I G E N V A L U E    N U M B E R  ${place + 1}\n${calculix(['1.', tip(` ${vy}`)])}`).join('')), 5],
  ['CalculiX, an empty table', calculix(['1.', tip(' «3.5E+00»')]), calculix(['1.', '']).replace(/ +410? .*\n| +40 .*\n/g, (row) => (row.includes('7.0') ? row : '')), null],
  ['Abaqus’s increments', ' STEP  INC  TOTAL\n       ITERS TIME\n   1     1   0.5\n   1     2   «1.0»', ' STEP  INC  TOTAL\n       ITERS TIME\n   1     1   0.2\n   1     2   0.4\n   1     3   0.9', 0.9],
  ['XFOIL, whose last angle did not converge', ' alpha    CL\n 0.000  0.2000\n 4.000  «0.6000»', ' alpha    CL\n 0.000  0.2000', null],
  ['CSV by a key far down', 'part,mass\nweb,«2.5»\nrib,1', `part,mass\n${'rib,1\n'.repeat(20)}web,4`, 4],
  ['rows keyed by a word', 'STRESS\nweb  1.0  2.0\nflange  3.0  «4.0»\nSTRAIN\nflange  5.0  6.0', 'STRAIN\nflange 5.0 6.0\nSTRESS\nflange -3.0-8.0\nweb 1.0 2.0', -8],
  ['a row keyed by a word that is missing', 'STRESS\nweb  1.0  2.0\nflange  3.0  «4.0»\nSTRAIN\nflange  5.0  6.0', 'STRESS\nweb 1.0 2.0\nSTRAIN\nflange 5.0 6.0', null],
  ['SU2', '|  Inner_Iter|  rms[Rho]|   CL|\n|   0|  -1.5|  0.1|\n|   1|  -2.5|  «0.25»|', '|  Inner_Iter|  rms[Rho]|   CL|\n|   0|  -1.5|  0.1|\n|   1|  -2.5|  0.2|\n|1000|-12.5|-0.3|', -0.3, 'CL'],
  ['a history with messages in it', 'iter res\n 1 0.5\n 2 0.4\nWriting restart\n 3 0.3\n 4 «0.2»', 'iter res\n 1 0.5\nWriting restart\n 2 0.4\nCFL lowered\n 3 0.1', 0.1],
  ['forces before moments', [1, 2].map((t) => `Time = ${t}\nSum of forces\n Total : (1.0 ${t > 1 ? '«2.0»' : '3.0'} 3.0)\nSum of moments\n Total : (4.0 5.0 6.0)\n`).join(''), [1, 2, 3].map((t) => `Time = ${t}\nSum of forces\n Total : (1 -${t} 3)\nSum of moments\n Total : (4 5 6)\n`).join(''), -3],
  ['a count', 'Iteration «120» of 5000', 'Iteration 7 of 80', 7],
  ['a fraction', 'step «120»/5000', 'step 7/80', 7],
  ['a share', '«45»% done', '100% done', 100],
  ['seconds', 'Time = «0.3»s', 'Time = 1e-05s', 1e-5],
  ['a longer label', 'CL «0.5»', 'CL 0.6\nCL2 0.7', 0.6],
  ['two ids', ' stresses (elem, pnt,sxx)\n 1 1 1.0\n 1 2 «2.0»\n 1 3 3.0\n 2 2 4.0', ' stresses (elem, pnt,sxx)\n 1 1 9.0\n 1 2-8.0\n 1 3 7.0\n 2 2 6.0', -8, 'sxx'],
  ['Abaqus', '  NODE FOOT-  U1   U2\n       NOTE\n\n  41   1.0E-04  «3.5»\n  42  1.0  2.0', '  NODE FOOT-  U1   U2\n       NOTE\n\n  41   1.0E-04  4.5\n  NODE FOOT-  RF1  RF2\n       NOTE\n\n  41  7.0  8.0', 4.5, 'U2'],
  ['ANSYS', '  NODE  UX  UY  UZ\n  1  0.12345E-003«-0.22222E-002»-0.3E-001\n  2  0.0  0.0  0.0', '  NODE  UX  UY  UZ\n  1 -0.12345E-003 0.50000E+001-0.3E-001', 5, 'UY'],
  ['XFOIL', '  alpha    CL      CD\n ------ ------- -------\n  0.000  0.2000  0.0050\n  4.000  «0.6000»  0.0060\n  8.000  1.0000  0.0100', '  alpha    CL      CD\n ------ ------- -------\n  4.000 -0.1000  0.0060\n  8.000  1.0000  0.0100', -0.1, 'CL'],
  ['fields without a gap', 'id\n 7 1.0000E+00«2.0000E+00»3.0000E+00', 'id\n 7 4.0000E-015.0000E+016.0000E+00', 50],
  ['fields that fill up', 'node x y z\n 7   1.000   2.000   «3.000»   4.000', 'node x y z\n 7   1.0002222.000   5.000   4.000', 5],
  ['stars before the column', 'node x y z\n 7   1.000   2.000   «3.000»   4.000   5.000', 'node x y z\n 7****************   3.000   4.000   5.000', null],
  ['Fortran’s long exponent', 'node x y\n 7  1.234-105  «2.000-101»', 'node x y\n 7 -1.234+105 -2.5-3', -2.5e-3],
  ['a decimal comma', 'Spannung: «12,5» MPa', 'Spannung: −1.234,5 MPa', -1234.5, 'Spannung'],
  ['decimal commas in a table', 'Knoten x y\n 7  1,5  «2,5»', 'Knoten x y\n 7 -11,5-12,25', -12.25],
  ['CSV by key', 'part,note,mass\nweb,,1\nflange,"a, b",«2.5»\nrib,x,3', 'part,note,mass\nflange,,-7\nweb,"c,d",1', -7, 'mass'],
  ['CSV with an empty cell', 'part,mass,cost\nweb,«2.5»,3', 'part,mass,cost\nweb,,3', null],
  ['CSV by time', 'time,drag\n0.1,5\n0.2,«6»', 'time,drag\n0.1,5\n0.2,6\n0.3,7\n', 7, 'drag'],
  ['CSV with padded cells', '"Iter",  "CL"\n    0,      0.5\n    1,      «0.6»', '"Iter",  "CL"\n    0,      0.5\n    1,      0.6\n    2,     -0.7', -0.7, 'CL'],
  ['CSV of whole numbers', 'step,n\n1,500\n2,«600»', 'step,n\n1,500\n2,600\n3,700', 700, 'n'],
  ['CSV of one row', 'stress,mass\n«120»,3.5', 'stress,mass\n-1.5e3,4', -1500, 'stress'],
  ['CSV of one row, second cell', 'stress,mass\n120,«3.5»', 'stress,mass\n130,4', 4, 'mass'],
  ['CSV without a header', 'stress,«1200»\nmass,3', 'mass,4\nstress,7.5', 7.5, 'stress'],
  ['CSV with semicolons', 'Teil;Masse;Preis\nSteg;«2,5»;1,0', 'Teil;Masse;Preis\n"Steg";"-12,75";', -12.75, 'Masse'],
  ['JSON', '{"mass": 3, "stress": «12.5», "n": 2}', '{"mass": 4.5, "stress": -1e3, "n": 2}', -1000, 'stress'],
  ['JSON without spaces', '{"mass":3,"stress":«12.5»}', '{"mass":4.5,"stress":-1e3}', -1000],
  ['XML', '<r><mass unit="kg">«3.5»</mass></r>', '<r><mass unit="kg">-4e2</mass></r>', -400],
  ['a time stamp', '2027-03-01 12:30:45 drag = «1.5»', '2027-11-21 01:02:03 drag = 2.5', 2.5, 'drag'],
];

describe('a clicked number is found again in another run', () => {
  test.each(samples.map((sample) => [sample[0], sample]))('%s', (_, [, marked, other, expected, name]) => {
    const proposal = click(marked);
    expect(proposal.read(other), proposal.saved).toBe(expected);
    if (name) expect(proposal.name).toBe(name);
  });
});

test('a column is read over its own table only', () => {
  const { read } = click(calculix(['1.', tip(' «3.5E+00»')]), { way: 1, pick: 'max' });
  expect(read(calculix(['1.', tip(' 3.5E+00')]))).toBe(9.4);
  expect(read(calculix(['1.', tip(' NaN')]))).toBe(null);
  expect(click(nastran('«1.0E+00»'), { way: 1, pick: 'max' }).read(nastran('2.0E+00', '3.0E+00'))).toBe(3);
  expect(
    click('Part mass\nleft wing «1.5»\nrib2 2.5', { way: 1, pick: 'max' }).read(
      'Part mass\nfin 1\nrib7 4\nTotals:\nall 5',
    ),
  ).toBe(4);
});

test('a pattern is plain where the columns can’t run together', () => {
  expect(click(calculix(['1.', tip(' «3.512002E+00»')])).saved).toContain(String.raw`/^\s*41\s+\S+\s+(\S+)/ under`);
  expect(click('t,x,y\n0.1,5,6\n0.2,6,«7»').saved).toContain('/^(?:[^,]*,){2} *([^,]*)/ under');
});

describe('text amid a table', () => {
  const { read } = click(
    'STRESS\nnode s1 s2\n 1  1.0E+00  «2.0E+00»\n 2  1.0E+00  1.0E+00\nSTRAIN\nnode s1 s2\n 1  0.0E+00  0.0E+00',
    { way: 1, pick: 'max' },
  );
  const around = (text, id = 3) =>
    read(`STRESS\nnode s1 s2\n 1  1.0E+00  2.0E+00\n 2  1.0E+00  1.0E+00\n${text}\n ${id}  1.0E+00  9.0E+00`);

  test.each([
    '1    747 WING         MARCH 3, 2027   PAGE    12\n     STATIC RUN\n0                 SUBCASE 1\n',
    '\f Page 2\n\nnode s1 s2',
    '  (MPa)  (MPa)',
    '*** USER WARNING MESSAGE 4698\n    NEGATIVE TERMS ON THE DIAGONAL\n',
    '\nWriting restart file\n',
  ])('does not hide the rows below: %j', (text) => expect(around(text)).toBe(9));

  test('ends it where it heads another', () => {
    expect([around('STRAIN\nnode s1 s2'), around('F O R C E S'), around('Something else', 1)]).toEqual([2, 2, 2]);
  });

  test('leaves the value missing where it may do either', () => expect(around('Something else')).toBe(null));
});

test('the case’s own name is no part of the pattern', () => {
  expect(click('LC08 peak: «5»', { cells: ['LC08'] }).read('LC09 peak: 6')).toBe(6);
});

const seeded = { seed: 14, numRuns: 300 };
const number = fc.tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.integer({ min: -12, max: 12 }));
const withTwoDigits = (text) => text.replace(/e([-+])(\d)$/, 'e$10$2');
const formats = {
  E: ([digits, power]) =>
    withTwoDigits(Number(`${digits}e${power}`).toExponential(4))
      .toUpperCase()
      .padStart(11),
  D: (value) => formats.E(value).replace('E', 'D').padStart(14),
  F: ([digits]) => (digits / 100).toFixed(2).padStart(7),
  comma: ([digits]) => ` ${(digits / 100).toFixed(2).replace('.', ',')}`,
  free: ([digits, power]) => ` ${Number(`${digits}e${power}`)}`,
};
const layouts = {
  rows: (rows) =>
    ['displacements', 'forces']
      .map(
        (title, half) =>
          `${title} of nodes\n\n${rows
            .slice(half * 3, half * 3 + 3)
            .map((row, id) => `${String(10 ** id).padStart(6)} ${row.join('')}\n`)
            .join('')}`,
      )
      .join('\n'),
  words: (rows) => `Part x y z\n${rows.map((row, id) => `${'abcdef'[id]}rib ${row.join('')}\n`).join('')}`,
  labels: (rows) =>
    rows
      .map(
        (row, id) =>
          `Solving for U${'abcdef'[id]}, ${row.map((text, at) => `${['Initial', 'Final', 'Mean'][at]} residual =${text}`).join(', ')}\n`,
      )
      .join(''),
  csv: (rows) =>
    `part;x;y;z\n${rows.map((row, id) => `p${id};${row.map((text) => text.trim()).join(';')}\n`).join('')}`,
};

test('whatever the signs, widths and exponents, the pattern gives the clicked number and its counterpart', () => {
  const grid = fc.array(fc.array(number, { minLength: 3, maxLength: 3 }), { minLength: 6, maxLength: 6 });
  const choices = [
    fc.constantFrom(...Object.keys(layouts)),
    fc.constantFrom(...Object.keys(formats)),
    fc.nat(5),
    fc.nat(2),
  ];
  const property = fc.property(grid, grid, ...choices, (own, other, layout, format, row, column) => {
    const [mine, theirs] = [own, other].map((rows) => rows.map((each) => each.map(formats[format])));
    mine[row][column] = mine[row][column].replace(/\S+/, '«$&»');
    const { read, saved } = click(layouts[layout](mine));
    expect(read(layouts[layout](theirs)), saved).toBe(readNumber(theirs[row][column]));
  });
  fc.assert(property, seeded);
});

test('in any text, a way that says it gives the clicked number does', () => {
  const piece = fc.constantFrom(
    ...'1|23|-4.5|6,7|1e5|2.0E+00|.5| |  |\t|\n|\n|,|;|=|:|(|)|[|"|/| in |*|\\|a|Max|é|$|+|-|.'.split('|'),
    '|',
  );
  const property = fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), fc.nat(), (pieces, choice) => {
    const text = pieces.join('');
    const lines = text.split('\n');
    const startOf = (index) => lines.slice(0, index).reduce((sum, line) => sum + line.length + 1, 0);
    const ranges = lines.flatMap((_, index) =>
      numbersAt(lines, index).map(({ from, to }) => ({ from: startOf(index) + from, to: startOf(index) + to })),
    );
    fc.pre(ranges.length > 0);
    const range = ranges[choice % ranges.length];
    for (const { search, picks } of waysToFind(text, range).ways) {
      const scanner = new Scanner(parseSearch(searchText({ ...search, file: 'output' })));
      scanner.feed(text);
      for (const pick of picks)
        expect(scanner.reading(pick, '').value).toBe(readNumber(text.slice(range.from, range.to)));
    }
  });
  fc.assert(property, { ...seeded, numRuns: 1500 });
});
