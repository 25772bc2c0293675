import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { codePageNames } from '../../../core/code-pages.ts';
import { createEngine } from '../../../electron/engine/engine.ts';
import { decoded } from '../../../electron/engine/workspace/encodings.ts';
import { readTextFile, writeTextFile } from '../../../electron/engine/workspace/text-file.ts';
import { codePageIn } from '../../../electron/engine/workspace/user-files.ts';
import { testHost } from '../../support/host.ts';

const newFolder = () => mkdtempSync(join(tmpdir(), 'perch-'));

function saved(bytes) {
  const path = join(newFolder(), 'a.sub');
  writeFileSync(path, bytes);
  return path;
}

async function callsOf(home) {
  const engine = await createEngine(testHost({ home }));
  onTestFinished(() => engine.close());
  return engine.calls;
}

const samples = {
  'windows-1252': ['fc80', 'ü€'],
  'windows-1250': ['b3f3', 'łó'],
  'windows-1251': ['c6e8', 'Жи'],
  'windows-1253': ['d9e1', 'Ωα'],
  'windows-1254': ['f0fe', 'ğş'],
  'windows-1255': ['e0e1', 'אב'],
  'windows-1256': ['c7c8', 'اب'],
  'windows-1257': ['e0e8', 'ąč'],
  'windows-1258': ['f0fd', 'đư'],
  'windows-874': ['a1a2', 'กข'],
  shift_jis: ['955c', '表'],
  gbk: ['d6d0', '中'],
  'euc-kr': ['c7d1', '한'],
  big5: ['a4a4', '中'],
};

test.each(codePageNames)('%s is read, saved byte for byte, and refuses a letter that it lacks', async (encoding) => {
  const [hex, letters] = samples[encoding];
  const bytes = Buffer.from(`2320${hex}0d0a`, 'hex');
  const path = saved(bytes);
  const file = await readTextFile(path, encoding);
  expect(file).toEqual({ path, text: `# ${letters}\r\n`, encoding });
  await writeTextFile(file);
  await expect(writeTextFile({ ...file, text: `${file.text}😀` })).rejects.toThrow(/has no “😀” \(line 2\)/);
  expect(readFileSync(path)).toEqual(bytes);
});

test('a letter is not saved as its look-alike', async () => {
  await expect(writeTextFile({ path: saved(''), text: '¥', encoding: 'shift_jis' })).rejects.toThrow(/has no “¥”/);
});

test('a code page that does not fit the bytes is refused', async () => {
  const path = saved(Buffer.from('a\nü\n', 'latin1'));
  await expect(readTextFile(path, 'shift_jis')).rejects.toThrow(/is not in Japanese.*line 2/);
});

test('a replacement character that a UTF-8 file really holds is no fault', async () => {
  expect((await readTextFile(saved('# \uFFFD'))).text).toBe('# \uFFFD');
});

test('the choice is remembered for that file alone, and is offered first for the next', async () => {
  const home = newFolder();
  const [path, other] = [1, 2].map(() => saved(Buffer.from('a = 1\r\n# \xB3\xF3d\r\n', 'latin1')));
  const calls = await callsOf(home);
  const { line, readings } = await calls.describeAnsiFile(path);
  expect([line, readings['windows-1252'], readings['windows-1250']]).toEqual([2, '# ³ód', '# łód']);
  await calls.readTextFileAs({ path, codePage: 'windows-1250' });

  const restarted = await callsOf(home);
  expect((await restarted.findFacts([{ kind: 'text', name: path }])).text.get(path)).toContain('łód');
  await expect(restarted.readTextFile(other)).rejects.toMatchObject({ code: 'file-encoding' });
  expect((await restarted.describeAnsiFile(other)).likeliest).toBe('windows-1250');

  // Saved again in Notepad.
  writeFileSync(path, '# łód');
  expect(await restarted.readTextFile(path)).toEqual({ path, text: '# łód', encoding: 'utf-8' });
});

test('the computer’s code page is read from what reg prints', () => {
  const printed = (number) => `\r\nHKEY_LOCAL_MACHINE\\SYSTEM\\Nls\\CodePage\r\n    ACP    REG_SZ    ${number}\r\n`;
  expect([1250, 932, 65001].map((number) => codePageIn(printed(number)))).toEqual([
    'windows-1250',
    'shift_jis',
    undefined,
  ]);
});

test.each(['utf8', 'utf16le'])('a %s stream is read whole, wherever it is cut', async (encoding) => {
  const bytes = Buffer.from('\uFEFFé😀 漢', encoding);
  for (let cut = 3; cut < bytes.length; cut++) {
    const pieces = await decoded(Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)])).toArray();
    expect(pieces.join('')).toBe('é😀 漢');
  }
});
