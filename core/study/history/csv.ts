import { distinctNames, folded } from '../../text.ts';
import { queuePlaceOf } from '../clusters.ts';
import type { Job, Submission } from '../submission.ts';
import { headingMaker, type Cell } from '../table/columns.ts';
import { BYTE_ORDER_MARK, csvLines, withDecimalMark, type Separator } from '../table/csv.ts';
import { numberIn } from '../table/numbers.ts';

// Swedish dates are ISO 8601's, which Excel reads in any language.
const localTime = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium' });
const timeOf = (milliseconds: number | null): Cell => (milliseconds === null ? null : localTime.format(milliseconds));

/** Cluster and job stand apart, since a spreadsheet would read 12.10 as 12.1. */
const columns: Record<string, (job: Job, submission: Submission) => Cell> = {
  Submission: (_, { id }) => id,
  Submitted: (_, { createdAt }) => timeOf(createdAt),
  File: (_, { file }) => file,
  Connection: (_, { connection }) => connection,
  Cluster: ({ proc }, { clusters }) => queuePlaceOf(clusters, proc)?.cluster ?? null,
  Job: ({ proc }, { clusters }) => queuePlaceOf(clusters, proc)?.procId ?? proc,
  Process: ({ index }) => index,
  Run: ({ label }) => label,
  State: ({ state }, submission) => (submission.cluster === null ? submission.state : state),
  Machine: ({ machine }) => machine,
  Attempts: ({ attempts }) => attempts,
  Started: ({ startedAt }) => timeOf(startedAt),
  Seconds: ({ startedAt, endedAt }) => (startedAt && endedAt ? Math.round((endedAt - startedAt) / 1000) : null),
  'Exit code': ({ exitCode }) => exitCode,
  Signal: ({ signal }) => signal,
  'Memory (MB)': ({ memoryMb }) => memoryMb,
  'Disk (KB)': ({ diskKb }) => diskKb,
  'Hold reason': ({ holdReason }) => holdReason,
  Results: ({ resultsFolder }) => resultsFolder,
};

/** A job's row as it was sent. */
export interface SentRow {
  columns: string[];
  cells: string[];
}

/** Each once, since HTCondor ignores the letter case of their names. */
export function parametersIn(rows: Iterable<SentRow | undefined>): string[] {
  const lists = new Set(Array.from(rows, (row) => row?.columns ?? []));
  return distinctNames([...lists].flat());
}

export function csvHeading(separator: Separator, parameters: readonly string[] = []): string {
  const own = Object.keys(columns);
  const heading = headingMaker(own);
  return BYTE_ORDER_MARK + csvLines([[...own, ...parameters.map((name) => heading(name, 'parameter'))]], separator);
}

/** `rows` are the submission's, by `proc`. */
export function csvRows(
  submission: Submission,
  jobs: readonly Job[],
  separator: Separator,
  parameters: readonly string[] = [],
  rows: readonly (SentRow | undefined)[] = [],
): string {
  const names = parameters.map(folded);
  function cellsOf({ proc }: Job): string[] {
    const row = rows[proc];
    const cells = new Map(row?.columns.map((name, place) => [folded(name), row.cells[place]]));
    return names
      .map((name) => cells.get(name) ?? '')
      .map((cell) => (numberIn(cell) === undefined ? cell : withDecimalMark(cell, separator)));
  }
  const lineOf = (job: Job): Cell[] => [
    ...Object.values(columns).map((cell) => cell(job, submission)),
    ...cellsOf(job),
  ];
  return csvLines(jobs.map(lineOf), separator);
}

/** Excel expects semicolons wherever numbers have a decimal comma. */
export const separatorFor = (locale?: string): Separator => ((1.5).toLocaleString(locale).includes(',') ? ';' : ',');
