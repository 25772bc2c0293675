import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLimits, valueChanges } from '../../../core/study/success/limits.ts';
import { readToken } from '../../../core/study/values/numbers.ts';
import { compile, literalIn } from '../../../core/study/values/pattern.ts';
import { readValueRules, setValueRule } from '../../../core/study/values/rules.ts';
import { Scanner } from '../../../core/study/values/scanner.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { edited } from '../../../core/submit/edit.ts';

const ruleIn = (text) => readValueRules(parseDocument(`# perch-value: ${text}\r\nqueue`))[0];

test.each([
  [
    String.raw`s = last /MAX STRESS\s+(\S+)/ in result.lis`,
    { name: 's', pick: 'last', pattern: 'MAX STRESS\\s+(\\S+)', file: 'result.lis' },
  ],
  [
    's=MAX /stress in N/mm2 = (.+)/ in my out\\a in b.lis',
    { pick: 'max', pattern: 'stress in N/mm2 = (.+)', file: 'my out\\a in b.lis' },
  ],
  ['s = min /a/ in b (.)/ in out/$(case).dat', { pattern: 'a/ in b (.)', file: 'out/$(case).dat' }],
  ['s (N/mm2) = first /#(.)/i in "a b"', { name: 's (N/mm2)', pattern: '(?i)#(.)', file: 'a b' }],
  [
    's = last /(.)/ after /A/ under /B/ with decimal comma in error',
    { pattern: '(.)', after: 'A', under: 'B', decimal: 'comma' },
  ],
])('reads %s', (text, rule) => expect(ruleIn(text)).toMatchObject(rule));

test('a saved pattern is read back as the same expression', () => {
  const pattern = fc
    .array(fc.constantFrom('/', ' ', 'in', 'after', 'under', 'i', '\\\\', '\\/', '=', '#'), { minLength: 1 })
    .map((pieces) => pieces.join(''));
  const property = fc.property(pattern, pattern, (own, under) => {
    const doc = parseDocument('queue\n');
    const [rule] = readValueRules(
      edited(doc, setValueRule(doc, undefined, { name: 'v', pick: 'last', pattern: own, under, file: 'f' })),
    );
    expect([rule.pattern, rule.under].map((each) => compile(each).source)).toEqual(
      [own, under].map((each) => compile(each).source),
    );
  });
  fc.assert(property, { seed: 14, numRuns: 500 });
});

test('the text that is looked for first is in every line that matches', () => {
  const piece = fc.constantFrom(
    ...String.raw`a b ab . ? * + | ( ) (?: (?! [ab] {0,1} {2} \. \x61 \1 \b ^ $ { } ]`.split(' '),
  );
  const line = fc.string({ unit: fc.constantFrom(...'ab.{}]'), maxLength: 6 });
  const property = fc.property(
    fc.array(piece, { maxLength: 7 }),
    fc.array(line, { minLength: 30 }),
    (pieces, lines) => {
      const pattern = pieces.join('');
      let expression;
      try {
        expression = compile(pattern);
      } catch {
        fc.pre(false);
      }
      for (const each of lines) if (expression.test(each)) expect(each).toContain(literalIn(pattern));
    },
  );
  fc.assert(property, { seed: 14, numRuns: 1500 });
  expect(literalIn(String.raw`^\s*MAX STRESS\s+(\S+)`)).toBe('MAX STRESS');
});

test('numbers are read as solvers print them, and nothing else is one', () => {
  // prettier-ignore
  const numbers = { '1.2D+03': 1200, '1.234-105': 1.234e-105, '1.2-3': 0.0012, '1.+5': 1e5, '-.5': -0.5, '5.': 5, '+7': 7, '−2,5': -2.5, '0,123': 0.123, '1,234e3': 1234, '1.234,5': 1234.5, '1,234.5': 1234.5, '1,234,567': 1234567, '1\u00a0234,5': 1234.5, '0.1E 03': 100, '0.25,': 0.25, '1.5.': 1.5, '"3"': 3, '007': 7, '-0.0': 0 };
  for (const [text, value] of Object.entries(numbers)) expect(readToken(text), text).toEqual({ kind: 'number', value });
  const kinds = {
    broken: ['NaN', '-nan(ind)', 'Inf', '-Infinity', '1.#INF', '-1.#IND00', '1.#QNAN', '*******', '1e999', '#DIV/0!'],
    word: [
      '',
      'converged',
      '0x1F',
      '12-3',
      '2027-03-01',
      '1.2.3',
      '10.200.100.1',
      '2.100.300',
      '12MPa',
      '1,2,3',
      '-',
      '.',
      'e5',
      'info',
      '1.0-2.0',
    ],
    ambiguous: ['1,234', '-12,345'],
  };
  for (const [kind, texts] of Object.entries(kinds))
    for (const text of texts) expect(readToken(text).kind, text).toBe(kind);
});

