// Paths that HTCondor cannot give a place in the job's folder, so that it holds the job.
import { credentialCommands } from '../../submit/job-ad/job-files.ts';
import { isAbsolute, isUrl } from '../../submit/paths.ts';
import { isTrue, lineOf, rewrite, setting, travels } from '../job/commands.ts';
import { nameOf } from '../job/places.ts';
import type { CheckedJob, Finding, Rule, Subject } from '../rule.ts';
import { hasFileExtension } from './results.ts';

interface Entry {
  command: string;
  written: string;
  path?: string;
}

function entriesOf({ job, files }: CheckedJob): Entry[] {
  const stdin = files.stdin?.sent && !isTrue(job, 'stream_input') ? [files.stdin] : [];
  const outputs = (files.outputs ?? []).map((written) => ({ command: 'transfer_output_files', written }));
  // condor_submit gives credentials their full paths.
  return [...stdin, ...files.inputs.filter(({ command }) => !credentialCommands.includes(command)), ...outputs];
}

/** The first fault on each line. Jobs that share their lists are looked at once. */
function* faults(
  subject: Subject,
  fault: (entry: Entry, job: CheckedJob) => Omit<Finding, 'at'> | undefined,
): Iterable<Finding> {
  const reported = new Set<unknown>();
  const commands = ['input', 'transfer_input_files', 'transfer_output_files', 'preserve_relative_paths'];
  const jobs = commands.some((command) => subject.expansion.varies(command)) ? subject.jobs : subject.jobs.slice(0, 1);
  for (const checked of jobs.filter((each) => travels(subject, each))) {
    for (const entry of entriesOf(checked)) {
      const found = isUrl(entry.written) ? undefined : fault(entry, checked);
      const at = found && lineOf(checked.job, entry.command);
      if (at && reported.size < reported.add(at).size) yield { at, ...found };
    }
  }
}

export const preservedPath: Rule = {
  id: 'preserved-path',
  severity: 'error',
  step: 'files',
  description: 'With `preserve_relative_paths`, a path with `..` or an `input` in a folder, which holds the job',
  fix: 'Turn it off, or `stream_input = true`',
  check: (subject) =>
    faults(subject, ({ command, written }, { job }) => {
      if (!isTrue(job, 'preserve_relative_paths') || isAbsolute(written)) return undefined;
      const folders = written.split(/[\\/]/).slice(0, -1);
      if (command === 'input' && folders.some((name) => name !== '.')) {
        const message = `With preserve_relative_paths, an input in a folder holds the job. Stream ${written}, or move it up.`;
        return { message, fixes: setting(subject, 'Stream it', 'stream_input', 'true') };
      }
      if (!folders.includes('..')) return undefined;
      const message = `With preserve_relative_paths, ${written} would lie outside the job’s folder, which holds the job. Write its full path.`;
      return { message, fixes: setting(subject, 'Stop keeping folders', 'preserve_relative_paths', undefined) };
    }),
};

export const finalSlash: Rule = {
  id: 'final-slash',
  severity: 'error',
  step: 'files',
  description: 'A file listed as `mesh.dat/`, or the folder `..` without its slash, which holds the job',
  fix: '`mesh.dat`, `../`',
  check: (subject) =>
    faults(subject, ({ command, written, path }, { job }) => {
      if (!command.startsWith('transfer_') || !/(?:[\\/]|\.\.)$/.test(written)) return undefined;
      const respelt = (name: string): Finding['fixes'] =>
        rewrite(subject, job, command, `Use ${name}`, (value) =>
          value.replace(/[^,\s](?:[^,]*[^,\s])?/g, (entry) => {
            if (job.expand(entry) !== written) return entry;
            return name.endsWith('/') ? `${entry}/` : entry.replace(/[\\/]+$/, '');
          }),
        );
      if (nameOf(written) === '..') {
        const message = `HTCondor cannot send a folder under the name .., and holds the job. ${written}/ sends what is in it.`;
        return { message, fixes: respelt(`${written}/`) };
      }
      const name = written.replace(/[\\/]+$/, '');
      const found = path && subject.world.fileChecks ? subject.disk.stat(path) : undefined;
      if (name === written || !(found ? found.kind === 'file' : hasFileExtension(name))) return undefined;
      const message = `A final / asks for what is in a folder, so HTCondor holds the job if ${name} is a file. Take the / off.`;
      return { message, fixes: respelt(name), severity: found ? 'error' : 'warning' };
    }),
};
