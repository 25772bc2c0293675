// Reading looks for the files of the first jobs. These rules look for those of every job, and suggest a name.
import { closest, distance } from 'fastest-levenshtein';
import { oncePer } from '../../remember.ts';
import { isOnThisComputer } from '../../submit/job-ad/disk.ts';
import { credentialCommands, dependsOnMachine, jobFiles } from '../../submit/job-ad/job-files.ts';
import { isUrl } from '../../submit/paths.ts';
import { plural } from '../../words.ts';
import { fileValue, lineOf, rewrite } from '../job/commands.ts';
import { nameOf, pathOf, placeOf } from '../job/places.ts';
import { pathFix } from '../job/starts.ts';
import type { Finding, Rule, Subject } from '../rule.ts';
import { usedBy, type Reader } from './used.ts';
import { writtenBy } from './written.ts';

const folderOf = (place: string): string => place.slice(0, place.lastIndexOf('/') + 1);

/** Whether a place's folder lacks its name, in any letter case. One look at a folder serves all of its files. */
const absenceIn = oncePer(({ world, disk }: Subject) => {
  const folders = new Map<string, Set<string> | undefined>();
  return (place: string): boolean => {
    const folder = folderOf(place);
    if (!folders.has(folder)) {
      const names = disk.names(pathOf(world, folder));
      folders.set(folder, names === undefined ? undefined : new Set(names?.map((name) => name.toLowerCase())));
    }
    const name = place.slice(folder.length).toLowerCase();
    return name !== '' && name !== '..' && folders.get(folder)?.has(name) === false;
  };
});

/** The next file of a numbered series is no misspelling. */
function likelyName({ world, disk }: Subject, place: string): string | undefined {
  const name = nameOf(place);
  const series = (text: string): string => text.replace(/\d+/g, (digits) => '0'.repeat(digits.length));
  const unpadded = (text: string): string => text.replace(/(?<!\d)0+(?=\d)/g, '');
  const names = disk.names(pathOf(world, folderOf(place)))?.filter((each) => each !== world.fileName) ?? [];
  const same = names.find((each) => unpadded(each) === unpadded(name) || each.replace(/\.\w+$/, '') === name);
  const others = names.filter((each) => series(each).replace(/0+/g, '0') !== series(name).replace(/0+/g, '0'));
  if (same || !others.length) return same;
  const near = closest(name, others);
  return distance(name, near) <= Math.min(2, name.length / 4) ? near : undefined;
}

function absentFiles(subject: Subject, command: Reader): { index: number; place: string }[] {
  const isAbsent = absenceIn(subject);
  // A missing initialdir is reported once, and not again for all that should be in it.
  return usedBy(subject)(command)
    .entries()
    .filter(([place, { start }]) => !(start && isAbsent(start)) && isAbsent(place))
    .map(([place, { index }]) => ({ index, place }))
    .toArray();
}

function* missing(subject: Subject, command: Reader): Iterable<Finding> {
  const { world, disk } = subject;
  if (!world.fileChecks) return;
  const absent = absentFiles(subject, command);
  const job = absent[0] && subject.expansion.job(absent[0].index);
  if (!job || (command === 'executable' && !jobFiles(job, world).executable?.sent)) return;
  const own = absent.filter((each) => each.index === job.index);
  // A folder that can't be listed may still let its files be read.
  const found = own
    .filter(({ place }) => disk.stat(pathOf(world, place)) === null)
    .map(({ place }) => ({ place, likely: likelyName(subject, place) }));
  const later = absent.length - own.length;
  const otherStarts = command === 'executable' && job.index === 0 && found.length > 0 ? pathFix(subject) : [];
  const isAsRead = job.index === 0 && fileValue(job, command) === job.value(command);
  const readingSaysAll = isAsRead && !later && !otherStarts.length && !found.some(({ likely }) => likely);
  for (const { place, likely } of readingSaysAll ? [] : found) {
    const whose = job.index ? `, which job ${job.index} needs,` : '';
    const rest = later ? `, nor ${later === 1 ? 'was' : 'were'} ${plural(later, 'other')} that later jobs need` : '';
    const remedy = !otherStarts.length
      ? 'Correct the name, or put it there.'
      : /\s/.test(job.value(command) ?? '')
        ? 'Whatever follows the name goes in arguments.'
        : 'Browse for it, or use the one that the machines have.';
    const advice = likely ? `Did you mean ${likely}?` : remedy;
    const respell = (value: string): string =>
      value.replace(/[^,\\/\s](?:[^,\\/]*[^,\\/\s])?/g, (name) => (name === nameOf(place) ? likely! : name));
    const fixes = likely ? rewrite(subject, job, command, `Use ${likely}`, respell) : [];
    yield {
      at: lineOf(job, command),
      message: `${pathOf(world, place)}${whose} was not found${rest}. ${advice}`,
      fixes: [...fixes, ...otherStarts],
    };
  }
}

