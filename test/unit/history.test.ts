import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { csvHeading, csvRows, separatorFor } from '../../core/study/history/csv.ts';
import { newsOf, taskbarProgress } from '../../core/study/history/news.ts';
import { notStarted } from '../../core/study/log/progress.ts';

function submission(counts, more = {}) {
  const all = { idle: 0, running: 0, held: 0, succeeded: 0, failed: 0, removed: 0, ...counts };
  const jobs = Object.values(all).reduce((a, b) => a + b);
  const basics = {
    id: 1,
    file: 'C:\\work\\wing.sub',
    connection: 'Pool',
    createdAt: 0,
    clusters: [{ number: 12, jobs: 9 }],
    failure: null,
  };
  return { ...basics, state: 'submitted', counts: all, jobs, ...more };
}

test.each([',', ';'])('the export keeps text as text, separated by %s', (separator) => {
  const labels = ['=HYPERLINK("x")', '+1', '-2+3', '@SUM(A1)', '\t=1', '=1\n=2', 'a;b,"c"\nd'];
  const jobs = labels.map((label, proc) => ({ ...notStarted, proc, index: proc, label, exitCode: -1073741515 }));
  const text = csvHeading(separator) + csvRows(submission({ failed: 7 }), jobs, separator);
  const rows = Papa.parse(text, { header: true, delimiter: separator, skipEmptyLines: true }).data;
  expect(rows.map(({ Run }) => Run)).toEqual([...labels.slice(0, -1).map((label) => `'${label}`), labels.at(-1)]);
  expect(rows[0]).toMatchObject({ 'Exit code': '-1073741515', Cluster: '12', Job: '0', Machine: '' });
});

test('a machine’s name, a hold reason and a file’s name are no formulas either', () => {
  const text = '=1+1,"x"';
  const job = { ...notStarted, proc: 0, index: 0, label: '', machine: text, holdReason: text, resultsFolder: text };
  const csv = csvHeading(',') + csvRows(submission({ held: 1 }, { file: text, connection: text }), [job], ',');
  const [row] = Papa.parse(csv, { header: true }).data;
  for (const column of ['Machine', 'Hold reason', 'File', 'Connection', 'Results'])
    expect(row[column]).toBe(`'${text}`);
});

test('the separator is the one that Excel expects in that language', () => {
  expect(['en-US', 'de-DE'].map(separatorFor)).toEqual([',', ';']);
});

test.each([
  [{ running: 2 }, submission({ succeeded: 2 }, { state: 'finished' }), 'wing.sub has finished: All 2 jobs succeeded.'],
  [{ running: 3 }, submission({ succeeded: 2, failed: 1 }, { state: 'finished' }), '2 succeeded and 1 failed.'],
  [{ running: 3 }, submission({ running: 1, held: 2 }), 'wing.sub: 2 jobs held'],
  [{ running: 3 }, submission({ running: 2, failed: 1 }), 'wing.sub: 1 job failed'],
  [{ idle: 1 }, submission({ idle: 1 }, { state: 'not-sent', failure: { message: 'Full.' } }), 'was not sent: Full.'],
])('news after %o', (before, now, words) => {
  const { title, body } = newsOf(submission(before), now);
  expect(`${title}: ${body}`).toContain(words);
});

test('a second hold or failure, progress and a cancelled upload are no news', () => {
  const before = submission({ running: 4, held: 1, failed: 1 });
  expect(newsOf(before, submission({ running: 1, succeeded: 1, held: 2, failed: 2 }))).toBeUndefined();
  expect(newsOf(before, { ...before, state: 'not-sent', failure: { code: 'cancelled' } })).toBeUndefined();
  expect(newsOf(undefined, before)).toBeUndefined();
});

test('the taskbar counts the jobs of every submission in the pool', () => {
  const running = submission({ succeeded: 1, running: 2 });
  expect(taskbarProgress([running, submission({ held: 1 })])).toEqual({ done: 0.25, mode: 'paused' });
  expect(taskbarProgress([submission({ failed: 1, held: 1 })]).mode).toBe('error');
  expect(taskbarProgress([{ ...running, state: 'sending' }])).toBeUndefined();
});