function read(pattern, pick, ...lines) {
  const scanner = new Scanner({ pattern });
  scanner.feed(lines.join('\n'));
  return scanner.reading(pick, 'it').value;
}

test('a run that diverged has no last, least or greatest, even for a pattern that takes only digits', () => {
  for (const pattern of ['res = (\\S+)', 'res = ([-+.\\dE]+)', 'res = +(\\d\\.\\d+E[-+]\\d+)', 'res = ([\\d.]+)']) {
    for (const broken of ['NaN', '-Infinity', '********', '1.#INF', '-1.#IND']) {
      const lines = ['res = 1.0E+00', `res = ${broken}`];
      expect(
        ['first', 'last', 'min', 'max'].map((pick) => read(pattern, pick, ...lines)),
        `${pattern} ${broken}`,
      ).toEqual([1, null, null, null]);
    }
  }
  expect(read('res (.+)', 'max', 'res 1', 'res diverged')).toBe(null);
  expect(read('res (.+)', 'last', 'res 1', 'res diverged')).toBe('diverged');
  expect(read('^\\S+ (\\S+)', 'max', 'node S11', '1 9', 'node S11', '2 10')).toBe(10);
  expect(read('TOTAL ([\\d.]+)', 'last', 'TOTAL 3', '**** TOTAL ****', 'TOTAL information')).toBe(3);
});

test('a rule written by hand gives what its pattern matches, line by line', () => {
  expect(read('STRESS (\\S+)', 'max', 'STRESS 5', 'STRESS summary', 'STRESS 7,', 'STRESS 6.')).toBe(7);
  expect(read('(\\d+\\.\\d+)', 'last', 'drag 1.5', 'U_inf is fixed', 'in m**2')).toBe(1.5);
  expect(read('^a (\\d+)$|^b', 'last', 'a 1\r', 'b\r', ' a 2\r')).toBe(1);
  for (const word of ['12-3', '2024-01', '0x10', '1_000']) expect(read('v (.+)', 'last', `v ${word}`)).toBe(word);
});

test('`after` ends at the next title, however that is written', () => {
  const after = (text) => {
    const scanner = new Scanner({ pattern: 'mass = (\\S+)', after: 'Tail' });
    scanner.feed(text);
    return scanner.reading('last', 'it').value;
  };
  for (const title of ['Fin', 'FIN', 'Fin 2', 'Fin & rudder'])
    expect(after(`Tail\n${title}\n mass = 1`), title).toBe(null);
  expect(after('Results for Tail, rev 1.2\nResults for Fin, rev 1.2\nmass = 1')).toBe(null);
  for (const text of ['made of steel\nmass', 'Totals:\n mass', 'WARNING\n mass'])
    expect(after(`Tail\n${text} = 1`), text).toBe(1);
});

test('a new value and its limit go just above the queue statement', () => {
  const changes = valueChanges(undefined, { name: 'a', pick: 'max', pattern: '(a)', file: 'f' }, [
    { is: '<', bound: '1' },
  ]);
  const { text } = changes.reduce((doc, each) => edited(doc, each(doc)), parseDocument('executable = x\n\nqueue'));
  expect(text).toBe('executable = x\n\n# perch-value: a = max /(a)/ in f\n# perch-success-value: a < 1\nqueue');
});

test('a value is renamed and removed together with its limits, and the rest of the file stays', () => {
  const apply = (text, ...change) =>
    valueChanges(...change).reduce((doc, each) => edited(doc, each(doc)), parseDocument(text));
  const rest = '# perch-value: b = last /(b)/ in f\r\n# perch-success-value: b >= 2,5\r\nqueue';
  const rule = { name: 'a', pick: 'max', pattern: '(a)', file: 'f' };
  const added = apply(rest, undefined, rule, [{ is: '<', bound: '1' }]);
  const renamed = apply(added.text, 'a', { ...rule, name: 'c' }, [{ is: '<', bound: '1' }]);
  expect([readValueRules(renamed), readLimits(renamed)].map((all) => all.map(({ name }) => name).join())).toEqual([
    'b,c',
    'b,c',
  ]);
  expect(apply(renamed.text, 'c', undefined, []).text).toBe(rest);
});
