import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';

test('the window starts on a damaged history, and says where it is kept until that is dismissed', async ({
  launch,
}) => {
  const home = mkdtempSync(join(tmpdir(), 'perch-'));
  const damaged = 'damaged '.repeat(999);
  writeFileSync(join(home, 'perch.db'), damaged);
  await (await launch({ home })).close();

  const app = await launch({ home });
  const folder = readdirSync(home).find((name) => name.startsWith('Damaged history'));
  const bar = app.page.getByRole('alert').filter({ hasText: 'history was damaged' });
  await expect(bar).toContainText(join(home, folder));
  expect(readFileSync(join(home, folder, 'perch.db'), 'utf8')).toBe(damaged);
  await app.button('Dismiss', bar).click();
  await expect(bar).toBeHidden();
  await app.page.reload();
  await expect(app.editor).toBeVisible();
  await expect(bar).toBeHidden();
});
