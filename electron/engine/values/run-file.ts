// Which of a run's own files a value's FILE names.
import { basename, isAbsolute, normalize, withSlashes } from '../../../core/submit/paths.ts';
import type { Platform } from '../../../core/submit/world.ts';
import { folded } from '../../../core/text.ts';
import type { PlannedJob } from '../../../core/study/plan/plan.ts';
import { isNamed, namesOf } from '../../../core/study/plan/results.ts';

export type RunPlaces = Pick<PlannedJob, 'folder' | 'mirror' | 'stdout' | 'stderr' | 'remaps' | 'listed'>;

export interface RunFile {
  /** Staged. */
  origin: string;
  /** Where HTCondor would have put it. */
  home: string;
}

export const streamNamed = (name: string): 'stdout' | 'stderr' | undefined =>
  /^output$/i.test(name) ? 'stdout' : /^error$/i.test(name) ? 'stderr' : undefined;

/**
 * `name` may be where the file lands, or what the job called it. Letter case counts only between files that differ in
 * nothing else, and `*` stands for any part of a name.
 */
export function filesNamed<File extends RunFile>(
  name: string,
  job: RunPlaces,
  files: readonly File[],
  platform: Platform,
): File[] {
  const stream = streamNamed(name);
  if (stream && job[stream]) return files.filter(({ origin }) => isNamed(job[stream], origin));
  const way = withSlashes(name);
  const folder = withSlashes(job.folder).replace(/\/$/, '');
  // Tidying a path costs more than all the rest, and most need none.
  const tidy = (path: string): string =>
    /(?:^|\/)\.{0,2}\//.test(way) ? withSlashes(normalize(path, platform)) : path;
  const place = tidy(isAbsolute(way) ? way : `${folder}/${way}`);
  const exact = files.filter(({ home }) => withSlashes(home) === place);
  if (exact.length) return exact;

  const fitting = (pattern: string): ((path: string) => boolean) => {
    const pieces = folded(pattern)
      .split(/\*+/)
      .map((piece) => piece.replace(/[^\w\s]/g, '\\$&'));
    const expression = new RegExp(`^${pieces.join('[^/]*')}$`);
    return (path) => expression.test(folded(withSlashes(path)));
  };
  const isThere = fitting(place);
  const landed = files.filter(({ home }) => isThere(home));
  if (landed.length) return landed;
  const isCalled = fitting(tidy(way));
  // A listed out/a.dat comes back as a.dat.
  const listed = job.listed?.filter((each) => isCalled(normalize(withSlashes(each), 'linux'))) ?? [];
  const shortened = listed.map((each) => basename(withSlashes(each), 'linux'));
  return files.filter(({ origin }) => namesOf(job, origin).some((each) => isCalled(each) || shortened.includes(each)));
}
