import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filledPieces } from '../../../electron/engine/decks/write.ts';
import { scanPieces } from '../../../electron/engine/workspace/deck-scan.ts';

const fills = { '$(t)': '2.5', '$(T)': '$(load)', '$REAL(load,%8.3f)': ' 100.000', '$(load:0)': '' };
const part = fc.oneof(
  fc.constantFrom(
    ...Object.keys(fills),
    '$(other)',
    '$',
    '$(',
    ')',
    '$$(t)',
    '\r\n',
    '\n',
    '\r',
    '\0',
    'x'.repeat(300),
  ),
  fc.string({ unit: fc.integer({ min: 128, max: 253 }).map((code) => String.fromCharCode(code)), maxLength: 4 }),
);
const encoders = {
  latin1: (text) => Buffer.from(text, 'latin1'),
  'utf-8': (text) => Buffer.from(text),
  'utf-16le': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'utf-16be': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
};
const model = /(?<!\$)\$(?:\([tT]\)|REAL\(load,%8\.3f\)|\(load:0\))/g;

test('a deck is its template with the macros replaced, wherever the pieces are cut', async () => {
  const holds = fc.asyncProperty(
    fc.array(part, { maxLength: 40, size: 'max' }),
    fc.constantFrom(...Object.keys(encoders)),
    fc.integer({ min: 1, max: 700 }),
    async (parts, encoding, size) => {
      const text = parts.join('');
      const bytes = encoders[encoding](text);
      const cut = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      const { places, ...scan } = await scanPieces(cut);
      const values = scan.macros.map((macro) => fills[macro.text] ?? macro.text);
      const read = (from, to) => bytes.subarray(from, Math.min(to, from + size));
      const filled = Buffer.concat([...filledPieces({ scan, places }, values, read)]);
      expect(filled.toString('hex')).toBe(
        encoders[encoding](text.replace(model, (macro) => fills[macro])).toString('hex'),
      );
      if (encoding !== 'latin1') expect(scan.encoding).toBe(encoding);
      const [first] = text.matchAll(model);
      const line = first && text.slice(0, first.index).split('\n').length;
      expect(scan.macros.find((macro) => macro.text in fills)?.line).toBe(line);
    },
  );
  await fc.assert(holds, { seed: 14, numRuns: 500 });
});
