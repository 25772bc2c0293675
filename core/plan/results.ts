import { join } from '../submit/paths.ts';
import type { Platform } from '../submit/world.ts';
import { folded } from '../text.ts';
import { CLUSTER_MARK, type Delivery, type PlannedJob, type Returned } from './plan.ts';

const withCluster = (text: string, cluster: number): string => text.replaceAll(CLUSTER_MARK, String(cluster));

export function destinationOf(delivery: Delivery, cluster: number): string {
  return withCluster(delivery.to, cluster);
}

/** The part of `name` below `folder`: empty where they are the same, and undefined where it is elsewhere. */
export function below(folder: string, name: string): string | undefined {
  if (name === folder) return '';
  if (!folder) return name;
  return name.startsWith(`${folder}/`) ? name.slice(folder.length + 1) : undefined;
}

/** The job chose this name, so it must not lead out of its folder, into Perch's own, or to a Windows device or stream. */
function harmless(part: string, platform: Platform): string {
  const name = part.replace(/^\.(?=perch-)/i, '_');
  if (platform !== 'win32') return name.replace(/\\|^\.\.$/g, '_');
  return name
    .replace(/[\\<>:"|?*\p{Cc}]|[. ]$/gu, '_')
    .replace(/^(con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *\.|$)/i, '$1_');
}

/** What HTCondor itself puts in a job's working folder. */
const housekeeping =
  /^(?:_condor_std(?:out|err)|condor_exec\.\w+|\.(?:job|machine|update|execution_overlay)\.ad|\.chirp\.config|\.docker_\w+)$/;

/** Where a file of `job.returnsTo` belongs, given its path in there. Undefined for one that is never a result. */
export function returnedFile(
  job: PlannedJob,
  name: string,
  { cluster, platform }: { cluster: number; platform: Platform },
): Returned | undefined {
  if (job.programNames.includes(name) || housekeeping.test(name)) return undefined;
  const sentAs = job.inputs.flatMap((input) => {
    const rest = below(input.name, name);
    return rest === undefined ? [] : [rest ? `${input.staged}/${rest}` : input.staged];
  });
  // The most specific remap wins, and the job's own folder takes whatever none of them names.
  const [place] = [...job.remaps, { name: '', to: job.folder }]
    .map((remap) => ({ to: withCluster(remap.to, cluster), rest: below(withCluster(remap.name, cluster), name) }))
    .filter((each) => each.rest !== undefined)
    .sort((a, b) => a.rest!.length - b.rest!.length);
  const parts = place!.rest!.split('/').map((part) => harmless(part, platform));
  return { to: join(place!.to, parts.join('/'), platform), within: place!.to, sentAs };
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
