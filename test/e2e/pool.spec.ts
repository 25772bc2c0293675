import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startProxy } from '../support/network.ts';
import { noPool, testbed } from '../support/testbed.ts';
import { growPool } from '../testbed/grow-pool.ts';
import { expect, test } from './support/app.ts';
import { connect, machineCount } from './support/pool.ts';

const JOB = 'executable = /bin/true\ntransfer_executable = false\nshould_transfer_files = YES\nqueue\n';

function poolScreen({ page }) {
  const grid = page.getByRole('grid', { name: 'Machines' });
  return {
    grid,
    rows: grid.getByRole('row').filter({ has: page.getByRole('gridcell') }),
    listed: page.getByRole('status', { name: 'Machines listed' }),
    search: page.getByRole('searchbox', { name: 'Search machines' }),
    detail: page.getByRole('region', { name: 'Machine', exact: true }),
    age: page.getByRole('group', { name: 'Age of the machine list' }),
    statusBar: page.getByRole('contentinfo'),
  };
}

async function openSaved(app, name, bytes) {
  writeFileSync(join(app.home, name), bytes);
  await app.pick(join(app.home, name));
  await app.button('Open a saved pool…').click();
}

test('a file saved by PowerShell is searched, sorted and filtered, and a wrong file changes nothing', async ({
  launch,
}) => {
  const app = await launch();
  const { page } = app;
  const { grid, rows, listed, search, detail, age, statusBar } = poolScreen(app);
  await app.setText(JOB);
  await page.keyboard.press('Control+3');
  await expect(age).toContainText('Made-up machines');

  const ads = [...growPool(300)];
  await openSaved(app, 'campus.txt', Buffer.from(`\uFEFF${ads.join('').replaceAll('\n', '\r\n')}`, 'utf16le'));
  await expect(listed).toHaveText('300 machines');
  await expect(statusBar).toContainText('campus.txt saved file, not a live pool');

  await app.button('Machine', grid).press('Enter');
  await expect(rows.first()).toContainText('pc-00299');
  await grid.press('End');
  await expect(detail.getByRole('heading')).toHaveText('pc-00000.example.test');

  await search.fill('PC-0012');
  await expect(listed).toHaveText('10 of 300 machines');
  await expect(rows.first()).toContainText('pc-00129');
  await search.fill('no such machine');
  await app.button('Show all machines').click();
  const large = ads.filter((ad) => /^TotalSlotMemory = (\d+)/m.exec(ad)[1] > 128 * 1024).length;
  await app.button(/^Over 128 GB/).click();
  await expect(listed).toContainText(`${large} of 300 machines`);
  await app.button('Clear filters').click();
  await app.button(/^Refuses it/).click();
  await expect(rows.first()).toContainText('Refuses it');
  await expect(rows.filter({ hasNotText: 'Refuses it' })).toHaveCount(0);
  await app.button('Clear filters').click();

  await openSaved(app, 'jobs.txt', 'MyType = "Job"\nClusterId = 1\n');
  await expect(page.getByRole('alert')).toContainText('jobs.txt lists no machines');
  await expect(statusBar).toContainText('campus.txt');
  await expect(listed).toHaveText('300 machines');

  await app.button('Back to the sample pool').click();
  await expect(age).toContainText('Made-up machines');
  await expect(detail).toContainText('not in the pool now');
});

test('a real pool: one machine, Run here, Submit from a file, and the last snapshot offline', async ({ launch }) => {
  test.skip(Boolean(noPool), noPool);
  const line = await startProxy(testbed.port);
  const app = await launch();
  const { page } = app;
  const { rows, listed, detail, age, statusBar } = poolScreen(app);
  await connect(app, 'ssh', testbed.user, line.port);
  await app.setText(JOB);
  await app.screen('Pool');
  await expect(age).toContainText('Updated just now');

  const workstation = rows.filter({ hasText: 'ws-02' });
  await expect(workstation).toContainText('Never fits');
  await workstation.click();
  await expect(detail.getByRole('paragraph').last()).toContainText(/Windows/i);
  await detail.getByRole('searchbox').fill('opsys');
  await expect(detail.getByRole('group', { name: 'Attributes' }).getByRole('definition').first()).toHaveText(
    '"WINDOWS"',
  );
  await app.button('Refresh', age).click();
  await expect(app.button('Refresh', age)).toBeEnabled();
  await expect(workstation).toHaveAttribute('aria-selected', 'true');

  await app.button('Run here').click();
  await expect(app.editor).toContainText('Machine == "ws-02.example.test"');
  await expect(machineCount(app)).toContainText('1 of 4 machines fit');

  await app.screen('Pool');
  writeFileSync(join(app.home, 'other.txt'), [...growPool(3)].join(''));
  await app.drop(listed, [join(app.home, 'other.txt')]);
  await expect(listed).toHaveText('3 machines');
  await app.screen('Build');
  await page.keyboard.press('Control+Enter');
  await expect(app.dialog).toContainText('Submit to Test pool?');
  await app.button('Show Test pool first').click();
  await expect(statusBar).toContainText('Test pool connected');
  await expect(machineCount(app)).toContainText('1 of 4 machines fit');

  await app.close();
  line.close();
  const later = await launch({ home: app.home });
  const offline = poolScreen(later);
  await expect(machineCount(later)).toContainText('1 of 4 machines fit');
  await later.screen('Pool');
  await expect(offline.age).toContainText('Offline: last seen');
  await later.button('Refresh', offline.age).click();
  await expect(later.page.getByRole('alert')).toContainText(testbed.host);
  await expect(offline.rows).toHaveCount(4);
});
