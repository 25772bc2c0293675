// Gives held jobs a second set of inputs, beside the first, which other jobs may still be reading.
import { textOf } from '../classad/attributes.ts';
import type { Ad } from '../classad/classad.ts';
import { quoteString } from '../classad/print.ts';
import { CLUSTER_MARK, ROOT_MARK, type Plan, type PlannedJob } from '../plan/plan.ts';
import { fromJobFolder, fromRoot } from '../plan/planner.ts';
import { basename } from '../submit/paths.ts';
import type { Edits } from './raise.ts';

const LIST = 'transfer_input_files';
const attributes = { executable: 'Cmd', input: 'In' };

/** Only the inputs of a fresh plan, moved from in/ to in/`shelf`/. Each job has all its own paths in `values`. */
export function restage(plan: Plan, shelf: string): Plan {
  const moved = (staged: string): string => staged.replace(/^in(?=\/|$)/, `in/${shelf}`);
  const movedPath = (path: string): string => {
    const locate = [fromRoot, fromJobFolder].find((each) => path.startsWith(each('in/')));
    return locate ? locate(moved(path.slice(locate('').length))) : path;
  };
  const jobs = plan.jobs.map((job) => {
    const values: PlannedJob['values'] = {};
    for (const command of [LIST, ...Object.keys(attributes)]) {
      const value = job.values[command] ?? plan.commands[command];
      if (value === undefined) continue;
      values[command] = command === LIST ? value.split(',').map(movedPath).join(',') : movedPath(value);
    }
    return { ...job, values, inputs: job.inputs.map(({ name, staged }) => ({ name, staged: moved(staged) })) };
  });
  return {
    ...plan,
    folders: ['in', ...plan.folders.filter((folder) => moved(folder) !== folder).map(moved)],
    uploads: plan.uploads.map((upload) => ({ ...upload, to: moved(upload.to) })),
    jobs,
  };
}

const lastName = (path: string): string => basename(path.trim(), 'win32');

interface Place {
  root: string;
  cluster: number;
}

/** Points a job's ad at its restaged inputs. */
export function inputEdits(ad: Ad, { values }: PlannedJob, { root, cluster }: Place): Edits {
  const filled = (value: string): string =>
    value.replaceAll(CLUSTER_MARK, String(cluster)).replaceAll(ROOT_MARK, () => root);
  const edits: Edits = {};
  for (const [command, attribute] of Object.entries(attributes)) {
    if (values[command]?.startsWith(ROOT_MARK)) edits[attribute] = quoteString(filled(values[command]));
  }
  if (values[LIST] === undefined) return edits;
  // condor_submit adds the container image and jar files to the list, and a site may add files of its own.
  const added = ['ContainerImage', 'JarFiles'].flatMap((name) => textOf(ad, name)?.split(',') ?? []).map(lastName);
  const isStaged = (entry: string): boolean =>
    [fromJobFolder('in/'), `${root}/in/`].some((start) => entry.replaceAll('\\', '/').startsWith(start));
  const kept = (textOf(ad, 'TransferInput') ?? '')
    .split(',')
    .map((entry) => entry.trim())
    .filter((entry) => !isStaged(entry) || added.includes(lastName(entry)));
  const entries = new Set([...filled(values[LIST]).split(','), ...kept].filter(Boolean));
  return { ...edits, TransferInput: quoteString([...entries].join(',')) };
}
