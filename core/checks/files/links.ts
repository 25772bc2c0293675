// Links and read-only files, with which Perch and condor_submit part ways.
import { isOnThisComputer } from '../../submit/job-ad/disk.ts';
import { isNullDevice } from '../../submit/job-ad/job-files.ts';
import { isAbsolute, isUrl, resolve } from '../../submit/paths.ts';
import type { FileStat } from '../../submit/world.ts';
import { lineOf, travels } from '../job/commands.ts';
import { pathOf, placeOf } from '../job/places.ts';
import type { CheckedJob, Finding, Rule, Subject } from '../rule.ts';
import { checkedReturns } from './written.ts';

/** As many as are listed anyway to measure the inputs. */
const FOLDERS_SEARCHED = 500;

function linkedFolderIn({ disk }: Subject, top: FileStat, isNamed: boolean): FileStat | undefined {
  if (isNamed && top.isLink) return top;
  const folders = [top];
  for (const folder of folders) {
    const inner = disk.listing(folder.path)?.filter(({ kind }) => kind === 'folder') ?? [];
    const link = inner.find(({ isLink }) => isLink);
    if (link) return link;
    if (folders.length < FOLDERS_SEARCHED) folders.push(...inner.slice(0, FOLDERS_SEARCHED));
  }
  return undefined;
}

/** The link that a `..` in this path steps out of. Linux then goes on from where the link leads. */
function linkLeft({ world, disk }: Subject, path: string): string | undefined {
  const names = path.split('/');
  const left = names.flatMap((name, at) =>
    name === '..' ? resolve(world.folder, names.slice(0, at).join('/'), 'linux') : [],
  );
  return left.find((folder) => disk.stat(folder)?.isLink);
}

function* climbsOutOfLink(subject: Subject, { job, files }: CheckedJob): Iterable<Finding> {
  const named = [
    files.initialDir,
    files.stdin,
    files.stdout,
    files.stderr,
    files.log,
    ...files.remaps.map(({ to }) => to),
  ];
  for (const file of subject.world.platform === 'win32' ? [] : [...named, ...files.inputs]) {
    if (!file?.path || !file.written.includes('..')) continue;
    const start = file === files.initialDir || isAbsolute(file.written) ? undefined : files.initialDir?.written;
    const link = linkLeft(subject, start ? `${start}/${file.written}` : file.written);
    if (!link) continue;
    const message = `${link} is a link. Perch takes ${file.written} to mean ${file.path}, but condor_submit starts from where the link leads. Write the full path.`;
    return yield { at: lineOf(job, file.command), message, severity: 'error' };
  }
}

export const linkedFolder: Rule = {
  id: 'linked-folder',
  severity: 'warning',
  step: 'files',
  description:
    'A link to a folder among the inputs, which Perch follows and for which `condor_submit` holds the job. An error for `..` out of a link, which could mean two files',
  *check(subject) {
    const { first, world, disk } = subject;
    if (!first || !world.fileChecks || !travels(subject, first)) return;
    yield* climbsOutOfLink(subject, first);
    for (const { command, written, path, contentsOnly } of first.files.inputs) {
      const found = path && isOnThisComputer(world, written) ? disk.stat(path) : undefined;
      const link = found?.kind === 'folder' && linkedFolderIn(subject, found, !contentsOnly);
      if (!link) continue;
      const message = `${placeOf(world, '', link.path)} is a link to a folder. Perch sends what it leads to, but with condor_submit the job would be held.`;
      return yield { at: lineOf(first.job, command), message };
    }
  },
};

export const protectedResult: Rule = {
  id: 'protected-result',
  severity: 'warning',
  step: 'files',
  description: 'A link or a read-only file where a result of the first job goes',
  *check(subject) {
    const { world, disk } = subject;
    for (const { job, start, to, command, by } of world.fileChecks ? checkedReturns(subject) : []) {
      if (job.index > 0) return;
      if (!to || isUrl(to) || isNullDevice(to) || to.startsWith('/dev/') || !isOnThisComputer(world, to)) continue;
      const place = placeOf(world, start, to);
      const found = disk.stat(pathOf(world, place));
      if (found?.kind !== 'file' || (!found.isLink && (found.mode ?? 0o200) & 0o200)) continue;
      const message = found.isLink
        ? `${place} is a link. condor_submit would write over what it leads to, but Perch saves the result in a Results folder.`
        : `${place} is read-only. Perch sets it aside for the result, but with condor_submit the job would be held.`;
      return yield { at: lineOf(job, by.length ? 'transfer_output_remaps' : command), message };
    }
  },
};
