import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { machineRows } from '../../../core/pool/match/machine-rows.ts';
import { readSnapshot } from '../../../core/pool/match/snapshot.ts';
import { readPoolFile } from '../../../electron/cli/check.ts';
import { poolCopyCalls } from '../../../electron/engine/connections/pool-snapshots.ts';
import { growPool } from '../../testbed/grow-pool.ts';

const home = mkdtempSync(join(tmpdir(), 'perch-'));
afterAll(() => rmSync(home, { recursive: true }));
const { copyPoolFile, discardPoolCopies } = poolCopyCalls(home);

function saved(bytes) {
  writeFileSync(join(home, 'pool.txt'), bytes);
  return join(home, 'pool.txt');
}

const asWindowsSaves = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
const forms = {
  plain: (text) => text,
  'UTF-8 with a BOM and CRLF': asWindowsSaves,
  'UTF-16 from PowerShell': (text) => Buffer.from(asWindowsSaves(text), 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(asWindowsSaves(text), 'utf16le').swap16(),
};

describe.each([
  ['-long', [...growPool(30)].join('').replaceAll('pc-', 'büro-')],
  ['-json', JSON.stringify([{ MyType: 'Machine', Machine: 'büro-1', Cpus: 4 }], null, 2)],
])('%s', (_, text) => {
  test.each(Object.keys(forms))('saved as %s is the same pool to the command and the window', async (form) => {
    const expected = machineRows(await readSnapshot([text]));
    const path = saved(forms[form](text));
    const copy = readFileSync(join(home, 'pools', (await copyPoolFile(path)).file), 'utf8');
    expect(expected[0].name).toMatch(/^büro-/);
    expect(machineRows(await readPoolFile(path))).toEqual(expected);
    expect(machineRows(await readSnapshot([copy]))).toEqual(expected);
  });
});

test.each([
  ['nothing', '', 'lists no machines'],
  ['an empty list', '[\n]\n', 'lists no machines'],
  ['jobs', 'MyType = "Job"\nClusterId = 1\n', 'lists no machines'],
  ['schedulers', 'MyType = "Scheduler"\nMachine = "ap"\n', 'lists no machines'],
  ['a submit file', 'executable = run.bat\n', 'lists no machines'],
  ['the table of plain condor_status', 'Name   OpSys   Arch\n', 'condor_status -long or -json'],
])('a file of %s is refused', (_, text, message) => expect(readPoolFile(saved(text))).rejects.toThrow(message));

test('only the copy on show is kept, beside the snapshots of connections', async () => {
  const { file } = await copyPoolFile(saved('Machine = "a"\n'));
  writeFileSync(join(home, 'pools', 'snapshot.ads'), '');
  await discardPoolCopies({ except: file });
  await expect(copyPoolFile(home)).rejects.toThrow('is a folder');
  await expect(copyPoolFile(join(home, 'none'))).rejects.toThrow('does not exist');
  expect(readdirSync(join(home, 'pools')).sort()).toEqual([file, 'snapshot.ads']);
});
