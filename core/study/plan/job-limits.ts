import { commandTable } from '../../submit/command-table.ts';
import { FEEDING_COMMANDS } from '../../submit/commands.ts';
import type { LateText } from '../../submit/late.ts';
import type { Submitter } from '../../submit/world.ts';
import { plural } from '../../words.ts';

/** Asked of the scheduler itself, whose values may differ from those that the tools see. */
export const SCHEDULER_SETTINGS = ['MAX_JOBS_PER_SUBMISSION', 'MAX_JOBS_PER_OWNER', 'SCHEDD_ALLOW_LATE_MATERIALIZE'];

/** A larger sweep is fed to the queue gradually. */
const LARGEST_AT_ONCE = 2000;
const MOST_IDLE = 1000;

export interface JobLimit {
  jobs: number;
  /** Such as "This pool takes at most 20,000 jobs in one submission (MAX_JOBS_PER_SUBMISSION)". */
  inWords: string;
}

/** The values of a sweep: those that all its jobs share, and each job's own. */
export interface Sweep {
  commands: Record<string, LateText>;
  jobs: readonly { values: Record<string, LateText> }[];
  clusters?: readonly number[];
}

/** The lower of the site's two limits. */
export function jobLimit({ config }: Submitter): JobLimit {
  const perSubmission = Number(config.MAX_JOBS_PER_SUBMISSION) || 20_000;
  const perOwner = Number(config.MAX_JOBS_PER_OWNER) || 100_000;
  const jobs = Math.min(perSubmission, perOwner);
  const scope =
    jobs === perSubmission ? 'in one submission (MAX_JOBS_PER_SUBMISSION)' : 'from one person (MAX_JOBS_PER_OWNER)';
  return { jobs, inWords: `This pool takes at most ${plural(jobs, 'job')} ${scope}` };
}

/** The scheduler works these out afresh for each job that it makes. Any other command may be fixed by the first. */
const perJob = new Set([
  'arguments',
  'environment',
  'initialdir',
  'input',
  'output',
  'error',
  'log',
  'transfer_input_files',
  'transfer_output_files',
  'transfer_output_remaps',
]);

/** So are these, but a job without a value of its own would get the first job's. */
const perJobWhenSet = /^(?:my\..+|request_(?:memory|disk))$/i;

/** Why the scheduler can't make these jobs gradually, as a clause; undefined where it can. */
export function obstacleToFeeding({ commands, jobs, clusters = [] }: Sweep, { config }: Submitter): string | undefined {
  if (/^f/i.test(config.SCHEDD_ALLOW_LATE_MATERIALIZE ?? '')) return 'the pool has turned that off';
  if (/^(?:parallel|mpi)$/i.test(String(commands.universe))) return 'parallel jobs start together';
  if (clusters.length > 1) return 'the file has several programs';
  const differing = new Set<string>();
  for (const { values } of jobs) {
    for (const name in values) {
      // The first job's URLs decide which machines all may use.
      if (name.startsWith('transfer_') && String(values[name]).includes('://'))
        return 'the jobs have URLs of their own';
      differing.add(name);
    }
  }
  const isCommand = (name: string): boolean => /^(?:my\.|request_)/i.test(name) || commandTable.has(name);
  const isOwn = (name: string): boolean =>
    perJob.has(name) || (perJobWhenSet.test(name) && jobs.every(({ values }) => values[name]));
  const fixed = [...differing].find((name) => isCommand(name) && !isOwn(name));
  if (fixed) return `${fixed} differs between the jobs`;
  if (differing.has('environment') && commands.getenv) return 'environment differs between the jobs and getenv is set';
  const ownInputs = differing.has('transfer_input_files') || differing.has('input');
  const asksForDisk = commands.request_disk || differing.has('request_disk');
  return ownInputs && !asksForDisk ? 'the jobs have inputs of their own and no request_disk' : undefined;
}

export const isFedGradually = ({ commands }: Sweep): boolean => FEEDING_COMMANDS.some((name) => name in commands);

export const overLimitInWords = (jobs: number, limit: JobLimit, obstacle: string): string =>
  `${limit.inWords}, and this file makes ${jobs.toLocaleString('en')}. They can’t be fed to the queue gradually, because ${obstacle}. Change that, or split the sweep.`;

/** The `max_idle` to add to the sent file, or why the pool would refuse it. Neither where it goes as it is. */
export function pacing(sweep: Sweep, submitter: Submitter): { maxIdle?: number; refusal?: string } {
  const limit = jobLimit(submitter);
  const { length } = sweep.jobs;
  if (isFedGradually(sweep) || length <= Math.min(LARGEST_AT_ONCE, limit.jobs)) return {};
  const obstacle = obstacleToFeeding(sweep, submitter);
  if (!obstacle) return { maxIdle: Math.min(MOST_IDLE, limit.jobs) };
  return length > limit.jobs ? { refusal: overLimitInWords(length, limit, obstacle) } : {};
}
