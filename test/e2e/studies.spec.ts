import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { format1 } from '../support/format-1.ts';
import { expect, test } from './support/app.ts';
import { audit } from './support/audit.ts';

test('next week: a study is named, a result traced, two runs compared, and the rest tidied away', async ({
  launch,
}) => {
  const old = format1();
  let app = await launch(old);
  let { page } = app;
  const choose = async (name) => {
    await app.button('More actions').click();
    await app.page.getByRole('menuitem', { name }).click();
  };
  const studyOf = (text) => app.studies.filter({ hasText: text });

  await test.step('by keyboard, the oldest study is named and unfolded', async () => {
    await app.screen('Jobs');
    await expect(app.submissions).toHaveCount(1);
    await page.getByRole('tree', { name: 'Studies' }).press('End');
    await expect(app.submissions).toHaveText([/No\. 2.*Succeeded.*1 job/s, /No\. 1.*Succeeded.*3 jobs/s]);
    await page.keyboard.press('F2');
    await app.dialog.getByRole('textbox', { name: 'Name' }).pressSequentially('Gust <b>loads');
    await page.keyboard.press('Tab');
    await page.keyboard.type('For Friday');
    await audit(app, 'naming');
    await app.button('Save', app.dialog).press('Enter');
    await expect(studyOf('Gust <b>loads')).toHaveText(/wing.*For Friday.*Succeeded.*3 cases/s);
    await page.keyboard.press('ArrowLeft');
    await expect(app.submissions).toHaveCount(0);
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowDown']) await page.keyboard.press(key);
    await expect(app.submissions.last()).toHaveAttribute('aria-selected', 'true');
    await audit(app, 'the list');
  });

  await test.step('two cases are compared', async () => {
    const jobs = page.getByRole('grid', { name: 'Jobs' }).getByRole('row');
    await jobs.nth(1).click();
    await jobs.nth(3).click({ modifiers: ['Control'] });
    await app.button('Compare').click();
    await expect(app.dialog.getByRole('row', { name: /^Command/ })).toHaveText(/run\.sh a.*run\.sh c/s);
    await expect(app.dialog.getByRole('deletion').first()).toContainText('a');
    await audit(app, 'comparing');
    await page.keyboard.press('Escape');
    await jobs.nth(2).click();
    await app.button('Compare its runs').click();
    await expect(app.dialog.getByRole('columnheader')).toHaveText([
      /Submission 1.*Failed/s,
      /Submission 2.*Succeeded/s,
      /A to B/,
    ]);
    await page.keyboard.press('Escape');
  });

  await test.step('a mailed copy is dropped on another screen, and a name is searched', async () => {
    const mailed = join(app.home, 'from Kim.txt');
    copyFileSync(old.path('wing/plots/c.txt'), mailed);
    await app.screen('Pool');
    await app.drop(page.getByRole('navigation', { name: 'Screens' }), [mailed]);
    await expect(app.dialog).toContainText('from Kim.txt is identical to a result');
    await expect(app.dialog).toContainText(
      /c of Gust <b>loads, submission 1.*case = c.*node-01.*run\.sh c.*mesh\.dat/s,
    );
    await audit(app, 'a file’s origin');
    await app.button('Show the run').click();
    await expect(page.getByRole('region', { name: 'Job', exact: true })).toContainText(/Job \d+\.2/);

    await app.drop(page.getByRole('heading', { level: 1 }), [old.path('wing/mesh.dat')]);
    await expect(app.dialog).toContainText('Perch doesn’t know mesh.dat');
    await page.keyboard.press('Escape');

    await page.getByRole('searchbox', { name: 'Search the history' }).pressSequentially('wing/a/ERR.txt');
    await expect(page.getByRole('region', { name: 'Where it came from' })).toContainText('case = a');
    await page.getByRole('searchbox', { name: 'Search the history' }).fill('err.txt');
    await page
      .getByRole('grid', { name: 'Runs that made it' })
      .getByRole('row', { name: /Gust.* c / })
      .click();
    await expect(page.getByRole('region', { name: 'Where it came from' })).toContainText('case = c');
    await audit(app, 'results of one name');
    await app.button('Show the study').click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Gust <b>loads');
  });

  await test.step('archived, it is hidden after a restart, and found by its note', async () => {
    await choose('Archive');
    await expect(app.button('Show archived (1)')).toBeVisible();
    await app.close();
    ({ page } = app = await launch(old));
    await app.screen('Jobs');
    await studyOf('running.sub').click();
    await choose('Delete from the history');
    await expect(page.getByRole('alert')).toContainText('has 3 jobs in the pool');
    await page.getByRole('tree', { name: 'Studies' }).press('End');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('failed.sub');
    await page.getByRole('searchbox', { name: 'Search the history' }).fill('friday');
    await expect(app.studies).toHaveText([/Gust/]);
  });

  await test.step('deleting asks, and leaves the files', async () => {
    await app.submissions.first().click();
    await page.keyboard.press('Delete');
    await expect(app.dialog).toContainText(/1 case that it ran last will count as not run.*No file on disk is touched/);
    await app.button('Delete', app.dialog).click();
    await expect(app.submissions).toHaveText([/No\. 1.*1 failed/s]);
    await choose('Delete from the history');
    await app.button('Delete', app.dialog).click();
    await expect(page.getByText('Nothing found')).toBeVisible();
    expect(existsSync(old.path('wing/plots/b.txt'))).toBe(true);
  });
});
