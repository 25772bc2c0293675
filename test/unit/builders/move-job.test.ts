import { expect, test } from 'vitest';
import { moveJob } from '../../../core/builders/move-job.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import { applyEdits } from '../../../core/text.ts';

const moved = (text, from = 'C:\\jobs\\wing', to = 'C:\\jobs') =>
  applyEdits(text, moveJob(parseDocument(text), from, to, 'win32'));

test('the program and inputs stay the same files, and outputs follow the submit file', () => {
  expect(
    moved(
      'executable = a.bat\ntransfer_input_files = b c.txt, m$INT(Process,%02d)/, $(lib), D:\\x, https://a.test/b\noutput = o\n',
    ),
  ).toBe(
    'executable = wing/a.bat\ntransfer_input_files = wing/b c.txt, wing/m$INT(Process,%02d)/, $(lib), D:\\x, https://a.test/b\noutput = o\n',
  );
});

test('inputs that start from a job’s own folder move with that folder', () => {
  expect(moved('initialdir = case-$(Process)\ntransfer_input_files = ./\n')).toBe(
    'initialdir = wing/case-$(Process)\ntransfer_input_files = ./\n',
  );
});

test('a program that is already on the machines is left alone', () => {
  const text = 'executable = solver.exe\ntransfer_executable = False\n';
  expect(moved(text)).toBe(text);
});

test('another drive needs whole paths', () => {
  expect(moved('executable = a.bat\n', 'C:\\jobs', 'D:\\runs')).toBe('executable = C:\\jobs\\a.bat\n');
});
