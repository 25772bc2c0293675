import { expect, test } from 'vitest';
import { commandTable } from '../../../core/submit/command-table.ts';
import { commandKey } from '../../../core/submit/commands.ts';
import { readJob } from './read-job.ts';

test('finds a command by any of its spellings', () => {
  const names = ['RequestMemory', 'Initial_Dir', 'STDOUT', 'TransferInputFiles', 'ShouldTransferFiles'];
  expect(names.map((name) => commandTable.get(commandKey(name)).name)).toEqual([
    'request_memory',
    'initialdir',
    'output',
    'transfer_input_files',
    'should_transfer_files',
  ]);
});

test('offers no value that would be refused as such', () => {
  const lines = [...commandTable.values()].flatMap(({ name, values = [] }) => values.map((one) => `${name} = ${one}`));
  const isRefused = (line) =>
    readJob([line], { version: '25.7.2' }).diagnostics.some(({ rule }) => rule === 'bad-value');
  expect(lines.length).toBeGreaterThan(100);
  expect(lines.filter(isRefused)).toEqual([]);
});
