import { expect, test } from 'vitest';
import { moveJob } from '../../../core/forms/move-job.ts';
import { withFacts } from '../../../core/submit/world.ts';
import { diskOf, worldOf } from '../../support/world.ts';

// The job is in C:\Work\wing.
function move(text, files = [], to = 'C:\\Work\\tail') {
  const world = worldOf('win32');
  return withFacts(world, (known) => moveJob(text, known, to), diskOf(world, files));
}

/** In `marked`, @ stands where the way back to the old folder belongs. */
async function expectMoved(marked, files) {
  const moved = await move(marked.replaceAll('@', ''), files);
  expect(moved).toMatchObject({ text: marked.replaceAll('@', '../wing/'), isSameJob: true });
  expect(moved.startsInOldFolder).toBeUndefined();
}

test.each([
  'executable = @a.bat\ninput = @in.txt\noutput = o\nlog = ..\\l\nqueue\n',
  'executable = @a.bat\ntransfer_input_files = @b c.txt,@m$INT(Process,%02d)/, D:\\x, https://a.test/b\nqueue 3\n',
  'lib = D:\\lib\ndata = in\nexecutable = @$(p:a).bat\ntransfer_input_files = $(lib)\\x, @$(data)/y, @$(f)\nqueue f in (a b)\n',
  'executable = @a.bat\ninitialdir = @case-$(Process)\ninput = in\ntransfer_input_files = ./, ../mesh\nqueue 2\n',
  'executable = @a.bat\ninitialdir = @one\nqueue\ninitialdir = @two\nqueue\n',
  'executable = @a.bat\ntransfer_input_files = @a\nqueue\ntransfer_input_files = $(transfer_input_files), @b\nqueue\n',
  'executable = @solve.$$(OpSys)\ncontainer_image = @tools.sif\nqueue\n',
  'executable = /bin/solve\ncontainer_image = docker://tools\nqueue\n',
  'executable = solver.exe\ntransfer_executable = False\ninput = NUL\nqueue\n',
])('%j reads the same files from another folder', (marked) => expectMoved(marked));

test('item files and included files are still found', () =>
  expectMoved('include : @common.inc\nexecutable = @a.bat\narguments = $(t)\nqueue t from @cases.csv\n', {
    'common.inc': 'request_memory = 1 GB',
    'cases.csv': '1\n2\n',
  }));

test('paths are as short as can be, and whole for another drive', async () => {
  const text = 'executable = ..\\tools\\a.bat\ntransfer_input_files = ./\nqueue\n';
  expect((await move(text, [], 'C:\\Work')).text).toBe(
    'executable = tools/a.bat\ntransfer_input_files = wing/\nqueue\n',
  );
  expect((await move(text, [], 'D:\\runs')).text).toContain('executable = C:\\Work\\tools\\a.bat\n');
});

test('what `queue matching` found is listed, so that each job keeps its value', async () => {
  const text = 'executable = a.bat\narguments = $(f)\ntransfer_input_files = $(f)\nqueue f matching files *.inp\n';
  expect(await move(text, ['a 1.inp', 'b.inp'])).toMatchObject({
    text: 'executable = ../wing/a.bat\narguments = $(f)\ntransfer_input_files = ../wing/$(f)\nqueue f from (\n  a 1.inp\n  b.inp\n)\n',
    listsMatches: true,
    isSameJob: true,
  });
});

test.each([
  'files = a, b\ntransfer_input_files = $(files)',
  'transfer_input_files = in/a\npreserve_relative_paths = true',
  'should_transfer_files = NO',
])('with %j the jobs go on starting in the old folder', async (lines) => {
  const moved = await move(`executable = a.bat\n${lines}\nqueue\n`);
  expect(moved).toMatchObject({ startsInOldFolder: true, isSameJob: true });
  expect(moved.text.replace('initialdir = ../wing\n', '')).toBe(`executable = ../wing/a.bat\n${lines}\nqueue\n`);
});

test('a job that can’t be moved whole says so', async () => {
  const moved = await move('include : common.inc\nqueue\n', { 'common.inc': 'executable = a.bat' });
  expect(moved.isSameJob).toBe(false);
});

test('a file that is saved beside what it names is left as it is, unless that loses a file', async () => {
  const text = 'executable = a.bat\ntransfer_input_files = ./, b.dat\nqueue\n';
  const there = ['C:\\Work\\tail\\a.bat', 'C:\\Work\\tail\\b.dat'];
  expect((await move(text, ['wing.sub', ...there])).text).toBe(text);
  expect((await move(text, ['a.bat', 'b.dat', ...there])).text).toContain('../wing/a.bat');
  expect((await move(text, ['a.bat', there[1]])).text).toContain('../wing/a.bat');
});
