import { hash, randomBytes } from 'node:crypto';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { identify } from '../../electron/engine/lifecycle/sending/input-version.ts';
import { startProxy } from '../support/network.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';
import { connect, finished } from './support/pool.ts';

test.skip(Boolean(noPool), noPool);

test('sending and fetching show their progress, stop at Cancel, and carry on', async ({ launch }) => {
  const mesh = randomBytes(60 * 2 ** 20);
  const folder = jobFolder({
    mesh,
    'run.sh': '#!/bin/sh\nsha256sum mesh > sum.txt; cat mesh > field.dat\n',
    'wing.sub': 'executable = run.sh\ntransfer_input_files = mesh\nrequest_memory = 32\nrequest_disk = 200000\nqueue\n',
  });
  // With SSH's window of 2 MB, this line takes seconds over the file.
  const proxy = await startProxy(testbed.port, { roundTripMs: 200 });
  try {
    const app = await launch({ file: join(folder, 'wing.sub') });
    const { page } = app;
    await connect(app, 'ssh', testbed.user, proxy.port);
    await app.button('Submit').click();
    await expect(page.getByText(/^Sending [2-4]\d(\.\d)? MB of 60 MB/)).toBeVisible({ timeout: 60_000 });
    await app.button('Cancel sending').click();
    await expect(app.button('Submit')).toBeEnabled({ timeout: 30_000 });

    await app.screen('Jobs');
    await expect(page.getByText('no job reached the pool')).toBeVisible();
    const before = proxy.bytesUp;
    await app.button('Retry').click();
    await expect(page.getByRole('progressbar', { name: 'Sending files' })).toBeVisible({ timeout: 30_000 });
    await app.button('Cancel fetching').click({ timeout: 120_000 });
    expect(proxy.bytesUp - before).toBeLessThan(0.8 * mesh.length);
    await expect(page.getByText('You stopped fetching.')).toBeVisible({ timeout: 30_000 });
    await app.button('Resume fetching').click();
    await finished(app, '1 succeeded');
    expect(readFileSync(join(folder, 'sum.txt'), 'utf8')).toContain(hash('sha256', mesh));
    expect(statSync(join(folder, 'field.dat')).size).toBe(mesh.length);
  } finally {
    proxy.close();
    const { version } = await identify({ from: join(folder, 'mesh'), program: false });
    rmSync(`${testbed.root}/home/${testbed.user}/.perch/store/${version}`, { force: true });
    rmSync(folder, { recursive: true });
  }
});
