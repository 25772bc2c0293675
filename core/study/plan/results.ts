// What the files in a job's mirror stand for.
import { remembered } from '../../remember.ts';
import { dependsOnMachine } from '../../submit/job-ad/job-files.ts';
import { isAbsolute, isUrl, join, normalize, windowsName } from '../../submit/paths.ts';
import { followRemaps } from '../../submit/remaps.ts';
import type { Platform } from '../../submit/world.ts';
import { folded } from '../../text.ts';
import type { Place, PlannedJob } from './plan.ts';

/** The part of `name` below `folder`: empty where they are the same, and undefined where it is elsewhere. */
export function below(folder: string, name: string): string | undefined {
  if (name === folder) return '';
  if (!folder) return name;
  return name.startsWith(`${folder}/`) ? name.slice(folder.length + 1) : undefined;
}

/** Where HTCondor puts what the job returns as `name`. Undefined where that is outside the mirror. */
export function stagedFor(
  { mirror, remaps = [] }: Pick<PlannedJob, 'mirror' | 'remaps'>,
  name: string,
): string | undefined {
  const way = followRemaps(
    remaps.map(([from, to]) => ({ name: from, to })),
    name,
  );
  if (!mirror || way === undefined || isAbsolute(way) || isUrl(way) || way === 'NUL') return undefined;
  return normalize(`${mirror}/${way}`, 'linux');
}

/** What the job may have called a staged file: its way from the mirror, and any name that is remapped to it. */
export function namesOf(job: Pick<PlannedJob, 'mirror' | 'remaps'>, staged: string): string[] {
  const path = staged.replaceAll('\\', '/');
  const starts = [['', job.mirror], ...(job.remaps ?? []).map(([name]) => [name, stagedFor(job, name)])];
  return starts.flatMap(([name, start]) => {
    const rest = start ? below(start, path) : undefined;
    return rest === undefined ? [] : [[name, rest].filter(Boolean).join('/')];
  });
}

