// Paths that work at the user's desk, and not for the HTCondor service or on the machine.
import { parseEnvironment } from '../../submit/arguments.ts';
import { lineOf, rewrite, travels } from '../job/commands.ts';
import { nameOf } from '../job/places.ts';
import type { Rule } from '../rule.ts';

/** C to E are nearly always the computer's own disks. */
const mappedDrive = /^[f-z]:(?=[\\/])/i;
const share = /^\\\\[^\\/?.][^\\/]*\\[^\\/]+/;

export const networkDrive: Rule = {
  id: 'network-drive',
  severity: 'info',
  step: 'files',
  description: 'A file on a network drive, which is any of F to Z: `log = P:\\study\\a.log`',
  *check(subject) {
    if (!subject.first) return;
    const { job, files } = subject.first;
    const reported = new Set<string>();
    const { initialDir, log, stdout, stderr, executable, stdin, inputs, remaps } = files;
    for (const file of [initialDir, log, stdout, stderr, executable, stdin, ...inputs, ...remaps.map(({ to }) => to)]) {
      const drive = file && mappedDrive.exec(file.written)?.[0];
      const root = drive ?? (file && share.exec(file.written)?.[0]);
      if (!file || !root || reported.has(root)) continue;
      reported.add(root);
      const what = drive ? `${drive} looks like a network drive` : `${root} is a network share`;
      const message =
        file === executable && !executable.sent
          ? `${what}. The job's account on the machine has neither your drive letters nor your access to shares.`
          : `${what}. Perch reaches it as you, but with condor_submit the HTCondor service may not; a local folder is safer.`;
      const label = 'Write to the job’s own folder';
      const local = (value: string): string => (value.startsWith(root) ? nameOf(value.replaceAll('\\', '/')) : value);
      const edits = ['log', 'output', 'error']
        .flatMap((command) => rewrite(subject, job, command, label, local))
        .flatMap((fix) => fix.edits);
      const isWritten = [log, stdout, stderr].includes(file) && edits.length > 0;
      yield { at: lineOf(job, file.command), message, fixes: isWritten ? [{ label, edits }] : [] };
    }
  },
};

const windowsPath = /(?<![\w/\\])(?:[a-z]:[\\/](?!\/)|\\\\[\w.-]+\\)[^;"]*/gi;
const personal = /^(?:[a-z]:[\\/](?:Users|Documents and Settings)|\/home|\/Users)[\\/](?!Public\b)/i;
/** Programs, and what comes with them, may be installed on every machine. */
const installed = /^[a-z]:[\\/](?:Program|Windows|Python|Apps?\b|Tools\b|opt\b)|\.(?:exe|com|dll|jar|lic)$/i;
const fileOnDrive = /^[a-z]:.*\.[a-z]\w*$/i;

export const localPath: Rule = {
  id: 'local-path',
  severity: 'info',
  step: 'program',
  description: 'A path such as `C:\\Users\\alice\\a.inp` in the arguments or the environment',
  *check(subject) {
    const { first, world } = subject;
    if (!first || !travels(subject, first)) return;
    const { job, jobAd } = first;
    const environment = parseEnvironment(
      job.value('environment') ?? '',
      world.submitter.opSys === 'WINDOWS' ? 'win32' : 'linux',
    );
    const values = {
      arguments: jobAd.arguments,
      environment: environment.ok ? environment.variables.map(({ value }) => value) : [],
    };
    const here = `${world.folder}${world.platform === 'win32' ? '\\' : '/'}`.toLowerCase();

    function faultOf(path: string): string | undefined {
      const send = `Send ${nameOf(path) || 'it'} with the job, and use that name alone.`;
      if (mappedDrive.test(path))
        return `The machine won't have your drive ${path.slice(0, 2)}. ${send} Or write the share in full, as \\\\server\\share.`;
      if (share.test(path))
        return job.value('run_as_owner')
          ? undefined
          : `The job runs under the machine's own account, which may not open ${path}. ${send}`;
      const isData = fileOnDrive.test(path) && !installed.test(path);
      const isOwn = isData || personal.test(path) || (here.length > 4 && path.toLowerCase().startsWith(here));
      return isOwn ? `${path} is looked for on the machine, which is unlikely to have it. ${send}` : undefined;
    }

    const program = first.files.executable;
    if (program && !program.sent && /^[a-z]:/i.test(program.written) && personal.test(program.written)) {
      const message = `${program.written} is in your own folder, which the machine won't have. Use a copy that is installed for all users, or send it.`;
      yield { at: lineOf(job, 'executable'), message };
    }

    // Where the file leaves it open, a Linux pool usually shares its home folders.
    const leavesHome = /^yes$/i.test(job.value('should_transfer_files') ?? '');
    for (const [command, words] of Object.entries(values)) {
      const paths = words.flatMap(
        (word) => word.match(windowsPath) ?? (leavesHome ? word.match(/(?<=^|=)\/[^:]*/) : null) ?? [],
      );
      const message = paths.map(faultOf).find(Boolean);
      if (message) yield { at: lineOf(job, command), message };
    }
  },
};
