import { resolve } from 'node:path';
import { canForget, type Submission } from '../../core/study/submission.ts';
import { separatorFor } from '../../core/study/history/csv.ts';
import { countsInWords, identityOf, tallyOf, waysOutInWords } from './outcome.ts';
import { readCall, wrongCall, type Result } from './subcommand.ts';
import { withEngine } from './with-engine.ts';

const statesInWords: Partial<Record<Submission['state'], string>> = {
  sending: 'being sent',
  unknown: 'outcome unknown',
  'not-sent': 'not sent',
  forgotten: 'forgotten',
};

// Swedish dates are ISO 8601's.
const time = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'short' });

export const timeOf = (milliseconds: number): string => time.format(milliseconds);

function standingInWords(submission: Submission): string {
  const words = statesInWords[submission.state] ?? countsInWords(submission);
  if (submission.asOf === null) return words;
  const today = time.format(Date.now()).slice(0, 'YYYY-MM-DD '.length);
  return `${words} as of ${time.format(submission.asOf).replace(today, '')}`;
}

function notesOn(submissions: Submission[]): string[] {
  const failures = submissions
    .filter((each) => each.failure && canForget(each))
    .map((each) => `No. ${each.id}: ${each.failure!.message} ${waysOutInWords(each)}`);
  const isStale = submissions.some(({ state, asOf, failure }) => state === 'submitted' && asOf !== null && !failure);
  return isStale ? [...failures, '"perch fetch N" brings a submission up to date.'] : failures;
}

function jsonOf(submission: Submission): object {
  const { state, file, connection, createdAt, counts, failure, asOf, name, note, isArchived: archived } = submission;
  const details = { state, file, connection, createdAt: new Date(createdAt).toISOString(), counts, failure };
  const label = { name, note, archived };
  return {
    ...identityOf(submission),
    ...tallyOf(submission),
    ...details,
    ...label,
    asOf: asOf && new Date(asOf).toISOString(),
  };
}

function tableOf(submissions: Submission[]): string {
  const heading = ['No.', 'Submitted', 'Cluster', 'Jobs', 'Connection', 'File'];
  const rows = submissions.map((each) => [
    String(each.id),
    time.format(each.createdAt),
    each.clusters.map(({ number }) => number).join(),
    standingInWords(each),
    each.connection,
    each.file,
  ]);
  return columnsOf(heading, rows);
}

export function columnsOf(heading: string[], rows: string[][]): string {
  const widths = heading.map((title, place) =>
    rows.reduce((most, row) => Math.max(most, row[place]!.length), title.length),
  );
  const line = (cells: string[]): string => cells.map((cell, place) => cell.padEnd(widths[place]!)).join('  ');
  return [heading, ...rows].map((cells) => line(cells).trimEnd()).join('\n');
}

export async function run(args: string[]): Promise<Result> {
  const text = { type: 'string' } as const;
  const { limit, search = '', csv } = readCall(args, [], { limit: text, search: text, csv: text }).values;
  if (limit !== undefined && !/^\d{1,15}$/.test(limit))
    throw wrongCall(`--limit takes a whole number, not "${limit}".`);
  const { rows } = await withEngine({}, async ({ submissions, calls }) => {
    await submissions.settleAll();
    if (csv) await calls.exportHistory({ path: resolve(csv), search, separator: separatorFor() });
    return calls.searchSubmissions({ search, limit: Number(limit ?? Number.MAX_SAFE_INTEGER) });
  });
  const empty = search
    ? 'No submission holds all of those words.'
    : 'Nothing has been submitted yet. Start with "perch submit FILE --local", or "perch" for the window.';
  return { json: rows.map(jsonOf), text: rows.length ? [tableOf(rows), ...notesOn(rows)].join('\n') : empty };
}
