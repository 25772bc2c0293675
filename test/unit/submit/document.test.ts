import { readdirSync, readFileSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  formatArguments,
  formatEnvironment,
  parseArguments,
  parseEnvironment,
} from '../../../core/submit/arguments.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import {
  commandValue,
  findCommand,
  findQueue,
  hintFor,
  setCommand,
  setCommands,
  setQueue,
} from '../../../core/submit/edit.ts';
import { trimSpace } from '../../../core/submit/lines.ts';
import { fromLiteral, literal } from '../../../core/submit/literal.ts';
import { applyEdits } from '../../../core/text.ts';
import { readTextFile, writeTextFile } from '../../../electron/engine/workspace/text-file.ts';
import { sharedFolder } from '../../support/testbed.ts';
import { awkwardText } from './arbitraries.ts';

const seeded = { seed: 7, numRuns: 1500 };
const names = ['executable', 'arguments', 'output', 'rank', 'mine', '+Tag'];
const edited = (text, edit) => applyEdits(text, edit(parseDocument(text)));

/** Lines that assign nothing, and assignments in the ways that people space and continue them. */
const line = fc.oneof(
  fc.constantFrom('', '  ', '# note', '\t# rank = 1', '# ends \\').map((text) => ({ text })),
  fc
    .tuple(
      fc.constantFrom(...names),
      fc.boolean(),
      fc.constantFrom('=', ' = ', '\t=\t', '   ='),
      fc.constantFrom('', 'a', 'a b # c', 'a \\\n   b'),
      fc.constantFrom('', ' '),
    )
    .map(([name, shouts, gap, value, edge]) => ({
      name,
      value: value.replace(/\\\n */, ''),
      text: edge + (shouts ? name.toUpperCase() : name) + gap + value + edge,
    })),
);
const file = fc
  .tuple(
    fc.array(line, { maxLength: 6 }),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\n', '\nqueue', '\nQueue 2\nrank = 9\n'),
  )
  .map(([lines, eol, end]) => ({
    lines,
    text: (lines.map(({ text }) => text).join('\n') + end).replaceAll('\n', eol),
  }));
const newValue = fc.option(awkwardText.map(literal), { nil: undefined });

test('values that are set read back, and every other line stays', () => {
  const changes = fc.dictionary(fc.constantFrom(...names), newValue, { maxKeys: 3 });
  const property = fc.property(file, changes, ({ lines, text }, values) => {
    const after = edited(text, (doc) => setCommands(doc, values));
    const model = { ...Object.fromEntries(lines.map(({ name, value }) => [name, value])), ...values };
    for (const name of names) expect(commandValue(parseDocument(after), name)).toBe(model[name]);
    let position = 0;
    for (const kept of lines.filter(({ name }) => !(name in values)).flatMap((each) => each.text.split('\n'))) {
      position = after.indexOf(kept, position);
      expect(position).toBeGreaterThanOrEqual(0);
      position += kept.length;
    }
    expect(after).not.toMatch(text.includes('\r\n') ? /(?<!\r)\n/ : /\r/);
    expect(findQueue(parseDocument(after))?.text).toBe(findQueue(parseDocument(text))?.text);
  });
  fc.assert(property, seeded);
});

test('changing a value touches no byte outside it', () => {
  const property = fc.property(file, fc.constantFrom(...names), awkwardText.map(literal), ({ text }, name, value) => {
    const command = findCommand(parseDocument(text), name);
    fc.pre(Boolean(command?.value));
    const after = edited(text, (doc) => setCommand(doc, name, value));
    expect(after.startsWith(text.slice(0, command.valueRange.from))).toBe(true);
    expect(after.endsWith(text.slice(command.valueRange.to))).toBe(true);
  });
  fc.assert(property, seeded);
});

test('a hint and a queue statement read back', () => {
  const property = fc.property(file, fc.constantFrom(...names), ({ text }, name) => {
    const hinted = edited(text, (doc) => setCommands(doc, { [name]: 'x' }, { [name]: 'speed 5' }));
    const doc = parseDocument(edited(hinted, (each) => setQueue(each, 'a from (\n1\n)')));
    expect([hintFor(doc, name), commandValue(doc, name), findQueue(doc).lines]).toEqual(['speed 5', 'x', ['1']]);
  });
  fc.assert(property, seeded);
});

test('a value cannot start another statement', () => {
  const after = edited('rank = 1\nqueue\n', (doc) => setCommand(doc, 'rank', '2\nqueue 9\\'));
  expect(after).toBe('rank = 2 queue 9\\$(NIL)\nqueue\n');
});

test('a last line that ends in a backslash does not swallow what is added', () => {
  for (const text of ['initialdir = C:\\dir\\', 'initialdir = C:\\dir\\\n']) {
    const doc = parseDocument(edited(text, (each) => setQueue(each, '3')));
    expect([commandValue(doc, 'initialdir'), findQueue(doc)?.count]).toEqual(['C:\\dir', '3']);
  }
});

test('arguments and environment read back from their text', () => {
  const property = fc.property(fc.array(awkwardText, { maxLength: 5 }), (args) => {
    expect(parseArguments(formatArguments(args.map(literal))).args.map(fromLiteral)).toEqual(args);
    const variables = args.map((value, index) => ({ name: `V${index}`, value }));
    expect(parseEnvironment(formatEnvironment(variables)).variables).toEqual(variables);
  });
  fc.assert(property, seeded);
});

const samples = sharedFolder('submit-files');

test.skipIf(!samples)(
  'every public sample is covered by statements, and survives an edit, its undoing and saving',
  async () => {
    const copy = join(await mkdtemp(join(tmpdir(), 'perch-')), 'copy.sub');
    const found = readdirSync(samples).filter((name) => name.endsWith('.sub'));
    expect(found.length).toBeGreaterThan(0);
    for (const name of found) {
      const opened = await readTextFile(join(samples, name));
      const doc = parseDocument(opened.text);
      expect(
        trimSpace(
          applyEdits(
            doc.text,
            doc.statements.map(({ range }) => ({ ...range, insert: '' })),
          ),
        ),
        name,
      ).toBe('');
      const added = edited(doc.text, (each) => setCommand(each, '+PerchTest', '1'));
      expect(commandValue(parseDocument(added), 'MY.PerchTest'), name).toBe('1');
      await writeTextFile({
        ...opened,
        path: copy,
        text: edited(added, (each) => setCommand(each, '+PerchTest', undefined)),
      });
      expect(readFileSync(copy).equals(readFileSync(join(samples, name))), name).toBe(true);
    }
  },
);

test('old Mac line ends are named as the cause, even behind a comment', () => {
  expect(parseDocument('# wing\rexecutable = a\rqueue\r').statements).toMatchObject([
    { kind: 'invalid', message: expect.stringContaining('carriage return') },
  ]);
});
