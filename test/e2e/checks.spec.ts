import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

const text = `executable = list.sh
transfer_input_files = wing.dat, lost.dat
out = list.out
request_disk = 2048
getenv = true
transfer_output_remaps = "count.txt = results/"
queue
`;

test('a mistake is fixed, a warning dismissed, and an error overridden', async ({ launch }) => {
  const folder = jobFolder({ 'job.sub': text, 'list.sh': '#!/bin/sh\nls *.dat | tee count.txt\n', 'wing.dat': 'mesh' });
  const app = await launch({ file: join(folder, 'job.sub') });
  const problem = (words) =>
    app.page.getByRole('list', { name: 'Problems' }).getByRole('listitem').filter({ hasText: words });
  await connect(app);

  await expect(problem('the access point’s variables')).toBeVisible();
  await app.button('Add the file’s name', problem('results/ is a folder')).click();
  await expect(problem('results/ is a folder')).toHaveCount(0);
  await app.button('Change to output', problem('"out" is not a command')).click();
  await expect(problem('"out" is not a command')).toHaveCount(0);
  await app.button('Dismiss', problem('2 MB of disk')).click();
  await expect(problem('2 MB of disk')).toHaveCount(0);
  await expect
    .poll(() => app.text())
    .toBe(`# perch-ignore: size-unit\n${text.replace('out =', 'output =').replace('results/', 'results/count.txt')}`);

  await expect(problem('lost.dat')).toBeVisible();
  await expect(app.button('Dismiss', problem('lost.dat'))).toHaveCount(0);
  await app.button(/^Submit/).click();
  await expect(app.dialog).toContainText('lost.dat');
  await app.button('Submit anyway', app.dialog).click();
  await finished(app, '1 succeeded');
  expect(readFileSync(join(folder, 'list.out'), 'utf8')).toBe('wing.dat\n');
  expect(readFileSync(join(folder, 'results/count.txt'), 'utf8')).toBe('wing.dat\n');
});
