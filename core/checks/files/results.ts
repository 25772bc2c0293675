// Results that are named so that they won't arrive where the user looks for them.
import { unquoted } from '../../submit/job-ad/values.ts';
import { isAbsolute, isUrl } from '../../submit/paths.ts';
import type { Rule } from '../rule.ts';
import { lineOf, rewrite, setting, travels } from '../job/commands.ts';
import { isDiscarded, nameOf } from '../job/places.ts';
import { mayBeFolder } from './written.ts';

function faultOfName(written: string, isOnWindows: boolean): string | undefined {
  if (/^~[\\/]/.test(written))
    return 'HTCondor reads ~ as a folder of that name, not as your home. Write the path out.';
  if (/[\\/]$/.test(written)) return `${written} is a folder, and a file is needed here. Add a file name.`;
  const forbidden =
    isOnWindows && !written.startsWith('/') && /[<>:|?*]/.exec(written.replace(/^(?:\\\\\?\\)?[a-z]:/i, ''))?.[0];
  return forbidden
    ? `Windows allows no ${forbidden} in a file name such as ${written}. Choose another name.`
    : undefined;
}

export const resultName: Rule = {
  id: 'result-name',
  severity: 'warning',
  step: 'files',
  description: 'A name that a result cannot have: `output = logs/`, `log = ~/a.log`, a `:` on Windows',
  *check({ jobs, world }) {
    const isOnWindows = world.platform === 'win32' || world.submitter.opSys === 'WINDOWS';
    for (const command of ['output', 'error', 'log']) {
      for (const { job } of jobs) {
        const written = job.value(command);
        if (!written || isUrl(written) || isDiscarded(written) || written.includes('$$(')) continue;
        const message = faultOfName(written, isOnWindows);
        if (!message) continue;
        yield { at: lineOf(job, command), message };
        break;
      }
    }
  },
};

export const resultPath: Rule = {
  id: 'result-path',
  severity: 'info',
  step: 'files',
  description: 'A full path among the results: `transfer_output_files = C:\\results\\r.csv`',
  fix: '`r.csv`, and a remap',
  *check(subject) {
    const { first } = subject;
    const command = 'transfer_output_files';
    const path = first?.files.outputs?.find((name) => isAbsolute(name) && !/^\/(?:tmp|var\/tmp|scratch)\//.test(name));
    if (!first || path === undefined || !travels(subject, first)) return;
    const name = nameOf(path);
    const message = `${path} is looked for on the machine. Name a result as the job writes it, and say where it goes with transfer_output_remaps.`;
    const shortened = rewrite(subject, first.job, command, `Bring ${name} back to that folder`, (value) =>
      value.replace(path, () => name),
    );
    const remaps = [
      unquoted(first.job.source('transfer_output_remaps')?.value ?? ''),
      `${name} = ${path.replaceAll('\\', '/')}`,
    ];
    const moved = setting(subject, '', 'transfer_output_remaps', `"${remaps.filter(Boolean).join('; ')}"`);
    const fixes = name
      ? shortened.map(({ label, edits }) => ({ label, edits: [...edits, ...moved.flatMap((fix) => fix.edits)] }))
      : [];
    yield { at: lineOf(first.job, command), message, fixes };
  },
};

export const unusedRemap: Rule = {
  id: 'unused-remap',
  severity: 'warning',
  step: 'files',
  description: 'A remap of a file that is not among the results',
  fix: 'List it',
  *check(subject) {
    const { first } = subject;
    const outputs = first?.files.outputs;
    // A folder may hold a file of any name.
    if (!first || !outputs?.length || outputs.some((name) => mayBeFolder(name) || name.endsWith('.'))) return;
    const { job, files } = first;
    const returning = [...outputs, files.stdout?.written ?? '', files.stderr?.written ?? '', files.log?.written ?? ''];
    const parts = new Set(returning.flatMap((name) => name.toLowerCase().split(/[\\/"]/)));
    for (const { name } of files.remaps) {
      if (parts.has(nameOf(name).toLowerCase()) || !nameOf(name) || /^_condor_|\$\$\(|[*?]/.test(name)) continue;
      const message = `${name} is not in transfer_output_files, so it does not come back to be moved. List it there, or correct the name.`;
      const fixes = rewrite(subject, job, 'transfer_output_files', `Bring back ${name}`, (value) =>
        job.source('transfer_output_remaps')!.value.includes(name) ? `${unquoted(value)}, ${name}` : value,
      );
      yield { at: lineOf(job, 'transfer_output_remaps'), message, fixes };
    }
  },
};
