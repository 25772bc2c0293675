// What the rules about files ask of a job's commands, and the fixes that they share.
import type { Fix } from '../../diagnostic.ts';
import type { Command, Statement } from '../../submit/document.ts';
import { setCommand } from '../../submit/edit.ts';
import { overruledValue, overrulingAttributes } from '../../submit/job-ad/job-files.ts';
import { splitList, universeOf, unquoted } from '../../submit/job-ad/values.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { settledName } from '../../submit/jobs/job-numbers.ts';
import type { CheckedJob, Subject } from '../rule.ts';

/** By command, the attribute that overrules it. The names are joined once, since a sweep asks for them in every job. */
export const overrulers = new Map(
  Object.entries(overrulingAttributes).map(([command, name]) => [command, `MY.${name}`]),
);

export const lineOf = (job: ExpandedJob, command: string): Statement =>
  (overrulers.has(command) && job.source(overrulers.get(command)!)) || job.source(command) || job.queue;

/** The value of a command that names files, as the job will have it. */
export function fileValue(job: ExpandedJob, command: string): string | undefined {
  const isOverruled = overrulers.has(command) && job.value(overrulers.get(command)!);
  const value = (isOverruled ? overruledValue(job, command) : undefined) ?? job.value(command);
  return value && settledName(job, value);
}

export const listed = (value: string): string[] => splitList(unquoted(value), /,/);

const startsAs = (pattern: RegExp, value: string | undefined): boolean => value !== undefined && pattern.test(value);

export const isFalse = (job: ExpandedJob, command: string): boolean => startsAs(/^[f0]/i, job.value(command));

export const isTrue = (job: ExpandedJob, command: string): boolean => startsAs(/^[t1]/i, job.value(command));

/** Whether the job runs in a scratch folder on a machine, to and from which its files travel. */
export function travels({ world }: Subject, { job }: CheckedJob): boolean {
  const staysHere = ['local', 'scheduler', 'grid', 'vm'].includes(universeOf(job, world.submitter));
  return !staysHere && !/^(?:no|false|never)$/i.test(job.value('should_transfer_files') ?? '');
}

/** Absent where it is set by an included file or by the queue statement. */
function ownLine({ doc }: Subject, job: ExpandedJob, command: string): Command | undefined {
  const source = job.source(command);
  return source && doc.statements.includes(source) && source.block === undefined ? source : undefined;
}

/** A fix that changes a command's value as it is written, or none where that would change nothing. */
export function rewrite(
  subject: Subject,
  job: ExpandedJob,
  command: string,
  label: string,
  change: (value: string) => string,
): Fix[] {
  const source = ownLine(subject, job, command);
  const insert = source && change(source.value);
  return insert === undefined || insert === source!.value
    ? []
    : [{ label, edits: [{ ...source!.valueRange, insert }] }];
}

export function setting({ doc }: Subject, label: string, command: string, value: string | undefined): Fix[] {
  const edits = setCommand(doc, command, value);
  return edits.length ? [{ label, edits }] : [];
}

/** Takes a name out of the list of results. An empty list is kept, since no list would bring back every new file. */
export function leavingOut(subject: Subject, job: ExpandedJob, name: string): Fix[] {
  return rewrite(subject, job, 'transfer_output_files', `Leave out ${name}`, (value) => {
    const others = listed(value).filter((each) => job.expand(each) !== name);
    return others.length === listed(value).length ? value : others.join(', ') || '""';
  });
}
