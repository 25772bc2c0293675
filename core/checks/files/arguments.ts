// Files that the arguments name, and that the job will not find under that name.
import { outputOption } from '../../forms/paste/files.ts';
import { isAbsolute, isUrl, normalize, resolve } from '../../submit/paths.ts';
import { sameName } from '../../text.ts';
import { isTrue, lineOf, rewrite, setting, travels } from '../job/commands.ts';
import { nameOf } from '../job/places.ts';
import { systemsOf } from '../job/systems.ts';
import type { CheckedJob, Rule } from '../rule.ts';

const MOST_WORDS = 40;

/** The arguments, parted from any `--option=` in front, that do or don't follow an option for output. */
function wordsOf({ jobAd }: CheckedJob, areOutputs: boolean): string[] {
  const words = jobAd.arguments.slice(0, MOST_WORDS).flatMap((word) => word.split(/(?<=^[-/]*[\w-]+)=/));
  return words.filter((word, place) => word && outputOption.test(words[place - 1] ?? '') === areOutputs);
}

const inputWords = (checked: CheckedJob): string[] => wordsOf(checked, false);
export const outputWords = (checked: CheckedJob): string[] => wordsOf(checked, true);

const plain = (path: string): string => normalize(path, 'linux');

export const unsentFile: Rule = {
  id: 'unsent-file',
  severity: 'info',
  step: 'files',
  description: 'An argument that names a file that is not sent',
  fix: 'Send it',
  *check(subject) {
    const { first, world, disk } = subject;
    if (!first || !world.fileChecks || !travels(subject, first)) return;
    const { job, files } = first;
    if (files.inputs.some(({ contentsOnly, written }) => contentsOnly || written.includes('$$('))) return;
    const named = [...files.inputs, files.executable, files.stdin, files.stdout, files.stderr, files.log];
    const known = [...named.map((file) => file?.written ?? ''), ...(files.outputs ?? [])].map((name) =>
      nameOf(name).toLowerCase(),
    );
    for (const word of new Set(inputWords(first))) {
      if (!/\.[a-z]\w*$/i.test(word) || isAbsolute(word) || isUrl(word)) continue;
      if (
        plain(word)
          .split('/')
          .some((part) => known.includes(part.toLowerCase()))
      )
        continue;
      if (disk.stat(resolve(files.folder, word, world.platform))?.kind !== 'file') continue;
      const asWritten = job
        .source('arguments')
        ?.value.split(/[\s"'=]+/)
        .find((each) => job.expand(each) === word);
      const list = [job.source('transfer_input_files')?.value, asWritten ?? word].filter(Boolean).join(', ');
      const message = `${word} is on this computer, but is not sent with the job. If the program reads it, add it to the input files.`;
      const fixes = setting(subject, `Send ${word}`, 'transfer_input_files', list);
      yield { at: lineOf(job, 'arguments'), message, fixes };
    }
  },
};

export const nameOnMachine: Rule = {
  id: 'name-on-machine',
  severity: 'warning',
  step: 'program',
  description: 'The argument `data/a.inp`, where the file arrives as `a.inp`; the wrong letter case on Linux',
  fix: 'The name on the machine',
  *check(subject) {
    const { first } = subject;
    if (!first || !travels(subject, first) || isTrue(first.job, 'preserve_relative_paths')) return;
    const { job, files } = first;
    const sent = files.inputs.filter(({ path, contentsOnly }) => path && !contentsOnly).map(({ written }) => written);
    const arriving = new Set(sent.map(nameOf));
    const emptied = files.inputs
      .filter(({ contentsOnly }) => contentsOnly)
      .map(({ written }) => plain(written).replace(/\/?$/, '/'));
    for (const word of new Set(inputWords(first))) {
      if (arriving.has(word)) continue;
      const folder = emptied.find((each) => plain(word).startsWith(each) && plain(word) !== each);
      if (folder && !arriving.has(folder.split('/')[0]!)) {
        const inside = plain(word).slice(folder.length);
        const message = `The / at the end of ${folder} sends what it holds without the folder, so ${word} arrives as ${inside}.`;
        const fixes = rewrite(subject, job, 'arguments', `Use ${inside}`, (value) =>
          value.replaceAll(word, () => inside),
        );
        yield { at: lineOf(job, 'arguments'), message, fixes, severity: 'info' };
        continue;
      }
      const flattened = sent.find((name) => plain(name) === plain(word) && plain(word).includes('/'));
      const otherCase = systemsOf(subject).onlyLinux
        ? [...arriving].find((name) => name.includes('.') && sameName(name, word))
        : undefined;
      if (!otherCase && (!flattened || arriving.has(plain(word).split('/')[0]!))) continue;
      const name = otherCase ?? nameOf(word);
      const why = otherCase ? 'and letter case matters on Linux' : 'without its folder';
      const message = `${word} arrives on the machine as ${name}, ${why}. Use that name in the arguments.`;
      const fixes = rewrite(subject, job, 'arguments', `Use ${name}`, (value) => value.replaceAll(word, () => name));
      // A script may well strip the folder itself.
      yield { at: lineOf(job, 'arguments'), message, fixes, severity: otherCase ? 'warning' : 'info' };
    }
  },
};