/** Whether a staged path is the one that `pattern` names, in which a `$$()` stands for any text. */
export function isNamed(pattern: string | undefined, staged: string): boolean {
  if (!pattern || !dependsOnMachine(pattern)) return pattern === staged;
  const pieces = pattern.split(/\$\$\((?:\[.*?\]|[^()]*)\)/).map((piece) => piece.replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(`^${pieces.join('.*')}$`).test(staged);
}

/** The places to look at, which hold all the others. */
export function outermost({ places }: PlannedJob): Place[] {
  return places.filter(({ there, here }) => here !== null && !places.some((other) => below(other.there, there)));
}

/** The job chose this name, so it must not lead out of its folder, into Perch's own, or to a Windows device or stream. */
function harmless(part: string, platform: Platform): string {
  const name = part.replace(/^\.(?=perch-)/i, '_');
  return platform === 'win32' ? windowsName(name) : name.replace(/^\.\.$/, '_');
}

/** What HTCondor keeps in a job's working folder: its own files, the job's credentials, and its /tmp and /var/tmp. */
const machineOwn =
  /^(?:[._]condor_[^/]*|condor_exec\.\w+|\.(?:job|machine|update|execution_overlay)\.ad|\.chirp\.config|\.docker_\w+|tmp|var\/tmp)(?=\/|$)/;

export const returnsWholeFolder = ({ listed }: PlannedJob): boolean =>
  listed?.some((name) => /^\.\/*$/.test(name)) ?? false;

/** Its name in the job's folder, if it came back only along with `./`: no list, stream or remap names it. */
function sweptUp(job: PlannedJob, staged: string): string | undefined {
  const name = job.mirror && returnsWholeFolder(job) ? below(job.mirror, staged.replaceAll('\\', '/')) : undefined;
  if (!name || isNamed(job.stdout, staged) || isNamed(job.stderr, staged)) return undefined;
  const isListed = job.listed!.some((each) => below(normalize(each, 'linux'), name) !== undefined);
  return isListed || namesOf(job, staged).length > 1 ? undefined : name;
}

function isMachineOwn(job: PlannedJob, staged: string, isFolder: boolean): boolean {
  const name = sweptUp(job, staged) ?? '';
  // The folder var is made again by whatever else is in it.
  return (isFolder && name === 'var') || machineOwn.test(name);
}

/**
 * Where an input would be staged that `./` has brought back as this file. An unchanged one is no result: a sweep would
 * otherwise fetch its mesh once for each case, and keep copies that go stale.
 */
export function inputsSweptUp(job: PlannedJob, staged: string): string[] {
  const name = sweptUp(job, staged);
  return (name ? job.inputs : []).flatMap((input) => {
    const rest = below(input.name, name!);
    return rest === undefined ? [] : [rest ? `${input.staged}/${rest}` : input.staged];
  });
}

const namedPaths = new WeakMap<PlannedJob, string[][]>();

/** How many names at the start of a staged path the submit file gives, as a stream, a listed result or a remap. */
function namedDepth(job: PlannedJob, staged: string): number {
  const paths = remembered(namedPaths, job, () => {
    const listed = job.listed?.flatMap((name) => [name, name.replace(/.*\//, '')]) ?? [];
    const sent = [...listed, ...(job.remaps ?? []).map(([name]) => name)].map((name) => stagedFor(job, name));
    return [...new Set([job.stdout, job.stderr, ...sent])].map((path) => path?.split('/') ?? []);
  });
  const names = staged.split('/');
  return paths.reduce((deepest, parts) => {
    const differing = parts.findIndex((part, at) => !isNamed(part, names[at] ?? ''));
    return Math.max(deepest, differing < 0 ? parts.length : differing);
  }, 0);
}

/** A log's name is the submit file's choice, and `aux.log` or `12:30.log` would be no file on Windows. */
const ownName = (path: string, platform: Platform): string =>
  platform === 'win32' ? path.replace(/(?<=\\)[^\\]+$/, (name) => harmless(name, platform)) : path;

export interface Home {
  /** Its path below its place. Empty where the place is the file itself. */
  name: string;
  /** Local. */
  to: string;
  /** The part of `to` that the submit file gives. The job chose the rest. */
  within: string;
  isShared: boolean;
}

/** Where a staged file or folder belongs on the user's computer. Undefined for one that is never a result. */
export function homeOf(
  job: PlannedJob,
  staged: string,
  platform: Platform,
  isFolder: boolean = false,
): Home | undefined {
  // A Linux access point keeps a Windows machine's results\a.csv as one name, and so misses a remap of results too.
  const flattened = job.mirror && below(job.mirror, staged);
  const names = (path: string): string =>
    path
      .split(/[\\/]/)
      .filter((name) => name && name !== '.')
      .map((name) => (name === '..' ? '_' : name))
      .join('/');
  const path = flattened?.includes('\\') ? (stagedFor(job, names(flattened)) ?? names(staged)) : names(staged);
  if (isMachineOwn(job, path, isFolder) || (isFolder && job.scaffold?.includes(path))) return undefined;
  const [place] = job.places
    .filter(({ there }) => below(there, path) !== undefined)
    .sort((a, b) => b.there.length - a.there.length);
  if (!place?.here) return undefined;
  const name = below(place.there, path)!;
  const parts = name.split('/').map((part) => harmless(part, platform));
  const given =
    parts.length === 1 && !isFolder ? 0 : Math.max(0, namedDepth(job, path) - place.there.split('/').length);
  return {
    name,
    to: name || isFolder ? join(place.here, parts.join('/'), platform) : ownName(place.here, platform),
    within: join(place.here, parts.slice(0, given).join('/'), platform),
    isShared: place.isShared ?? false,
  };
}

/**
 * Numbers the files of one job that would land on each other or on a folder, such as `A.txt` and `a.txt` where letter
 * case is ignored. The outcome does not depend on their order.
 */
export function keepApart<Placed extends { name: string; to: string; isFolder: boolean }>(
  placed: readonly Placed[],
  platform: Platform,
): Placed[] {
  const keyOf = (path: string): string => (platform === 'linux' ? path : folded(path));
  const wished = new Set(placed.map(({ to }) => keyOf(to)));
  const taken = new Set(placed.filter(({ isFolder }) => isFolder).map(({ to }) => keyOf(to)));
  return placed
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map((each) => {
      let { to } = each;
      if (each.isFolder) return each;
      for (let copy = 2; taken.has(keyOf(to)) || (to !== each.to && wished.has(keyOf(to))); copy++) {
        to = each.to.replace(/(?<![\\/])(?=\.[^.\\/]+$)|$/, ` (${copy})`);
      }
      taken.add(keyOf(to));
      return { ...each, to };
    });
}
