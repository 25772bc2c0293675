import { expect, test } from 'vitest';
import { explain, placeAt, suggest } from '../../../core/forms/assist/suggest.ts';
import { parseDocument } from '../../../core/submit/document.ts';

/** The caret is written as ‸. */
function at(marked) {
  const doc = parseDocument(marked.replace('‸', ''));
  return { doc, place: placeAt(doc, marked.indexOf('‸')) };
}

test.each([
  ['x = 1\r\nreq‸', { kind: 'command', word: 'req' }],
  ['req‸uest_cpus = 1', { kind: 'command', word: 'request_cpus' }],
  ['output = a$(Pro‸)', { kind: 'macro', word: 'Pro' }],
  ['output = $Fn(‸', { kind: 'macro', word: '' }],
  ['output = $EN‸', { kind: 'macro-function' }],
  ['executable = a.$$(Op‸', { kind: 'attribute', of: 'machine' }],
  ['requirements = true && \\\n  TARGET.Me‸', { kind: 'attribute', of: 'machine', word: 'Me' }],
  ['on_exit_hold = Exit‸', { kind: 'attribute', of: 'job' }],
  ['requirements = OpSys == "WI‸ND" && x', { kind: 'attribute-value', attribute: 'OpSys', word: '"WIND"' }],
  ['universe = va‸', { kind: 'value', command: 'universe' }],
])('%j is a place for %j', (marked, expected) => {
  expect(at(marked).place).toMatchObject(expected);
});

test.each(['# req‸', 'queue a from (\n  req‸\n)', 'requirements = regexp("Me‸", Name)', 'arguments = a b‸'])(
  'nothing is offered at %j',
  (marked) => expect(at(marked).place).toBeUndefined(),
);

test('a suggestion adds only the punctuation that is not there yet', () => {
  const applied = (marked, label) => {
    const { doc, place } = at(marked);
    const found = suggest(doc, place, []).find((each) => each.label === label);
    return found.apply ?? found.label;
  };
  expect(applied('ra‸', 'rank')).toBe('rank = ');
  expect(applied('ra‸ = 1', 'rank')).toBe('rank');
  expect(applied('a = $(m‸\nqueue mesh in (a)', 'mesh')).toBe('mesh)');
  expect(applied('a = $(m‸)\nqueue mesh in (a)', 'mesh')).toBe('mesh');
});

test('a macro is explained by the file first, in any letter case', () => {
  const explained = (marked) => explain(at(marked).doc, at(marked).place);
  expect(explained('step = fine\na = $(STE‸P)')).toBe('Set in this file to: fine');
  expect(explained('a = $(pro‸cess)')).toContain('number');
});
