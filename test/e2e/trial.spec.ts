import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobFolder, noPool } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

test('a try here finds the missing input, and one on the pool proposes a request', async ({ launch }) => {
  const folder = jobFolder({
    'solve.sh': '#!/bin/sh\ncat tables/steel.txt "$1" >answer.txt\n',
    'tables/steel.txt': 'steel ',
    ...Object.fromEntries([0, 1, 2].map((job) => [`case-${job}.dat`, `load ${job}`])),
    'wing.sub': [
      'executable = solve.sh',
      'arguments = case-$(Process).dat',
      'transfer_input_files = tables',
      'error = $(Process).err',
      'request_memory = 32 MB',
      'request_disk = 4 MB',
      'queue 3\n',
    ].join('\n'),
  });
  const app = await launch({ file: join(folder, 'wing.sub') });
  const { page } = app;
  const contents = page.getByRole('list', { name: 'The job’s folder' }).getByRole('listitem');
  const outcome = page.getByRole('region', { name: 'The try' });
  await connect(app);
  await app.step('Review');
  await page.getByRole('textbox', { name: 'Job to look at' }).fill('2');
  await expect(page.getByRole('group', { name: 'Command' })).toContainText('case-2.dat');
  await expect(contents).toContainText(['solve.sh', 'tables', 'steel.txt']);

  await app.button('Try here').click();
  await app.button('Run it', app.dialog).click();
  await expect(outcome).toContainText('Job 2 failed with exit code 1');
  await app.button('Send it').click();
  await expect(app.editor).toContainText('tables, case-$(Process).dat');
  await expect(contents).toContainText(['case-2.dat', 'solve.sh', 'tables', 'steel.txt']);

  await app.button('Try on the pool').click();
  await expect(outcome).toContainText('Job 2 succeeded', { timeout: 180_000 });
  expect(readFileSync(join(folder, 'answer.txt'), 'utf8')).toBe('steel load 2');
  await app.button('Ask for 128 MB of disk').click();
  await expect(app.editor).toContainText('request_disk = 128 MB');
});
