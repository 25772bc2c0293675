// A study is a submit file with all its submissions: what the Jobs screen lists.
import type { JobState, Submission } from './submission.ts';

export interface Study {
  /** The submit file, by which calls name it. */
  file: string;
  /** The user's name for it, or else its file's. */
  name: string;
  isNamed: boolean;
  note: string;
  isArchived: boolean;
  /** The end of its folder's path, long enough to tell it from the other studies of its file's name. */
  place: string;
  submissions: number;
  latest: Submission;
  /** Of its cases, each by its latest run, from the last time that the whole file was sent. */
  counts: Record<JobState, number>;
  /** Its latest text has a deck or a value, so it opens on its table and not on a submission. */
  opensOnTable: boolean;
}

export const hasDeckOrValue = (text: string): boolean => /^[ \t\uFEFF]*#[ \t]*perch-(?:fill|value)[ \t]*:/im.test(text);

/** The fewest last names of `folder` that none of `others` ends in. */
export function tellingEnd(folder: string, others: readonly string[], separator: string): string {
  const names = folder.split(separator).filter(Boolean);
  let alike = others;
  for (let count = 1; count < names.length; count++) {
    const end = names.slice(-count).join(separator);
    alike = alike.filter((other) => other.toLowerCase().endsWith(separator + end.toLowerCase()));
    if (!alike.length) return end;
  }
  return folder;
}