/** Those of the first job that condor_submit does not measure, and a folder where a file is needed. */
function* unsendable({ first, world, disk }: Subject): Iterable<Finding> {
  if (!first || !world.fileChecks) return;
  const { stdin, inputs } = first.files;
  const others = inputs.filter(({ command }) => ['transfer_plugins', ...credentialCommands].includes(command));
  for (const { command, path } of [...(stdin?.sent ? [stdin] : []), ...others]) {
    const found = path && !dependsOnMachine(path) ? disk.stat(path) : undefined;
    const at = lineOf(first.job, command);
    if (found?.kind === 'folder') yield { at, message: `${path} is a folder. Name a file here.` };
    else if (found === null && command !== 'input')
      yield { at, message: `${path} was not found. Correct the name, or put it there.` };
  }
}

export const missingProgram: Rule = {
  id: 'missing-program',
  severity: 'error',
  step: 'program',
  description: 'A program that is not found',
  fix: 'The nearest name in the folder or, for a bare name, the machines’ own program',
  replaces: ['missing-program'],
  check: (subject) => missing(subject, 'executable'),
};

export const missingFolder: Rule = {
  id: 'missing-folder',
  severity: 'error',
  step: 'runs',
  description: 'An `initialdir` that is not found',
  fix: 'The nearest name in the folder',
  replaces: ['missing-folder'],
  *check(subject) {
    const { first } = subject;
    if (!first || !dependsOnMachine(first.job.value('initialdir') ?? '')) return yield* missing(subject, 'initialdir');
    const message =
      'condor_submit looks for this folder before $$() is filled in, and refuses the job. Use $() or $INT().';
    yield { at: lineOf(first.job, 'initialdir'), message };
  },
};

export const missingInput: Rule = {
  id: 'missing-input',
  severity: 'error',
  step: 'files',
  description: 'An input that is not found: `mseh.dat`, or a file that only job 301 needs',
  fix: 'The nearest name in the folder',
  replaces: ['missing-input'],
  check: (subject) => [
    ...missing(subject, 'input'),
    ...missing(subject, 'transfer_input_files'),
    ...unsendable(subject),
  ],
};

/** HTCondor makes the folders of other results itself. */
export const newFolder: Rule = {
  id: 'new-folder',
  severity: 'warning',
  step: 'files',
  description:
    'An absent folder that Perch creates, and `condor_submit` would not: of a full path or a streamed `output`. Info for that of `log`',
  *check(subject) {
    const { world, expansion } = subject;
    if (!world.fileChecks) return;
    const isAbsent = absenceIn(subject);
    const logs = usedBy(subject)('log')
      .entries()
      .map(([place, { index }]) => [folderOf(place).slice(0, -1), { index, command: 'log' }] as const);
    const reported = new Set<string>();
    for (const [folder, { index, command }] of [...logs, ...writtenBy(subject).folders]) {
      if (reported.has(command) || isUrl(folder) || !isOnThisComputer(world, folder) || !isAbsent(folder)) continue;
      const job = expansion.job(index);
      if (subject.decks.makesFolder(job, false) && folder === placeOf(world, '', job.value('initialdir')!)) continue;
      reported.add(command);
      if (subject.disk.stat(pathOf(world, folder)) !== null) continue;
      const isLog = command === 'log';
      const message = `There is no folder ${folder} yet. Perch creates it, but with condor_submit ${isLog ? 'no log would be written' : 'the job would be held'}.`;
      yield { at: lineOf(job, command), message, severity: isLog ? 'info' : 'warning' };
    }
  },
};
