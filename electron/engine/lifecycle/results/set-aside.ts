import { constants, copyFileSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, isAbsolute, join, parse, relative, sep } from 'node:path';

const DATED_FOLDER = /^Replaced \d{4}-\d\d-\d\d \d\d\.\d\d \(submission \d+\)$/;

/** Where a submission keeps what its results replace, such as "Replaced 2027-03-01 14.05 (submission 12)". */
export function datedFolder(submitFile: string, submission: number, time: Date): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString();
  const name = `Replaced ${local.slice(0, 10)} ${local.slice(11, 13)}.${local.slice(14, 16)} (submission ${submission})`;
  return join(dirname(submitFile), name);
}

export function isDatedFolder(name: string): boolean {
  return DATED_FOLDER.test(name);
}

/** A free place for `path` in the dated folder, which mirrors the folder that it stands in. */
export function placeInFolder(folder: string, path: string): string {
  const way = relative(dirname(folder), path);
  const names = (isAbsolute(way) ? way.replace(':', '') : way).split(sep);
  const place = join(folder, ...names.map((name) => (name === '..' ? '(parent folder)' : name)));
  const { dir, name, ext } = parse(place);
  let free = place;
  for (let copy = 2; existsSync(free); copy++) free = join(dir, `${name} (${copy})${ext}`);
  return free;
}

/** A file on another drive is copied, and stays until the result replaces it. */
export function setAside(path: string, place: string): void {
  mkdirSync(dirname(place), { recursive: true });
  try {
    renameSync(path, place);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    copyFileSync(path, place, constants.COPYFILE_EXCL);
  }
}
