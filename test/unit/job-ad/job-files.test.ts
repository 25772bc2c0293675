import { expect, test } from 'vitest';
import { readJob } from './read-job.ts';

test('the program starts from the submit file, and the rest from initialdir', () => {
  const { files } = readJob(['initialdir = case-$(Process)', 'log = ..\\solve.log', 'stdout = out.txt', 'error = NUL']);
  expect(files).toMatchObject({
    folder: 'C:\\work\\case-0',
    executable: { path: 'C:\\work\\solve.exe', sent: true },
    log: { written: '..\\solve.log', path: 'C:\\work\\solve.log' },
    stdout: { command: 'output', path: 'C:\\work\\case-0\\out.txt', sent: true },
    stderr: undefined,
  });
});

test('inputs include an image that travels, and a URL has no path', () => {
  const { files } = readJob(['transfer_input_files = my data/ , osdf:///a', 'container_image = solver.sif']);
  expect(files.inputs.map(({ command, path, contentsOnly }) => [command, path, contentsOnly])).toEqual([
    ['transfer_input_files', 'C:\\work\\my data', true],
    ['transfer_input_files', undefined, false],
    ['container_image', 'C:\\work\\solver.sif', false],
  ]);
});

test('no list of outputs means everything, and an empty one nothing', () => {
  expect(readJob([]).files.outputs).toBeUndefined();
  expect(readJob(['transfer_output_files = ""']).files.outputs).toEqual([]);
});

test('a backslash in a remap protects = and ; and otherwise separates folders', () => {
  const { remaps } = readJob(['transfer_output_remaps = "a\\=1 = out\\a\\;b ; c=d"']).files;
  expect(remaps.map(({ name, to }) => [name, to.path])).toEqual([
    ['a=1', 'C:\\work\\out\\a;b'],
    ['c', 'C:\\work\\d'],
  ]);
});
