import type { Diagnostic } from '../diagnostic.ts';
import { parseDocument } from '../submit/document.ts';
import { expandSubmit, type ExpandedJob } from '../submit/expand.ts';
import { universeOf } from '../submit/job-ad/universe-names.ts';
import { jobFiles, type JobFiles } from '../submit/job-files.ts';
import { isAbsolute } from '../submit/paths.ts';
import type { Need, World } from '../submit/world.ts';
import { readSuccess } from '../success/rules.ts';
import { readFetchRules } from './fetch-rules.ts';
import { planInputs } from './job-inputs.ts';
import { mapPaths } from './job-mappings.ts';
import { planOutputs } from './job-outputs.ts';
import { planSuccess } from './job-success.ts';
import { calculatesWithCluster, takeCommon, ValueReader } from './job-values.ts';
import { CLUSTER_MARK, type PlannedJob, type Planning, type PlanOptions } from './plan.ts';
import { Planner } from './planner.ts';

/** They run on the access point itself, where HTCondor moves no files. */
const universesInPlace = ['local', 'scheduler'];

function labelOf(job: ExpandedJob, files: JobFiles): string {
  return Object.values(job.row).filter(Boolean).join(', ') || (files.initialDir?.written ?? `Job ${job.process}`);
}

/** Only the two paths that start from the submit file's folder need rewriting, since the sent file is elsewhere. */
function keepPaths({ initialDir, executable }: JobFiles, planned: PlannedJob): void {
  planned.values.initialdir = initialDir && isAbsolute(initialDir.written) ? initialDir.written : planned.folder;
  if (executable?.sent && executable.path && !isAbsolute(executable.written))
    planned.values.executable = executable.path;
}

function planJob(planner: Planner, job: ExpandedJob, values: PlannedJob['values'], options: PlanOptions): PlannedJob {
  const files = jobFiles(job, planner.world);
  const planned: PlannedJob = {
    index: job.index,
    label: labelOf(job, files),
    values,
    folder: planner.folder(files.folder),
    inputs: [],
    programNames: [],
    remaps: [],
  };
  values.batch_name ??= planner.world.fileName;
  const universe = universeOf(job, planner.world.submitter);
  const runsInPlace = universesInPlace.includes(universe);
  if (/^(?:no|false)$/i.test(values.should_transfer_files ?? '') || (runsInPlace && options.isLocal)) {
    keepPaths(files, planned);
    if (options.mappings) mapPaths(planner, job, files, planned, options.mappings);
    return planned;
  }
  if (runsInPlace && files.inputs.length) {
    const message = `HTCondor sends no input files to a job in the ${universe} universe. Use the vanilla universe, or keep the files on shared storage and set should_transfer_files = NO.`;
    planner.refuse(job, 'inputs-in-place', 'universe', message);
  }
  if (files.initialDir && planner.disk.stat(files.folder) === null) {
    planner.refuse(job, 'missing-file', 'initialdir', `The folder ${files.folder} does not exist. Create it first.`);
  }
  // With IF_NEEDED, a machine that shares the access point's disks would start in out/INDEX and find no inputs.
  if (!runsInPlace) values.should_transfer_files = 'YES';
  planInputs(planner, job, files, planned);
  planOutputs(planner, files, planned);
  return planned;
}

const SOME_CLUSTER = '7';

/** What the first jobs need is found before the rest are read, so a sweep's shared files cost no pass over it all. */
const SCOUTING_JOBS = 200;

function planFirst(limit: number, text: string, world: World, options: PlanOptions): Planning & { own: Diagnostic[] } {
  const doc = parseDocument(text);
  const expansion = expandSubmit(doc, world, { cluster: CLUSTER_MARK });
  const inRealCluster = expandSubmit(doc, world, { cluster: SOME_CLUSTER });
  const planner = new Planner(world, options);
  const reader = new ValueReader();
  const success = readSuccess(doc);
  const jobs: PlannedJob[] = [];
  let previous: ExpandedJob | undefined;
  const chosen = options.jobs?.filter((index) => index < expansion.known);
  for (const index of chosen ?? Array(Math.min(limit, expansion.known)).keys()) {
    if (jobs.length === SCOUTING_JOBS && planner.disk.needs.length) break;
    const job = expansion.job(index);
    const calculating =
      job.queue !== previous?.queue && calculatesWithCluster(job, inRealCluster.job(index), SOME_CLUSTER);
    if (calculating) {
      const message = `Perch cannot send a file that calculates with the cluster number, as ${calculating} does. Use $(Cluster) as it is.`;
      planner.refuse(job, 'calculated-cluster', calculating, message);
    }
    if (previous && universeOf(job, world.submitter) !== universeOf(previous, world.submitter)) {
      const message =
        'Perch sends a file as one cluster, which has one universe. Give each universe a file of its own.';
      planner.refuse(job, 'several-universes', 'universe', message);
    }
    jobs.push(planJob(planner, job, reader.read(job), options));
    planSuccess(planner, job, success, jobs.at(-1)!);
    previous = job;
  }
  const { folders, uploads } = planner.staging;
  const { rules: fetching, diagnostics: unreadRules } = readFetchRules(doc);
  const own = [...unreadRules, ...planner.diagnostics];
  const queue = { jobs: expansion.known, lists: [...expansion.lists] };
  return {
    plan: { commands: takeCommon(jobs), folders: [...folders], uploads: [...uploads.values()], queue, jobs, fetching },
    diagnostics: [...expansion.diagnostics, ...own],
    own,
    needs: [...expansion.needs, ...planner.disk.needs],
  };
}

export function makePlan(text: string, world: World, options: PlanOptions = {}): Planning {
  const { plan, diagnostics, needs } = planFirst(Infinity, text, world, options);
  return { plan, diagnostics, needs };
}

/** What only sending would find in the first `jobs` jobs, such as inputs that collide. For showing before Submit. */
export function planDiagnostics(
  text: string,
  world: World,
  jobs: number,
  options: PlanOptions = { isLocal: true },
): { diagnostics: Diagnostic[]; needs: Need[] } {
  if (!world.fileChecks) return { diagnostics: [], needs: [] };
  const { own, needs } = planFirst(jobs, text, world, options);
  // The job ad's own checks already report a missing file.
  return { diagnostics: own.filter((diagnostic) => diagnostic.rule !== 'missing-file'), needs };
}
