import Papa from 'papaparse';
import { queuePlaceOf } from '../clusters.ts';
import type { Job, Submission } from '../submission.ts';

type Cell = string | number | null;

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

const linesOf = (rows: Cell[][], delimiter: string): string =>
  `${Papa.unparse(rows, { delimiter, escapeFormulae: /^[=+\-@\t\r]/ })}\r\n`;

export const csvHeading = (separator: string): string => linesOf([Object.keys(columns)], separator);

export function csvRows(submission: Submission, jobs: readonly Job[], separator: string): string {
  const rows = jobs.map((job) => Object.values(columns).map((cell) => cell(job, submission)));
  return rows.length ? linesOf(rows, separator) : '';
}

/** Excel expects semicolons wherever numbers have a decimal comma. */
export const separatorFor = (locale?: string): ',' | ';' => ((1.5).toLocaleString(locale).includes(',') ? ';' : ',');
