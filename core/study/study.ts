// A study is a submit file with all its submissions: what the Jobs screen lists.
import { basename, dirname } from '../submit/paths.ts';
import type { Platform } from '../submit/world.ts';
import type { Outlook } from './progress/outlook.ts';
import type { JobState, Submission } from './submission.ts';

export interface Study {
  /** The submit file, by which calls name it. */
  file: string;
  /** The user's name for it, or else its file's. */
  name: string;
  isNamed: boolean;
  note: string;
  isArchived: boolean;
  /** Its folder's name, or those that tell it from the other studies of its file's name. */
  place: string;
  submissions: number;
  latest: Submission;
  /** Of its cases, each by its latest run, from the last time that the whole file was sent. */
  counts: Record<JobState, number>;
  outlook?: Outlook;
  /** Its latest text has a deck or a value, so it opens on its table and not on a submission. */
  opensOnTable: boolean;
}

export const hasDeckOrValue = (text: string): boolean => /^[ \t\uFEFF]*#[ \t]*perch-(?:fill|value)[ \t]*:/im.test(text);

/** The nearest folders that tell a file from the others of its name, as `wing` or `2024\…`. Empty if it has no twin. */
export function tellingFolder(path: string, all: readonly string[], platform: Platform): string {
  const separator = platform === 'win32' ? '\\' : '/';
  const nameOf = (file: string): string => basename(file, platform).toLowerCase();
  const upwards = (file: string): string[] => dirname(file, platform).split(/[\\/]/).filter(Boolean).reverse();
  const twins = all.filter((other) => other !== path && nameOf(other) === nameOf(path)).map(upwards);
  if (!twins.length) return '';
  const own = upwards(path);
  const fold = (name: string | undefined): string | undefined => (platform === 'win32' ? name?.toLowerCase() : name);
  const partings = twins.map((twin) => own.findIndex((name, depth) => fold(name) !== fold(twin[depth])));
  if (partings.includes(-1)) return dirname(path, platform);
  const nearest = Math.min(...partings);
  return [...(nearest ? ['…'] : []), ...own.slice(nearest, Math.max(...partings) + 1)].reverse().join(separator);
}
