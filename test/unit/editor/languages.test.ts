import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureSyntaxTree } from '@codemirror/language';
import { EditorState } from '@codemirror/state';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explain, placeAt, suggest } from '../../../core/forms/assist/suggest.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { applyEdits } from '../../../core/text.ts';
import { configLanguage } from '../../../renderer/editor/config-language.ts';
import { losslessLineEnds } from '../../../renderer/editor/line-ends.ts';
import { submitLanguage } from '../../../renderer/editor/submit-language.ts';

const root = join(import.meta.dirname, '../../..');
const samples = [
  ...readdirSync(join(root, 'resources/templates')).map((name) => `resources/templates/${name}`),
  'test/testbed/pool.config',
].map((name) => readFileSync(join(root, name), 'utf8'));

const piece = fc.oneof(
  fc.constantFrom(
    ...'()"\'$\\#=@+-&|!<> \t\r\0\u00A0\u2028\uFEFF\uD83D😀',
    '\n',
    '\n',
    '\r\n',
    '\\\n',
    '&&',
    '$(',
    '$$(',
  ),
  fc.constantFrom('queue', 'queue a from (', 'if ', 'include :', '@=end', '@end', 'SET ', 'a = ', '2 GB', 'true'),
  fc.string({ unit: 'binary', maxLength: 3 }),
);
const random = fc.array(piece, { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(''));
const mutated = fc
  .tuple(fc.constantFrom(...samples), fc.array(fc.tuple(fc.nat(), fc.nat(12), piece), { minLength: 1 }))
  .map(([sample, changes]) =>
    changes.reduce((text, [place, length, insert]) => {
      const from = place % (text.length + 1);
      return applyEdits(text, [{ from, to: from + length, insert }]);
    }, sample),
  );
const anyText = fc.oneof(random, mutated);

const treeOf = (state) => ensureSyntaxTree(state, state.doc.length, 60_000);

describe.each([
  ['a submit file', submitLanguage],
  ['a configuration file', configLanguage],
])('the colours of %s', (_name, language) => {
  const stateOf = (doc) => EditorState.create({ doc, extensions: [language, losslessLineEnds] });

  test.each(['(ExitBySignal == TRUE) || (ExitCode != 129)', '&& Memory > 1', '= 1'])('take a line like %s', (line) => {
    const names = [];
    treeOf(stateOf(`a =\n${line}\nb = 1`)).iterate({ enter: ({ name }) => void names.push(name) });
    expect(names.slice(-3)).toEqual(['number', 'propertyName', 'number']);
  });

  test('reach the end of any text, opened or pasted into another', () => {
    const property = fc.property(anyText, anyText, fc.nat(), (text, pasted, place) => {
      const opened = stateOf(text);
      expect([opened.doc.toString(), treeOf(opened).length]).toEqual([text, text.length]);
      const changes = { from: place % (text.length + 1), insert: pasted };
      const { state } = opened.update({ changes, userEvent: 'input.paste' });
      expect(treeOf(state).length).toBe(state.doc.length);
    });
    fc.assert(property, { seed: 11, numRuns: 1500 });
  });
});

test('completion and help answer at any place in any text', () => {
  const property = fc.property(anyText, fc.nat(), (text, offset) => {
    const doc = parseDocument(text);
    const place = placeAt(doc, offset % (text.length + 1));
    if (!place) return;
    expect(0 <= place.from && place.from <= place.to && place.to <= text.length).toBe(true);
    explain(doc, place);
    if (place.kind !== 'attribute-value') suggest(doc, place, []);
  });
  fc.assert(property, { seed: 11, numRuns: 3000 });
});
