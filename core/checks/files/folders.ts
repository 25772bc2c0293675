import { isAbsolute, isUrl } from '../../submit/paths.ts';
import { sameName } from '../../text.ts';
import { lineOf, rewrite, setting, travels } from '../job/commands.ts';
import { nameOf } from '../job/places.ts';
import { programHead } from '../job/systems.ts';
import type { Rule } from '../rule.ts';

const makesFolder =
  /^[ \t@]*(?:if not exist \S+ )?(?:mkdir|md)[ \t]+(?:-p[ \t]+)?"?(?:\.[\\/])?(\w[\w.-]*)(?=["\s\\/]|$)/im;
const outputFolder =
  /(?:^| )(?:-o|--?out[\w-]*)[ =](?:\.[\\/])?(\w[\w.-]*)[\\/]|(?:^| )--?out[\w-]*(?:dir|folder)[ =](\w[\w.-]*)(?: |$)/i;

export const lostSubfolder: Rule = {
  id: 'lost-subfolder',
  severity: 'info',
  step: 'files',
  description: 'A job that seems to write into a subfolder, which does not come back',
  fix: '`transfer_output_files = ./`',
  *check(subject) {
    const { first } = subject;
    if (!first || first.files.outputs || !travels(subject, first)) return;
    const { job, jobAd, files } = first;
    const head = programHead(subject);
    const named = outputFolder.exec(jobAd.arguments.join(' ')) ?? makesFolder.exec(head ?? '');
    const folder = named?.[1] ?? named?.[2];
    const when = job.source('when_to_transfer_output');
    if (folder) {
      const message = `The job seems to write into ${folder}, and folders come back only if they are listed as results.`;
      const fixes = setting(subject, 'Bring back folders too', 'transfer_output_files', './');
      yield { at: when ?? lineOf(job, 'executable'), message, fixes };
    } else if (when && head === undefined && /\.(?:bat|cmd|sh)$/i.test(files.executable?.written ?? '')) {
      const message =
        "Only new files at the top of the job's folder come back. If the script writes into a subfolder, list it in transfer_output_files.";
      yield { at: when, message };
    }
  },
};

export const folderNotSent: Rule = {
  id: 'folder-not-sent',
  severity: 'info',
  step: 'files',
  description: 'An `initialdir` for each job, and no inputs',
  fix: '`transfer_input_files = ./`',
  *check(subject) {
    const { first, expansion } = subject;
    if (!first?.files.initialDir || !travels(subject, first) || !expansion.varies('initialdir')) return;
    const { job, jobAd, files } = first;
    // Jobs that differ in nothing but their folder can only mean to read what is in it.
    if (subject.decks.templates.length) return;
    if (files.inputs.length || files.stdin || (jobAd.arguments.length && expansion.varies('arguments'))) return;
    const message = 'initialdir says where results go, and sends nothing. If the job reads the files there, send them.';
    const fixes = setting(subject, "Send the folder's files", 'transfer_input_files', './');
    yield { at: lineOf(job, 'initialdir'), message, fixes };
  },
};

/** Perch forgives both, so they matter only to a file that is also given to condor_submit. */
export const linuxSpelling: Rule = {
  id: 'linux-spelling',
  severity: 'info',
  step: 'files',
  description: 'A `\\` or a letter case that `condor_submit` on Linux would not forgive',
  fix: '`/`, the name on disk',
  *check(subject) {
    const { first, world, disk } = subject;
    if (!first || world.platform !== 'linux' || world.submitter.opSys === 'WINDOWS') return;
    const { job, files } = first;
    const read = [files.initialDir, ...[files.executable, files.stdin].filter((file) => file?.sent), ...files.inputs];
    for (const file of [...read, files.stdout, files.stderr, files.log, ...files.remaps.map(({ to }) => to)]) {
      if (!file?.path || isUrl(file.written) || file.written.includes('$$(')) continue;
      const { command, written, path } = file;
      const at = lineOf(job, command);
      const found = world.fileChecks && read.includes(file) ? disk.stat(path) : undefined;
      if (/\w\\\w|\.\\/.test(written) && !isAbsolute(written)) {
        const message = `Perch reads the \\ in ${written} as a folder, but condor_submit on Linux does not. A / works everywhere.`;
        yield { at, message, fixes: rewrite(subject, job, command, 'Use /', (value) => value.replaceAll('\\', '/')) };
      } else if (found && found.path !== path && sameName(found.path, path)) {
        const name = nameOf(found.path);
        const message = `On disk, ${written} is spelt ${found.path}. Perch finds it, but condor_submit on Linux would not.`;
        const respell = (value: string): string => value.replace(nameOf(path), () => name);
        yield { at, message, fixes: rewrite(subject, job, command, `Use ${name}`, respell) };
      }
    }
  },
};
