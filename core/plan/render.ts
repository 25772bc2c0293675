import { literal } from '../submit/literal.ts';
import { PerchError } from '../errors.ts';
import { CLUSTER_MARK, EVENT_LOG, ROOT_MARK, type Plan, type PlannedJob } from './plan.ts';

export interface Sending {
  /** The submission's folder, as the access point's own tools name it. */
  root: string;
  token: string;
  /** Those to send, in the order of their ProcIds. */
  jobs?: readonly PlannedJob[];
}

/** What would end a field in a row, and the macro that spells it. */
const separators: Record<string, string> = { ',': 'perchComma', ' ': 'perchSpace', '\t': 'perchTab' };

/** A dollar sign just before a macro would turn it into `$$(`. */
function withMacros(text: string, pattern: RegExp, macroFor: (found: string) => string): string {
  return text.replace(pattern, (_whole, dollars: string, found: string) => {
    const before = dollars.length % 2 ? `${dollars.slice(1)}$(DOLLAR)` : dollars;
    return `${before}$(${macroFor(found)})`;
  });
}

const clusterPattern = new RegExp(`(\\$*)(${CLUSTER_MARK})`, 'g');

function asValue(text: string, root: string): string {
  const oneLine = text.replaceAll(ROOT_MARK, () => root).replace(/[\r\n]+/g, ' ');
  return withMacros(literal(oneLine), clusterPattern, () => 'Cluster');
}

/** HTCondor 23 and 25 read rows differently, except where no field is empty or holds a separator. */
function asField(text: string, root: string): string {
  return withMacros(asValue(text, root), /(\$*)([, \t])/g, (found) => separators[found]!) || '$(NIL)';
}

/** An attribute needs an expression, while an empty command counts as not set. */
const valueOf = (job: PlannedJob, name: string): string => job.values[name] ?? (/^my\./i.test(name) ? 'undefined' : '');

/**
 * The commands that differ between jobs, each with the folder that all its values start in. That stays out of the
 * rows, since late materialization takes a path that starts with a macro for a relative one.
 */
function columnsOf(jobs: readonly PlannedJob[]): { name: string; start: string; variable: string }[] {
  return [...new Set(jobs.flatMap((job) => Object.keys(job.values)))].map((name, place) => {
    let start = /^.*[\\/]/.exec(valueOf(jobs[0]!, name))?.[0] ?? '';
    for (const job of jobs) {
      while (!valueOf(job, name).startsWith(start)) start = /^.*[\\/](?=.)/.exec(start)?.[0] ?? '';
    }
    return { name, start, variable: `perchField${place + 1}` };
  });
}

/** The file that is sent: one cluster, with every value already expanded but the cluster number and `$$()`. */
export function renderSubmitFile(plan: Pick<Plan, 'commands' | 'jobs'>, sending: Sending): string {
  const { root, token, jobs = plan.jobs } = sending;
  const listsRoot = (values: Record<string, string>): boolean =>
    [values.transfer_input_files, values.container_image, values.jar_files].some((list) => list?.includes(ROOT_MARK));
  if (root.includes(',') && (listsRoot(plan.commands) || jobs.some((job) => listsRoot(job.values)))) {
    throw new PerchError(
      'comma-in-folder',
      `HTCondor cannot send this job's files from ${root}, because of the comma. Move the job to a folder without one.`,
    );
  }
  const columns = columnsOf(jobs);
  const rows = jobs.map((job) => {
    const fields = columns.map(({ name, start }) => asField(valueOf(job, name).slice(start.length), root));
    return [job.index, '$(NIL)', ...fields].join(' ');
  });
  // With late materialization HTCondor expands all but queue variables early, and would then trim a bare space.
  const line = (name: string, value: string): string => `${name} = ${value.replaceAll('$(NIL)', '$(perchNil)')}`;
  return [
    '# Made by Perch from your submit file.',
    ...Object.entries(separators).map(([separator, macro]) => line(macro, `$(NIL)${separator}$(NIL)`)),
    ...Object.entries(plan.commands).map(([name, value]) => line(name, asValue(value, root))),
    ...columns.map(({ name, start, variable }) => line(name, `${asValue(start, root)}$(${variable})`)),
    `dagman_log = ${asValue(`${ROOT_MARK}/${EVENT_LOG}`, root)}`,
    `+PerchToken = "${token}"`,
    '+PerchJob = $(perchJob)',
    `queue ${['perchJob', 'perchNil', ...columns.map(({ variable }) => variable)].join(',')} from (`,
    rows.join('\n'),
    ')',
    '',
  ].join('\n');
}
