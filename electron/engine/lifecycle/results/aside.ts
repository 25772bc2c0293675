// The dated folders beside a submit file, which hold what is kept out of the way, and how files get there.
import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, join, parse, relative, sep } from 'node:path';
import { keyOf, lookAt, type Move } from '../../store/ledger.ts';
import type { SubmissionRecord } from '../../store/submission-store.ts';
import { HIDDEN_PREFIX } from '../step/root.ts';

const DATED_FOLDER = /^(?:Replaced|Results) \d{4}-\d\d-\d\d \d\d\.\d\d \((?:submission \d+|fill(?: \d+)?)\)$/;

function dateInName(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString();
  return `${local.slice(0, 10)} ${local.slice(11, 13)}.${local.slice(14, 16)}`;
}

const datedFolder = (word: string, { file, id, createdAt }: SubmissionRecord): string =>
  join(dirname(file), `${word} ${dateInName(createdAt)} (submission ${id})`);

/** For what `perch fill` replaces. A second fill within the minute has a folder of its own, so that decks stay with their results. */
export const filledOverFolder = (beside: string): string =>
  Iterator.from(Array(1000).keys())
    .map((copy) => join(beside, `Replaced ${dateInName(Date.now())} (fill${copy ? ` ${copy + 1}` : ''})`))
    .find((folder) => !lookAt(folder))!;

/** For the user's own files that a submission's results replace: "Replaced 2027-03-01 14.05 (submission 12)". */
export function replacedFolder(record: SubmissionRecord): string {
  const { setAside } = record;
  return setAside && basename(setAside).startsWith('Replaced') ? setAside : datedFolder('Replaced', record);
}

/** For a submission's results that are not in their usual places: "Results 2027-03-01 14.05 (submission 12)". */
export const resultsFolder = (record: SubmissionRecord): string => datedFolder('Results', record);

export const isDatedFolder = (name: string): boolean => DATED_FOLDER.test(name);

/** The dated folder that holds `path`, if any. */
export function datedFolderOf(path: string): string | undefined {
  if (isDatedFolder(basename(path))) return path;
  return path === dirname(path) ? undefined : datedFolderOf(dirname(path));
}

/** The place for `path` in a dated folder, which mirrors the folder that it stands in, or in a subfolder that does. */
export function placeIn(folder: string, path: string, subfolder: string = ''): string {
  const way = relative(dirname(folder), path);
  const names = (isAbsolute(way) ? way.replace(':', '') : way).split(sep);
  return join(folder, subfolder, ...names.map((name) => (name === '..' ? '(parent folder)' : name)));
}

/** Numbered where something is there already, or another of the same moves is bound for it. */
export function freePlace(place: string, bound: Set<string> = new Set()): string {
  const { dir, name, ext } = parse(place);
  let free = place;
  for (let copy = 2; lookAt(free) || bound.has(keyOf(free)); copy++) free = join(dir, `${name} (${copy})${ext}`);
  bound.add(keyOf(free));
  return free;
}

/** Windows has no modes, and neither have some drives. */
export function setMode(path: string, mode: number | undefined): void {
  try {
    if (mode !== undefined && process.platform !== 'win32') fs.chmodSync(path, mode);
  } catch {
    // The drive gives all its files the same mode.
  }
}

/** Makes a folder that its owner can always use, and that stays in its parent's group if that passes its group on. */
export function makeFolder(folder: string, mode?: number): void {
  fs.mkdirSync(folder, { recursive: true, mode: mode === undefined ? undefined : mode | 0o700 });
  if (mode !== undefined) setMode(folder, (fs.statSync(folder).mode & 0o2000) | (mode & 0o777) | 0o700);
}

/** Makes a job's folder, and is true if it is new. Root's would be closed to the job, so they are made like their parent. */
export function makeJobFolder(folder: string): boolean {
  const first = fs.mkdirSync(folder, { recursive: true });
  if (first === undefined || process.getuid?.() !== 0) return first !== undefined;
  const { uid, gid, mode } = fs.statSync(dirname(first));
  for (let made = folder; made.length >= first.length; made = dirname(made)) {
    if (uid || gid) fs.chownSync(made, uid, gid);
    if (!(mode & 0o1000)) setMode(made, mode);
  }
  return true;
}

/** Each folder on the way gets the mode of the one that it stands for, so that what was private stays so. */
export function makeFolderLike(folder: string, model: string): void {
  if (fs.existsSync(folder) || folder === dirname(folder)) return;
  const isAlike = basename(folder) === basename(model);
  makeFolderLike(dirname(folder), isAlike ? dirname(model) : model);
  const stats = isAlike ? lookAt(model) : undefined;
  makeFolder(folder, stats?.isDirectory() ? stats.mode : undefined);
}

/** Whether it was empty, and so has gone. */
export function removeIfEmpty(folder: string): boolean {
  try {
    fs.rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

/** It is in one place or the other, also where the old one turns out to be in use. */
function moveToOtherDrive(from: string, to: string): void {
  let copy = join(dirname(to), `${HIDDEN_PREFIX}moving.part`);
  try {
    fs.cpSync(from, copy, { preserveTimestamps: true });
    fs.renameSync(copy, to);
    copy = to;
    fs.unlinkSync(from);
  } catch (error) {
    fs.rmSync(copy, { force: true });
    throw error;
  }
}

/** It appears whole, also on another drive. No dated folder is left empty, whether or not it could move. */
export function moveFile({ from, to, file }: Move): void {
  makeFolderLike(dirname(to), dirname(file?.home ?? from));
  let emptied = to;
  try {
    try {
      fs.renameSync(from, to);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
      moveToOtherDrive(from, to);
    }
    emptied = from;
  } finally {
    for (let left = dirname(emptied); datedFolderOf(left) && removeIfEmpty(left);) left = dirname(left);
  }
}
