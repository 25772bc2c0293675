import { expect, test } from 'vitest';
import { readArguments, writeArguments } from '../../../core/forms/program/arguments.ts';
import { writeProgram } from '../../../core/forms/program/program.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { withTable } from '../../../core/forms/runs/write-runs.ts';
import { applyEdits } from '../../../core/text.ts';
import { diagnose } from '../../support/checks.ts';

const wrapped = `executable = C:\\Windows\\System32\\cmd.exe\ntransfer_executable = false\narguments = "/d /c solve '--a=$(a)' $(b)"`;
const batch = 'executable = run.bat\narguments = $(a) $(b)';

const withRows = (text, ...rows) =>
  withTable(parseDocument(text), { mode: 'table', count: '', table: { columns: ['a', 'b'], rows } }).text;
const job = (start, ...rows) => withRows(`requirements = OpSys == "WINDOWS"\n${start}\nqueue\n`, ...rows);
const problems = async (text) => (await diagnose(text)).filter(({ rule }) => /cmd|windows-arg|^bad-/.test(rule));
const edited = (text, change) => applyEdits(text, change(parseDocument(text)));
const shown = (text) => readArguments(parseDocument(text)).map((row) => row.text);

async function mended(text) {
  const found = await problems(text);
  expect(found).toMatchObject([{ rule: 'cell-through-cmd', severity: 'error' }]);
  const after = applyEdits(text, found[0].fixes[0].edits);
  expect(await problems(after)).toEqual([]);
  return after;
}

test.each(['R&D', 'a|b', '>10', '&', 'x^(2)', '%TEMP%', 'in %PATH:~0,1% too', "R&D's"])(
  'the cell %s is an error in any row, until it is carried in quotes',
  async (cell) => {
    const text = await mended(job(wrapped, ...Array(150).fill(['x', '1']), [cell, '2']));
    expect(text).toContain('"/d /c solve %PERCH_ARG_1% $(b)"');
    expect(text).toMatch(/environment = "PERCH_ARG_1='""--a=\$\(a(?:_quoted)?\)""'"/);
    expect(shown(text)).toEqual(['--a=$(a)', '$(b)']);
  },
);

test.each([
  [wrapped, ['R & D', '50%']],
  [wrapped.replace(' $(b)', ''), ['x', 'R&D']],
  [batch, ['R^&D', '%TEMP%']],
])('cells that arrive as they are meant are no problem', async (start, row) => {
  expect(await problems(job(start, row))).toEqual([]);
});

test('a batch file gets its cells through cmd.exe', async () => {
  expect(await mended(job(batch, ['x', 'R&D']))).toContain('/d /c .\\run.bat $(a) %PERCH_ARG_1%');
});

test.each([[['a"b&c', '1']], [['C:\\R&D\\', '1']], [['2" pipe', 'R & D']]])('%j can’t be carried', async (row) => {
  const carried = await mended(job(wrapped, ['a&b', 'c&d']));
  for (const text of [job(wrapped, row), withRows(carried, row)])
    expect(await problems(text)).toMatchObject([
      { severity: 'error', fixes: [], message: expect.stringContaining('full path of solve') },
    ]);
});

test('a carrier outlives edits of the table and of other arguments, and goes with cmd.exe', async () => {
  const text = withRows(await mended(job(wrapped, ['R&D', '1'])), ['R&D', '1'], ['left wing', '2']);
  const longer = edited(text, (doc) => writeArguments(doc, [{ text: '-v' }, ...readArguments(doc)]));
  expect(longer).toContain('solve -v %PERCH_ARG_1% $(b)');
  const second = await mended(withRows(longer, ['R&D', 'a|b']));
  expect(second).toContain('solve -v %PERCH_ARG_1% %PERCH_ARG_2%');

  const direct = `arguments = "-v '--a=$(a)' '$(b)'"`;
  expect(edited(second, (doc) => writeProgram(doc, 'C:\\Apps\\solve.exe'))).toContain(direct);
  expect(await mended(second.replace('System32\\cmd', 'solve').replace('/d /c solve ', ''))).toContain(direct);
});
