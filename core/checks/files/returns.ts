// Where HTCondor puts what a job brings back, as far as the submit file shows. The two-way test holds this to the pool.
import { rememberingLast } from '../../remember.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { parseRemaps, isNullDevice } from '../../submit/job-ad/job-files.ts';
import { isAbsolute } from '../../submit/paths.ts';
import { followRemaps, type NamedRemap as Remap } from '../../submit/remaps.ts';
import { fileValue, isFalse, isTrue, listed } from '../job/commands.ts';
import { nameOf } from '../job/places.ts';

export const returners = ['output', 'error', 'transfer_output_files', 'transfer_output_remaps'] as const;

export interface Return {
  /** The command that names it. */
  command: (typeof returners)[number];
  /** As that command has it. */
  name: string;
  /** The name under which it leaves the machine, which is the one that remaps see. */
  sent: string;
  /** From the job's initialdir. Undefined where its remaps never end. */
  to: string | undefined;
  /** The remaps that move it, in turn. */
  by: Remap[];
}

/** Folders merge when they come back, and only its extension shows that a name is no folder. */
export const mayBeFolder = (name: string): boolean => !nameOf(name).includes('.') || /\d\.\d+$/.test(name);

/** `out/` and `.` bring back what a folder holds, under names that only the job knows. */
export const isContents = (name: string): boolean => /(?:^|[\\/])\.*$/.test(name);

/** On the machine a stream has a `working` name, which HTCondor remaps to the user's after the user's own remaps. */
const streams = [
  { command: 'output', transfer: 'transfer_output', working: '_condor_stdout' },
  { command: 'error', transfer: 'transfer_error', working: '_condor_stderr' },
] as const;

export const isStream = ({ command }: Return): boolean => command === 'output' || command === 'error';

/** The log, and a stream that is written as the job runs, go straight into their places. */
export const isDirect = (job: ExpandedJob, command: string): boolean =>
  command === 'log' || isTrue(job, command === 'output' ? 'stream_output' : 'stream_error');

const slashed = (name: string): string => (name.includes('\\') ? name.replaceAll('\\', '/') : name);
const readList = rememberingLast((value) => [...new Set(listed(value))]);
const readRemaps = rememberingLast((value) =>
  parseRemaps(value).map(({ name, to }) => ({ name: slashed(name), to: slashed(to) })),
);

export const remapsOf = (job: ExpandedJob): Remap[] => readRemaps(fileValue(job, 'transfer_output_remaps') ?? '');

/** Undefined means every new file at the top of the job's folder. */
export function outputsOf(job: ExpandedJob): string[] | undefined {
  const value = fileValue(job, 'transfer_output_files');
  return value ? readList(value) : undefined;
}

function sentName(job: ExpandedJob, name: string): string {
  if (!isTrue(job, 'preserve_relative_paths') || isAbsolute(name)) return isContents(name) ? '' : nameOf(name);
  return slashed(name).replace(/(?:^|\/)\.?$|^\.\/(?=[^/]+$)/, '');
}

/** Whether the job could send a file of this name, besides those that the submit file lists. */
function maySend(job: ExpandedJob, name: string): boolean {
  const outputs = outputsOf(job);
  if (name.includes('$$(') || outputs?.some((each) => each.includes('$$('))) return true;
  if (/[*?;'"]|^\/|\/$|^$/.test(name)) return false;
  const isWrittenHere = (command: string): boolean => fileValue(job, command) === name && isDirect(job, command);
  if (!outputs) return !name.includes('/') && !['log', 'output', 'error'].some(isWrittenHere);
  return outputs.some((each) => {
    const sent = sentName(job, each);
    if (sent) return name.startsWith(`${sent}/`);
    // What is in `.` is sent as ./NAME, and what is in `out/` without that folder.
    return each === '.' ? name.startsWith('./') : !name.startsWith('./') && !`${name}/`.startsWith(slashed(each));
  });
}

function sending(command: Return['command'], name: string, sent: string, remaps: readonly Remap[]): Return {
  const by: Remap[] = [];
  return { command, name, sent, to: followRemaps(remaps, sent, by), by };
}

/** The job's streams, its listed results, and the other files that its remaps expect. */
export function returnsOf(job: ExpandedJob, travels: boolean): Return[] {
  const remaps = travels && !job.value('output_destination') ? remapsOf(job) : [];
  const returns: Return[] = [];
  for (const { command, transfer, working } of streams) {
    const name = fileValue(job, command);
    if (!name || isNullDevice(name) || isFalse(job, transfer)) continue;
    const isStreamed = isDirect(job, command);
    const isMerged = returns[0]?.name === name && !isStreamed && !isDirect(job, 'output');
    const sent = remaps.some((remap) => remap.name === working) ? working : slashed(name);
    if (!isMerged) returns.push(isStreamed ? sending(command, name, name, []) : sending(command, name, sent, remaps));
  }
  for (const name of (travels && outputsOf(job)) || []) {
    const sent = sentName(job, name);
    if (sent && !/[*?]/.test(name)) returns.push(sending('transfer_output_files', name, sent, remaps));
  }
  const isUnused = ({ name }: Remap): boolean => !returns.some(({ by }) => by.some((remap) => remap.name === name));
  // One that carries on from another remap is no sign of a further file.
  const carriesOn = ({ name }: Remap): number => Number(remaps.some(({ to }) => `${to}/`.startsWith(`${name}/`)));
  for (const remap of remaps.filter(isUnused).sort((a, b) => carriesOn(a) - carriesOn(b))) {
    const { name } = remap;
    if (isUnused(remap) && maySend(job, name)) returns.push(sending('transfer_output_remaps', name, name, remaps));
  }
  return returns;
}
