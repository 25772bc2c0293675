import { PerchError } from '../../errors.ts';
import { remembered } from '../../remember.ts';
import { writeCall, type LateText, type Part } from '../../submit/late.ts';
import { literal } from '../../submit/literal.ts';
import { EVENT_LOG, type Plan, type PlannedJob } from './plan.ts';

type Job = Pick<PlannedJob<LateText>, 'index' | 'values'>;

/** What would end a field in a row, and the macro that spells it. */
const separators: Record<string, string> = { ',': 'perchComma', ' ': 'perchSpace', '\t': 'perchTab' };

/** A dollar sign just before a macro would turn it into `$$(`. */
function withMacro(before: string, macro: string): string {
  const dollars = /\$*$/.exec(before.endsWith('$') ? before : '')![0];
  return `${dollars.length % 2 ? `${before.slice(0, -1)}$(DOLLAR)` : before}$(${macro})`;
}

/** Writes values so that macro expansion gives them back, and collects the macros that it takes to do so. */
class Writer {
  /** By their values. */
  readonly macros: Map<string, string> = new Map();
  usesRoot = false;

  value(text: LateText): string {
    if (typeof text === 'string') return literal(text.replace(/[\r\n]+/g, ' '));
    return text.reduce<string>(
      (before, part) =>
        typeof part === 'string' ? before + this.value(part) : withMacro(before, this.#macroFor(part)),
      '',
    );
  }

  /** HTCondor 23 and 25 read rows differently, except where no field is empty or holds a separator. */
  field(text: LateText, start: string): string {
    const rest = this.value(typeof text === 'string' ? text.slice(start.length) : text);
    return (
      rest.replace(/(\$*)([, \t])/g, (_all, dollars: string, found: string) =>
        withMacro(dollars, separators[found]!),
      ) || '$(NIL)'
    );
  }

  #macroFor(part: Exclude<Part, string>): string {
    if (part.kind === 'call') return this.#define(writeCall(part, (value) => this.#define(this.value(value))));
    this.usesRoot ||= part.kind === 'root';
    return part.kind === 'root' ? 'perchRoot' : 'Cluster';
  }

  #define(value: string): string {
    return remembered(this.macros, value, () => `perchLate${this.macros.size + 1}`);
  }
}

/** An attribute needs an expression, while an empty command counts as not set. */
const valueOf = (job: Job, name: string): LateText => job.values[name] ?? (/^my\./i.test(name) ? 'undefined' : '');

/**
 * The folder that all the values of a command start in. That stays out of the rows, since late materialization takes
 * a path that starts with a macro for a relative one.
 */
function commonStart(values: readonly LateText[]): string {
  const texts = values.map((value) => (typeof value === 'string' ? value : ''));
  let start = /^.*[\\/]/.exec(texts[0]!)?.[0] ?? '';
  for (const text of texts) while (!text.startsWith(start)) start = /^.*[\\/](?=.)/.exec(start)?.[0] ?? '';
  return start;
}

/** With late materialization HTCondor expands all but queue variables early, and would then trim a bare space. */
const line = (name: string, value: string): string => `${name} = ${value.replaceAll('$(NIL)', '$(perchNil)')}`;

function queueStatement(writer: Writer, names: readonly string[], jobs: readonly Job[], suffix: string): string[] {
  const columns: { name: string; start: string }[] = [];
  const commands = names.map((name) => {
    const values = jobs.map((job) => valueOf(job, name));
    const end = name === 'executable' ? suffix : '';
    if (values.every((value) => value === values[0])) return line(name, writer.value(values[0]!) + end);
    const start = commonStart(values);
    return line(name, `${writer.value(start)}$(perchField${columns.push({ name, start })})${end}`);
  });
  const row = (job: Job): string =>
    [job.index, '$(NIL)', ...columns.map(({ name, start }) => writer.field(valueOf(job, name), start))].join(' ');
  const variables = ['perchJob', 'perchNil', ...columns.map((_column, place) => `perchField${place + 1}`)];
  return [...commands, `queue ${variables.join(',')} from (`, jobs.map(row).join('\n'), ')'];
}

/**
 * The file that is sent, with every value already expanded but for its late parts and `$$()`. It names no folder
 * above its own, so condor_submit must run in the root, and be given the file's whole path.
 */
export function renderSubmitFile(
  plan: Pick<Plan, 'commands'> & { jobs: readonly Job[]; clusters?: readonly number[] },
  { root, token }: { root: string; token: string },
): string {
  const { jobs, clusters = [jobs.length] } = plan;
  const writer = new Writer();
  const commands = Object.entries(plan.commands).map(([name, value]) => line(name, writer.value(value)));
  const names = [...new Set(jobs.flatMap((job) => Object.keys(job.values)))];
  let first = 0;
  const statements = clusters.flatMap((size, place) => {
    // condor_submit starts a cluster where the executable is written differently. This macro is empty.
    const suffix = place ? `$(perchCluster${place + 1})` : '';
    const again =
      place && !names.includes('executable')
        ? [line('executable', writer.value(plan.commands.executable ?? '') + suffix)]
        : [];
    return [...again, ...queueStatement(writer, names, jobs.slice(first, (first += size)), suffix)];
  });
  if (writer.usesRoot && root.includes(',')) {
    throw new PerchError(
      'comma-in-folder',
      `HTCondor cannot send this job's files from ${root}, because of the comma. Move the job to a folder without one.`,
    );
  }
  return [
    '# Made by Perch from your submit file.',
    'perchRoot = $Fp(SUBMIT_FILE)',
    ...Object.entries(separators).map(([separator, macro]) => line(macro, `$(NIL)${separator}$(NIL)`)),
    ...[...writer.macros].map(([value, macro]) => line(macro, value)),
    ...commands,
    `dagman_log = $(perchRoot)${EVENT_LOG}`,
    `+PerchToken = "${token}"`,
    '+PerchJob = $(perchJob)',
    ...statements,
    '',
  ].join('\n');
}
