import type { Fix } from '../../diagnostic.ts';
import { isNullDevice, parseRemaps } from '../../submit/job-ad/job-files.ts';
import { unquoted } from '../../submit/job-ad/values.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { plural } from '../../words.ts';
import { lineOf, listed, rewrite, setting, travels } from '../job/commands.ts';
import { differIn, nameOf } from '../job/places.ts';
import type { Finding, Rule, Subject } from '../rule.ts';
import { outputWords } from './arguments.ts';
import { programHead } from '../job/systems.ts';
import { returners } from './returns.ts';
import { writtenBy, type Clash } from './written.ts';

const label = 'Give each job its own file';

const whatIsKept = (files: string): string =>
  `Perch keeps ${files} apart in a Results folder, where condor_submit keeps only one. Use $(Process) in the name.`;

const numbered = (name: string): string =>
  name.includes('$(Process)') ? name : name.replace(/(?:\.tar)?\.\w+$|$/, '.$(Process)$&');

const remapsAsWritten = (job: ExpandedJob): string => unquoted(job.source('transfer_output_remaps')?.value ?? '');

/** Adds a numbered remap for each name that has none. */
function remapping(subject: Subject, job: ExpandedJob, names: string[]): Fix[] {
  const remaps = remapsAsWritten(job);
  const moved = parseRemaps(remaps).map(({ name }) => name);
  const added = names.filter((name) => name && !moved.includes(name)).map((name) => `${name} = ${numbered(name)}`);
  if (!added.length) return [];
  return setting(
    subject,
    label,
    'transfer_output_remaps',
    `"${[remaps.replace(/[;\s]+$/, ''), ...added].filter(Boolean).join('; ')}"`,
  );
}

function fixesFor(subject: Subject, job: ExpandedJob, { later: { command } }: Clash): Fix[] {
  if (command === 'output' || command === 'error') return rewrite(subject, job, command, label, numbered);
  if (command === 'transfer_output_files')
    return remapping(subject, job, listed(job.source(command)?.value ?? '').map(nameOf));
  const names = parseRemaps(remapsAsWritten(job)).map(({ name }) => name);
  // A chain of remaps must stay whole, and what is discarded has no name.
  const renumbered = (to: string): string => (names.includes(to.trim()) || isNullDevice(to.trim()) ? to : numbered(to));
  const remaps = remapsAsWritten(job).replace(/(?<=(?<!\\)=)(?:\\;|[^;])*[^;\s]/g, renumbered);
  return rewrite(subject, job, command, label, () => `"${remaps}"`);
}

/** A script's `> r.csv`, with no variable in the name. */
const redirected = /^(?![ \t@]*(?:#|rem\b|::)).*?(?<![>-])> *"?(?:\.[\\/])?(\w[\w.-]*\.[a-z]\w*)(?=["\s;]|$)/gim;

/** With no list of results, whatever the program writes comes back under that name. */
function* sharedByProgram(subject: Subject): Iterable<Finding> {
  const [first, second] = subject.jobs;
  if (!first || !second || first.files.outputs || !travels(subject, first)) return;
  if (['initialdir', 'output_destination'].some((command) => subject.expansion.varies(command))) return;
  const isShared = (name: string): boolean =>
    /\.[a-z]\w*$/i.test(name) && !name.includes('$$(') && !first.files.remaps.some((remap) => remap.name === name);
  const told = outputWords(first).find((word) => isShared(word) && outputWords(second).includes(word));
  const head = subject.expansion.varies('executable') ? '' : (programHead(subject) ?? '');
  // What a script names again, it may well move or delete.
  const isKept = (name: string): boolean => isShared(name) && head.split(name).length === 2;
  const name =
    told ?? (head.includes('\0') ? [] : [...head.matchAll(redirected)]).map(([, each]) => each!).find(isKept);
  if (name === undefined) return;
  const { job } = second;
  const message = `The jobs seem to write the same ${name}. ${whatIsKept('them')}`;
  const fixes = told
    ? rewrite(subject, job, 'arguments', label, (value) => value.replace(name, numbered))
    : remapping(subject, job, [name]);
  yield { at: lineOf(job, told ? 'arguments' : 'executable'), message, fixes, severity: 'info' };
}

export const sharedOutput: Rule = {
  id: 'shared-output',
  severity: 'warning',
  step: 'files',
  description:
    'Jobs that write one file: `output = solve.out` with `queue 5`. Info for a folder, an argument or a script’s `> r.csv`',
  fix: '`solve.$(Process).out`',
  *check(subject) {
    const { expansion } = subject;
    for (const [command, clash] of writtenBy(subject).clashes) {
      const { place, isUnsure, earlier, later } = clash;
      const job = expansion.job(later.index);
      const at = lineOf(job, command);
      const severity = isUnsure ? 'info' : 'warning';
      if (earlier.index === later.index) {
        const advice =
          command === 'error'
            ? 'To merge them, write both alike and stream neither.'
            : 'Rename one, or bring back their folders.';
        const message = `Two of the job's results come back as ${place}, so one replaces the other. ${advice}`;
        yield { at, severity, message };
        continue;
      }
      const who = differIn(subject, command === 'transfer_output_remaps' ? returners : [command])
        ? `Jobs ${earlier.index} and ${later.index} both`
        : `${expansion.known === 2 ? 'Both jobs' : `All ${plural(expansion.known, 'job')}`}`;
      const message = `${who} write to ${place}. ${whatIsKept(isUnsure ? 'same-named files' : 'them')}`;
      yield { at, severity, message, fixes: fixesFor(subject, job, clash) };
    }
    yield* sharedByProgram(subject);
  },
};
