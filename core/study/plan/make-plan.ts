import type { Diagnostic } from '../../diagnostic.ts';
import { fillRules } from '../../rules.ts';
import { Decks } from '../../submit/decks/decks.ts';
import { parseDocument } from '../../submit/document.ts';
import { jobFiles, type JobFile, type JobFiles } from '../../submit/job-ad/job-files.ts';
import { universeOf } from '../../submit/job-ad/values.ts';
import { expandSubmit, type ExpandedJob, type Expansion } from '../../submit/jobs/expand.ts';
import { withOwnNumber } from '../../submit/jobs/job-numbers.ts';
import { embedded, lateInWords, toLateText } from '../../submit/late.ts';
import { isAbsolute, relative } from '../../submit/paths.ts';
import { cellsOf } from '../../submit/twins.ts';
import type { Need, World } from '../../submit/world.ts';
import { readSuccess, type SuccessRules } from '../success/rules.ts';
import { readFetchRules } from './fetch-rules.ts';
import { Inputs } from './job-inputs.ts';
import { copyVariables, misusesCluster, takeCommon, ValueReader } from './job-values.ts';
import { mapText, mapValues } from './late-values.ts';
import { mapped } from './mappings.ts';
import { makeMirror, planOutputs } from './mirror.ts';
import type { PlannedJob, Planning, PlanOptions } from './plan.ts';
import { Planner, type Draft } from './planner.ts';
import { returnsWholeFolder } from './results.ts';
import { checkNames, type NamedJob } from './windows-names.ts';

/** What the access point calls a path of the user's computer. Undefined where the file's own words will do. */
function pathThere(
  planner: Planner,
  { job }: Draft,
  { command, written, path }: JobFile & { path: string },
): string | undefined {
  const { platform, submitter } = planner.world;
  const { remote, localRoot } = planner.options;
  // These two start from the submit file's folder, and the sent file is elsewhere.
  const isMoved = !isAbsolute(written) && (command === 'initialdir' || command === 'executable');
  // A Windows scheduler can't read an accent in the file, and the way from the root seldom has one.
  if (!remote)
    return !isMoved ? undefined : localRoot && platform === 'win32' ? relative(localRoot, path, platform) || '.' : path;
  // The access point minds letter case where Windows does not.
  const shared = mapped(path, remote.mappings, platform) && mapped(planner.folder(path), remote.mappings, platform);
  if (shared) return shared.remote;
  if (submitter.opSys !== 'WINDOWS' && /^(?:[a-z]:|\\\\)/i.test(isMoved ? path : written)) {
    const message = `This job transfers no files, and the access point cannot open ${path}. In Settings, add its folder to the connection's shared storage, or remove should_transfer_files = NO.`;
    planner.refuse(job, 'unmapped-path', 'should_transfer_files', message);
  }
  return isMoved ? path : written.replaceAll('\\', '/');
}

/** A job that starts in a folder which the access point has itself needs no mirror, only the names that its paths have there. */
function planInPlace(planner: Planner, draft: Draft, { sendsInputs = false } = {}): void {
  const { files, planned } = draft;
  const { values } = planned;
  const { initialDir = { command: 'initialdir', written: '.', path: files.folder }, executable, stdin } = files;
  const read = sendsInputs ? [] : [executable?.sent ? executable : undefined, stdin];
  for (const file of [initialDir, ...read, files.stdout, files.stderr, files.log]) {
    const there = file?.path && pathThere(planner, draft, { ...file, path: file.path });
    if (there) values[file.command] = there;
  }
}

/** They run on the access point itself, where HTCondor moves no files. */
const universesInPlace = ['local', 'scheduler'];

function labelOf(job: ExpandedJob, files: JobFiles): string {
  const label = cellsOf(job.row).filter(Boolean).join(', ') || (files.initialDir?.written ?? `Job ${job.process}`);
  return lateInWords(label);
}

function planFiles(planner: Planner, inputs: Inputs, draft: Draft): void {
  const { job, files, planned } = draft;
  const { values } = planned;
  const { submitter } = planner.world;
  // NUL and /dev/null are each one system's way to say that there is no file.
  if (!files.stdin) delete values.input;
  if (!files.stdout) delete values.output;
  if (!files.stderr) delete values.error;
  if (!files.log) delete values.log;
  const runsInPlace = universesInPlace.includes(universeOf(job, submitter));
  const isStaying = /^(?:no|false)$/i.test(values.should_transfer_files ?? '');
  if (isStaying || (runsInPlace && !planner.options.remote)) return planInPlace(planner, draft);
  // With IF_NEEDED, a machine that shares the access point's disks would start in the mirror and find no inputs.
  if (!runsInPlace) values.should_transfer_files = 'YES';
  if (files.initialDir && !files.initialDir.path) {
    planInPlace(planner, draft, { sendsInputs: true });
    return inputs.add(draft);
  }
  if (files.initialDir && planner.disk.stat(files.folder) === null) {
    planner.refuse(job, 'missing-file', 'initialdir', `The folder ${files.folder} does not exist. Create it first.`);
  }
  const written = [files.stdout, files.stderr, ...files.remaps.map(({ to }) => to)].filter(
    (file) => file !== undefined,
  );
  // A job that runs in its mirror may write to ../ without the file saying so.
  if (runsInPlace) makeMirror(planner, draft, [...written, ...files.inputs], files.folder.split(/[\\/]/).length - 1);
  else makeMirror(planner, draft, written);
  planOutputs(planner, draft);
  // The job's Kerberos ticket.
  if (returnsWholeFolder(planned))
    planned.places.push({ there: `${planned.mirror}/${submitter.owner}.cc`, here: null });
  if (runsInPlace) inputs.addInPlace(draft);
  else inputs.add(draft);
}

