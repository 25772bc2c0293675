import type { Fix } from '../../diagnostic.ts';
import { parseRemaps } from '../../submit/job-ad/job-files.ts';
import { unquoted } from '../../submit/job-ad/values.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { plural } from '../../words.ts';
import { lineOf, listed, rewrite, setting } from '../job/commands.ts';
import { differIn, nameOf } from '../job/places.ts';
import type { Finding, Rule, Subject } from '../rule.ts';
import { outputWords } from './arguments.ts';
import { returners } from './returns.ts';
import { writtenBy, type Clash } from './written.ts';

const label = 'Give each job its own file';

const whatIsKept = (files: string): string =>
  `Perch keeps ${files} apart in a Results folder, where condor_submit keeps only one. Use $(Process) in the name.`;

const numbered = (name: string): string =>
  name.includes('$(Process)') ? name : name.replace(/(?:\.tar)?\.\w+$|$/, '.$(Process)$&');

function fixesFor(subject: Subject, job: ExpandedJob, { later: { command } }: Clash): Fix[] {
  if (command === 'output' || command === 'error') return rewrite(subject, job, command, label, numbered);
  const remaps = unquoted(job.source('transfer_output_remaps')?.value ?? '');
  if (command === 'transfer_output_remaps') {
    const renumbered = remaps.replace(/(?<=(?<!\\)=)(?:\\;|[^;])*[^;\s]/g, numbered);
    return rewrite(subject, job, command, label, () => `"${renumbered}"`);
  }
  const moved = parseRemaps(remaps).map(({ name }) => name);
  const names = listed(job.source(command)?.value ?? '').map(nameOf);
  const added = names.filter((name) => name && !moved.includes(name)).map((name) => `${name} = ${numbered(name)}`);
  if (!added.length) return [];
  return setting(subject, label, 'transfer_output_remaps', `"${[remaps, ...added].filter(Boolean).join('; ')}"`);
}

/** With no list of results, whatever the program is told to write comes back under that name. */
function* sharedByArgument(subject: Subject): Iterable<Finding> {
  const [first, second] = subject.jobs;
  if (!first || !second || first.files.outputs || first.files.remaps.length) return;
  if (['initialdir', 'output_destination'].some((command) => subject.expansion.varies(command))) return;
  const name = outputWords(first).find((word) => /\.[a-z]\w*$/i.test(word) && outputWords(second).includes(word));
  if (name === undefined || name.includes('$$(')) return;
  const message = `The jobs seem to write the same ${name}. ${whatIsKept('them')}`;
  const fixes = rewrite(subject, second.job, 'arguments', label, (value) => value.replace(name, numbered));
  yield { at: lineOf(second.job, 'arguments'), message, fixes, severity: 'info' };
}

export const sharedOutput: Rule = {
  id: 'shared-output',
  severity: 'warning',
  step: 'files',
  description: 'Jobs that write one file: `output = solve.out` with `queue 5`. Info for a folder or an argument',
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
    yield* sharedByArgument(subject);
  },
};
