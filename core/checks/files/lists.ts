// Faults in how transfer_input_files and transfer_output_files are written.
import { isUrl } from '../../submit/paths.ts';
import { isTrue, leavingOut, lineOf, rewrite, setting } from '../job/commands.ts';
import { nameOf } from '../job/places.ts';
import type { Rule, Subject } from '../rule.ts';

interface Entry {
  command: string;
  name: string;
  /** Undefined where the disk can't say. */
  exists: boolean | undefined;
}

function entries({ first, world, disk }: Subject, isSuspect: (name: string) => boolean): Entry[] {
  const inputs = (first?.files.inputs ?? [])
    .filter(({ command, written, path }) => command === 'transfer_input_files' && path && isSuspect(written))
    .map(({ command, written, path }) => {
      const found = world.fileChecks ? disk.stat(path!) : undefined;
      return { command, name: written, exists: found === undefined ? undefined : found !== null };
    });
  const outputs = (first?.files.outputs ?? []).filter(isSuspect);
  return [...inputs, ...outputs.map((name) => ({ command: 'transfer_output_files', name, exists: undefined }))].filter(
    ({ name, exists }) => !exists && !name.includes('$$('),
  );
}

/** After an extension, so that "wing model.dat" and "rev 1.2 final.dat" stay whole. */
const gapBetweenNames = /(?<=\.[a-z]\w{0,7}|[\\/])(?:\s*;\s*|\s+)(?=[^\s,#])|\s*;\s*(?=[^\s,])/gi;

export const listSeparator: Rule = {
  id: 'list-separator',
  severity: 'warning',
  step: 'files',
  description: 'A list without commas: `a.inp b.inp`, `a.inp; b.inp`',
  fix: 'Commas',
  replaces: ['missing-input'],
  *check(subject) {
    const isSuspect = (name: string): boolean => !/["'#]/.test(name) && name.search(gapBetweenNames) >= 0;
    for (const { command, name, exists } of entries(subject, isSuspect)) {
      const { job } = subject.first!;
      const separate = (value: string): string => value.replace(gapBetweenNames, ', ');
      const message = `HTCondor reads "${name}" as the name of one file. Put commas between the files.`;
      // "v1.final report.docx" may well be one file.
      const severity = exists === false || /;|(?:\.\w{1,4}|[\\/])\s/.test(name) ? 'warning' : 'info';
      yield {
        at: lineOf(job, command),
        message,
        fixes: rewrite(subject, job, command, 'Add commas', separate),
        severity,
      };
    }
  },
};

export const wildcard: Rule = {
  id: 'file-wildcard',
  severity: 'warning',
  step: 'files',
  description: 'A wildcard, which HTCondor does not expand: `data/*`, `*.csv`',
  fix: '`data/`; no list of results',
  replaces: ['missing-input'],
  *check(subject) {
    for (const { command, name } of entries(subject, (each) => /[*?]/.test(each) && !isUrl(each))) {
      const { job } = subject.first!;
      const isInput = command === 'transfer_input_files';
      const cure = isInput ? 'List the files, or send their folder.' : 'With no list, every new file comes back.';
      const wholeFolder = (value: string): string => value.replace(/(?<=[\\/])\*(?:\.\*)?(?=\s*(?:,|$))/g, '');
      const fixes = rewrite(subject, job, command, 'Take all that the folder holds', wholeFolder);
      if (!isInput) fixes.push(...setting(subject, 'Bring back every new file', command, undefined));
      const message = `HTCondor does not expand wildcards, so it looks for a file named ${name} and holds the job. ${cure}`;
      yield { at: lineOf(job, command), message, fixes };
    }
  },
};

const occasional =
  /(?<![a-z])(?:warn(?:ing)?s?|err(?:or)?s?|crash\w*|dump|dmp|debug|diag\w*|fail\w*|core|traceback|optional)(?![a-z])/i;

export const optionalOutput: Rule = {
  id: 'optional-output',
  severity: 'info',
  step: 'files',
  description: 'A listed result such as `warnings.txt`: a job that does not make it is held',
  fix: 'Leave it out',
  *check(subject) {
    if (!subject.first) return;
    const { job, files } = subject.first;
    const streams = [files.stdout?.written, files.stderr?.written];
    const name = files.outputs?.find((each) => occasional.test(nameOf(each)) && !streams.includes(each));
    if (name === undefined) return;
    const command = 'transfer_output_files';
    const message = `Is ${name} always written? If a listed file is missing at the end, the job is held, even after a success.`;
    yield { at: lineOf(job, command), message, fixes: leavingOut(subject, job, name) };
  },
};

/** With the disk at hand, planning finds these and more, and refuses them. */
export const flattenedInputs: Rule = {
  id: 'flattened-inputs',
  severity: 'warning',
  step: 'files',
  description: 'Inputs that arrive under one name: `a/p.txt, b/p.txt`',
  fix: '`preserve_relative_paths`',
  *check(subject) {
    if (subject.world.fileChecks) return;
    for (const { job, files } of subject.jobs) {
      const seen = new Map<string, { written: string; path: string | undefined }>();
      for (const file of isTrue(job, 'preserve_relative_paths') ? [] : files.inputs) {
        const name = nameOf(file.written);
        const other = seen.get(name);
        seen.set(name, file);
        if (!other || !/\.\w/.test(name) || (other.path ?? other.written) === (file.path ?? file.written)) continue;
        const message = `${other.written} and ${file.written} both arrive as ${name}, so one replaces the other. Rename one, or keep their folders.`;
        const fixes = setting(subject, 'Keep their folders', 'preserve_relative_paths', 'true');
        return yield { at: lineOf(job, file.command), message, fixes };
      }
    }
  },
};
