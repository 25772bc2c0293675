import { dependsOnMachine, type JobFile, type JobFiles } from '../submit/job-files.ts';
import { basename, normalize } from '../submit/paths.ts';
import type { Delivery, PlannedJob } from './plan.ts';
import { fromJobFolder, fromRoot, type Planner } from './planner.ts';

const escapeRemap = (text: string): string => text.replace(/[=;]/g, '\\$&');

const identity = ({ world }: Planner, path: string): string => (world.platform === 'win32' ? path.toLowerCase() : path);

function planStreams(planner: Planner, files: JobFiles, planned: PlannedJob): void {
  const { values } = planned;
  for (const stream of ['stdout', 'stderr'] as const) {
    const file = files[stream];
    if (!file?.sent || file.path === undefined) continue;
    const to = planner.destination(file.path);
    if (dependsOnMachine(file.written) || values.output_destination) {
      // HTCondor settles the name, so the file takes the same way as the job's other results.
      values[file.command] = basename(file.path, planner.world.platform);
    } else if (planned.stdout && identity(planner, planned.stdout.to) === identity(planner, to)) {
      values[file.command] = fromJobFolder(planned.stdout.from);
    } else {
      planner.staging.addFolder('streams');
      planned[stream] = { from: `streams/${planned.index}.${stream}`, to };
      values[file.command] = fromJobFolder(planned[stream].from);
    }
  }
}

function logDelivery(planner: Planner, { path }: JobFile): Delivery | undefined {
  if (path === undefined) return undefined;
  const to = planner.destination(path);
  const key = identity(planner, to);
  planner.staging.addFolder('logs');
  if (!planner.logs.has(key)) planner.logs.set(key, { from: `logs/${planner.logs.size}.log`, to });
  return planner.logs.get(key);
}

/** Has everything return to places of the job's own, and records where it belongs on the user's computer. */
export function planOutputs(planner: Planner, files: JobFiles, planned: PlannedJob): void {
  const { values } = planned;
  planned.returnsTo = `out/${planned.index}`;
  planner.staging.addFolder(planned.returnsTo);
  values.initialdir = fromRoot(planned.returnsTo);
  planStreams(planner, files, planned);

  planned.log = files.log && logDelivery(planner, files.log);
  if (planned.log) values.log = fromRoot(planned.log.from);

  // A stream returns by itself, and no longer has that name on the machine.
  const streams = planned.stdout || planned.stderr ? [files.stdout?.written, files.stderr?.written] : [];
  const outputs = files.outputs?.filter((name) => !streams.includes(name));
  // Windows machines take forward slashes too, while on Linux a backslash would be part of the name.
  if (outputs) values.transfer_output_files = outputs.join(',').replaceAll('\\', '/') || '""';

  // Perch carries out the remaps when it fetches. Only those to a URL are HTCondor's to do.
  const toUrls: string[] = [];
  for (const { name, to } of files.remaps) {
    if (to.path === undefined) toUrls.push(`${escapeRemap(name)}=${escapeRemap(to.written)}`);
    else planned.remaps.push({ name: normalize(name, 'linux'), to: planner.destination(to.path) });
  }
  if (toUrls.length) values.transfer_output_remaps = `"${toUrls.join(';')}"`;
  else delete values.transfer_output_remaps;
}
