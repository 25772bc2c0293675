// Results that are named so that they won't arrive where the user looks for them.
import { isOnThisComputer } from '../../submit/job-ad/disk.ts';
import { dependsOnMachine, isNullDevice } from '../../submit/job-ad/job-files.ts';
import { unquoted } from '../../submit/job-ad/values.ts';
import { isAbsolute, isUrl } from '../../submit/paths.ts';
import { fileValue, isFalse, leavingOut, lineOf, rewrite, setting, travels } from '../job/commands.ts';
import { nameOf, pathOf, placeOf } from '../job/places.ts';
import type { Finding, Rule, Subject } from '../rule.ts';
import { isContents, isStream, mayBeFolder, outputsOf } from './returns.ts';
import { checkedReturns, type JobReturn } from './written.ts';

/** Programs give folders extensions too, such as `.d`, `.sim` and `.zarr`, but not these. */
export const hasFileExtension = (name: string): boolean =>
  /\.(?:[ct]sv|txt|dat|out|err|log|json|xml|png|jpg|pdf|zip|t?gz|tar|h5|nc|np[yz]|mat|root|xlsx|odb|rst|vt[ku])$/i.test(
    name,
  );

/** Without a list, only files come back. */
export const isSurelyFile = (result: JobReturn): boolean =>
  isStream(result) || hasFileExtension(result.sent) || (!outputsOf(result.job) && !mayBeFolder(result.sent));

type Destination = Pick<JobReturn, 'start' | 'to'>;

function kindAt({ world, disk }: Subject, start: string, to: string): string | undefined {
  const isHere = world.fileChecks && !isUrl(to) && isOnThisComputer(world, to);
  return isHere ? disk.stat(pathOf(world, placeOf(world, start, to)))?.kind : undefined;
}

/** A name with an extension is not looked for, which spares a sweep a look at each of its results. */
export function namesFolder(subject: Subject, { start, to }: Destination): boolean {
  if (to === undefined || isUrl(to) || isNullDevice(to)) return false;
  return isContents(to) || (mayBeFolder(to) && kindAt(subject, start, to) === 'folder');
}

function faultOfName(
  subject: Subject,
  command: string,
  { start, to = '' }: Destination,
): Omit<Finding, 'at'> | undefined {
  const { world } = subject;
  if (!to || isUrl(to) || isNullDevice(to)) return undefined;
  const [outcome, severity] =
    command === 'log' ? (['no log is written', 'warning'] as const) : (['the job is held', 'error'] as const);
  if (/^~[\\/]/.test(to))
    return { message: 'HTCondor reads ~ as a folder of that name, not as your home. Write the path out.' };
  if (/^\/dev\/std(?:out|err)$/.test(to))
    return { message: `${to} is not your screen, and ${outcome} where it can’t be written. Name a file.` };
  if (command !== 'transfer_output_remaps' && namesFolder(subject, { start, to }))
    return { message: `${to} is a folder, so ${outcome}. Add a file name.`, severity };
  if (to.includes(';') && (command === 'output' || command === 'error'))
    return { message: `Without Perch, HTCondor cuts the name ${to} off at the semicolon. Choose another name.` };
  const folder = to.slice(0, -nameOf(to).length - 1);
  if (nameOf(to) && folder && kindAt(subject, start, folder) === 'file')
    return { message: `${folder} is a file and no folder, so ${outcome}. Choose another name.`, severity };
  if (dependsOnMachine(to)) return undefined;
  const isOnWindows = world.platform === 'win32' || world.submitter.opSys === 'WINDOWS';
  const forbidden =
    isOnWindows && !to.startsWith('/') && /[<>:|?*]/.exec(to.replace(/^(?:[\\/]{2}\?[\\/])?[a-z]:/i, ''))?.[0];
  return forbidden
    ? { message: `Windows allows no ${forbidden} in a file name such as ${to}. Choose another name.` }
    : undefined;
}

export const resultName: Rule = {
  id: 'result-name',
  severity: 'warning',
  step: 'files',
  description:
    'A name that a result cannot have: `log = ~/a.log`, `$$()` in the log’s, a `:` on Windows. An error where the job would be held: `output = logs/`',
  *check(subject) {
    const logs = subject.jobs.map(({ job, files }) => {
      return {
        job,
        command: 'log',
        start: placeOf(subject.world, '', files.folder),
        to: fileValue(job, 'log'),
        by: [],
      };
    });
    const reported = new Set<string>(['transfer_output_files']);
    for (const result of [...checkedReturns(subject), ...logs]) {
      const command = result.by.length ? 'transfer_output_remaps' : result.command;
      const fault = reported.has(command) ? undefined : faultOfName(subject, command, result);
      if (!fault) continue;
      reported.add(command);
      yield { at: lineOf(result.job, command), ...fault };
    }
    const { first } = subject;
    if (!first || !dependsOnMachine(first.job.value('log') ?? '')) return;
    const message =
      'The log is begun before $$() is filled in, so HTCondor splits it over two files. Use $(Process) or $INT() in its name.';
    yield { at: lineOf(first.job, 'log'), message };
  },
};

export const listedStream: Rule = {
  id: 'listed-stream',
  severity: 'error',
  step: 'files',
  description: '`output`, `error` or `log` is also in `transfer_output_files`, which holds the job or loses a result',
  fix: 'Leave it out of the list, or give the stream another name',
  replaces: ['overwrites-input'],
  *check(subject) {
    const reported = new Set<string>();
    for (const { job, name, sent, command } of checkedReturns(subject)) {
      if (command !== 'transfer_output_files') continue;
      const stream = ['output', 'error', 'log'].find((each) => fileValue(job, each) === name);
      if (!stream || isFalse(job, `transfer_${stream}`) || reported.size === reported.add(stream).size) continue;
      // From a folder, a file of the program's own comes back to another place than the stream.
      const isCertain = sent === name;
      const message = `${name} comes back by itself, as the job’s ${stream}. Listed as well, it holds the job${isCertain ? ', or spoils the program’s own file of that name' : ' unless the program writes such a file too'}.`;
      const suffix = stream === 'log' ? 'events' : stream === 'output' ? 'stdout' : 'stderr';
      const renamed = rewrite(
        subject,
        job,
        stream,
        'The program writes it: keep both',
        (value) => `${value}.${suffix}`,
      );
      const fixes = [...leavingOut(subject, job, name), ...renamed];
      yield { at: lineOf(job, command), message, fixes, severity: isCertain ? 'error' : 'warning' };
    }
  },
};

export const resultPath: Rule = {
  id: 'result-path',
  severity: 'warning',
  step: 'files',
  description: 'A result outside the job’s folder: `transfer_output_files = C:\\results\\r.csv`, or `../r.csv`',
  fix: '`r.csv`, and a remap',
  *check(subject) {
    const { first } = subject;
    const command = 'transfer_output_files';
    const isOutside = (name: string): boolean =>
      /^\.\.[\\/]/.test(name) || (isAbsolute(name) && !/^\/(?:tmp|var\/tmp|scratch)\//.test(name));
    const path = first?.files.outputs?.find(isOutside);
    if (!first || path === undefined || !travels(subject, first)) return;
    const name = nameOf(path);
    const message = `${path} is looked for on the machine, and the job is held if it is not there. Name a result as the job writes it, and say where it goes with transfer_output_remaps.`;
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