/** Gives the job its own rules, with the macros in them expanded. */
function planSuccess(planner: Planner, { job, files, planned }: Draft, rules: SuccessRules): void {
  if (!Object.keys(rules).length) return;
  planned.success = mapValues(rules as Record<string, string>, (rule) => job.expand(rule));
  if ((rules.text || rules.failureText) && !rules.textIn && !files.stdout && !files.stderr) {
    const message =
      'Success depends on what the job prints, but that is not kept. Add a line such as "output = job-$(Process).out".';
    planner.refuse(job, 'success-without-output', 'output', message);
  }
}

/** What the first jobs need is found before the rest are read, so a sweep's shared files cost no pass over it all. */
const SCOUTING_JOBS = 200;

function planFirst(limit: number, text: string, onDisk: World, options: PlanOptions): Planning & { own: Diagnostic[] } {
  const doc = parseDocument(text);
  const decks = new Decks(doc, onDisk);
  const { world } = decks;
  const expansion = expandSubmit(doc, world, { cluster: embedded({ kind: 'cluster' }) });
  let inRealCluster: Expansion | undefined;
  const planner = new Planner(world, options);
  const inputs = new Inputs(planner);
  const reader = new ValueReader();
  const success = readSuccess(doc);
  const jobs: PlannedJob[] = [];
  const named: NamedJob[] = [];
  const clusters: number[] = [];
  let previous: { job: ExpandedJob; clusterStart: number } | undefined;
  for (const [place, index] of (options.jobs ?? [...Array(Math.min(limit, expansion.known)).keys()]).entries()) {
    if (index >= expansion.known || (jobs.length === SCOUTING_JOBS && planner.disk.needs.length + decks.needs.length))
      break;
    const inFile = expansion.job(index);
    const job = options.numbers ? expansion.job(index, options.numbers[place]) : inFile;
    const real = (): ExpandedJob => (inRealCluster ??= expandSubmit(doc, world)).job(index, options.numbers?.[place]);
    const misuse = job.queue !== previous?.job.queue && misusesCluster(job, real);
    if (misuse) {
      const message = `Perch cannot send a file that uses the cluster number as ${misuse} does, in a macro's name or with a random number.`;
      planner.refuse(job, 'calculated-cluster', misuse, message);
    }
    const clusterStart = index - inFile.process;
    if (clusterStart !== previous?.clusterStart) clusters.push(0);
    else if (universeOf(job, world.submitter) !== universeOf(previous.job, world.submitter)) {
      const message =
        'The jobs of one program are one cluster, which has one universe. Give each universe a file of its own.';
      planner.refuse(job, 'several-universes', 'universe', message);
    }
    previous = { job, clusterStart };

    const filled = decks.foresee(job);
    const files = jobFiles(job, world);
    const values = reader.read(job);
    values.batch_name ??= world.fileName;
    if (options.remote) copyVariables(values, options.remote.environment, world);
    const folder = lateInWords(planner.folder(files.folder));
    const planned: PlannedJob = { index, label: labelOf(job, files), values, folder, inputs: [], places: [] };
    if (decks.makesFolder(job)) planner.addDecks(planned, filled);
    planFiles(planner, inputs, { job, files, planned });
    planSuccess(planner, { job, files, planned }, success);
    if (clusters[clusters.length - 1]!++ !== job.process) {
      for (const name in values) values[name] = withOwnNumber(name, values[name]!, job.process);
    }
    jobs.push(planned);
    named.push({ job, planned, installed: files.executable?.sent === false ? files.executable.written : undefined });
  }
  inputs.lay();
  const codePage = checkNames(planner, named);
  const { folders, uploads } = planner.staging;
  const { rules: fetching, diagnostics: unreadRules } = readFetchRules(doc);
  const own = [...unreadRules, ...planner.diagnostics, ...decks.diagnostics];
  const plan = {
    commands: mapValues(takeCommon(jobs), toLateText),
    clusters,
    folders: [...folders],
    uploads: Array.from(uploads.values(), (each) => planner.asFilled(each)),
    decks: [...planner.decks.values()],
    queue: { jobs: expansion.known, lists: [...expansion.lists] },
    jobs: jobs.map((job) => mapText(job, toLateText)),
    fetching,
    ...(codePage && { codePage }),
  };
  return {
    plan,
    diagnostics: [...expansion.diagnostics, ...own],
    own,
    needs: [...expansion.needs, ...planner.disk.needs, ...decks.needs],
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
): { diagnostics: Diagnostic[]; needs: Need[] } {
  if (!world.fileChecks) return { diagnostics: [], needs: [] };
  const { own, needs } = planFirst(jobs, text, world, {});
  // The job ad's own checks already report a missing file, and every job's decks are checked apart.
  return { diagnostics: own.filter(({ rule }) => rule !== 'missing-file' && !(rule in fillRules)), needs };
}
