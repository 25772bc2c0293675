import type { Database } from 'better-sqlite3';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ChosenJob, JobView } from '../../../core/api/trial.ts';
import { PerchError } from '../../../core/errors.ts';
import { pathForJobs, pathValue } from '../../../core/forms/files.ts';
import { readWords } from '../../../core/forms/program/arguments.ts';
import { landed } from '../../../core/study/plan/late-values.ts';
import { makePlan } from '../../../core/study/plan/make-plan.ts';
import type { PlannedDeck, PlannedJob, Planning } from '../../../core/study/plan/plan.ts';
import { parseArguments, parseEnvironment } from '../../../core/submit/arguments.ts';
import { BY_SYSTEM, isCarrier, OTHER_SYSTEMS, WHOLE_LINE } from '../../../core/submit/cmd.ts';
import { parseDocument, type SubmitDocument } from '../../../core/submit/document.ts';
import { makeJobAd } from '../../../core/submit/job-ad/job-ad.ts';
import { jobFiles, type JobFiles } from '../../../core/submit/job-ad/job-files.ts';
import { expandSubmit, type ExpandedJob } from '../../../core/submit/jobs/expand.ts';
import { literal } from '../../../core/submit/literal.ts';
import { basename } from '../../../core/submit/paths.ts';
import { withFacts, type Facts, type Need, type World } from '../../../core/submit/world.ts';
import { workingFolder, type Arrived } from '../../../core/study/trial/launch.ts';
import { nameForEveryJob, wantedAmong, type Clues, type Neighbour } from '../../../core/study/trial/missing.ts';
import type { FolderEntry, MissingInput } from '../../../core/study/trial/result.ts';
import { InputView } from '../lifecycle/sending/input-view.ts';
import { refuseErrors, requireJobs } from '../lifecycle/sending/prepare.ts';
import { Ledger } from '../store/ledger.ts';
import { findFacts } from '../workspace/facts.ts';
import type { TextReader } from '../workspace/text-file.ts';
import { worldFor } from '../workspace/world.ts';

/** One job as submitting would plan it. */
export interface TrialJob {
  doc: SubmitDocument;
  world: World;
  job: ExpandedJob;
  files: JobFiles;
  planned: PlannedJob;
  arrived: Arrived[];
  decks: PlannedDeck[];
  view: JobView;
}

function valid<Parsed extends { ok: true }>(parsed: Parsed | { ok: false; message: string }): Parsed {
  if (!parsed.ok) throw new PerchError('has-errors', parsed.message);
  return parsed;
}

type Job = Pick<TrialJob, 'job' | 'world'>;

/** With the carriers of its arguments. */
export function variablesOf({ job, world }: Job): Record<string, string> {
  const syntax = world.submitter.opSys === 'WINDOWS' ? 'win32' : 'linux';
  const { variables } = valid(parseEnvironment(job.value('environment') ?? '', syntax));
  return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
}

/** As HTCondor would read them on this computer. */
export function argumentsHere({ job, world }: Job): string[] {
  const read = (command: string): string[] => valid(parseArguments(job.value(command) ?? '', world.platform)).args;
  const args = read('arguments');
  return args[0] !== BY_SYSTEM ? args : world.platform === 'win32' ? [`%${WHOLE_LINE}%`] : read(OTHER_SYSTEMS);
}

function viewOf({ job, world, files, planned, arrived }: Omit<TrialJob, 'view' | 'doc' | 'decks'>): JobView {
  const { executable, stdin, inputs } = files;
  const travels = planned.mirror !== undefined || planned.inputs.length > 0;
  const nameThere = (file: { written: string; sent: boolean }): string =>
    travels && file.sent ? basename(file.written, 'linux') : file.written;
  valid(parseArguments(job.value('arguments') ?? ''));
  const args = makeJobAd(job, world).arguments;
  return {
    label: planned.label,
    entries: travels ? arrived.map(({ path, kind, bytes }) => ({ path, kind, bytes })) : null,
    folder: planned.folder,
    command: executable ? [nameThere(executable), ...args] : args,
    stdin: stdin ? nameThere(stdin) : null,
    environment: Object.fromEntries(Object.entries(variablesOf({ job, world })).filter(([name]) => !isCarrier(name))),
    urls: inputs.filter(({ path }) => path === undefined).map(({ written }) => written),
  };
}

/** Where the user's files are read from. Without the history, earlier results count as inputs. */
export interface Sources {
  read?: TextReader;
  database?: Database;
}

/** Reads the user's files, but writes nothing and runs none of the file's commands. */
async function planAsSubmitted(
  { file, text, submitter }: Omit<ChosenJob, 'index'>,
  { read, database }: Sources,
  jobs?: number[],
): Promise<Planning & { world: World; inputs: InputView }> {
  const inputs = new InputView(database && { database, file, resubmits: null }, 'left-out');
  const find = async (needs: Need[]): Promise<Facts> => inputs.filter(await findFacts(needs, { read }));
  const options = { jobs, sourceOf: (path: string) => inputs.fileToSend(path) };
  return withFacts(worldFor(file, submitter), (world) => ({ ...makePlan(text, world, options), world, inputs }), find);
}

export async function leftOutResults(job: Omit<ChosenJob, 'index'>, sources: Required<Sources>): Promise<string[]> {
  // Planning every job is slow, and most files have never run.
  if (!new Ledger(sources.database).hasResultsOf(job.file)) return [];
  const { plan, inputs } = await planAsSubmitted(job, sources);
  return inputs.leftOut(plan.uploads);
}

export async function planChosenJob(chosen: ChosenJob, sources: Sources = {}): Promise<TrialJob> {
  const { text, index } = chosen;
  const { plan, diagnostics, world } = await planAsSubmitted(chosen, sources, [index]);
  refuseErrors(diagnostics);
  const doc = parseDocument(text);
  const expansion = expandSubmit(doc, world);
  if (expansion.runsCommands.length && !plan.jobs.length) {
    throw new PerchError('runs-commands', 'This file gets its jobs from a command, which runs only when you submit.');
  }
  requireJobs(plan, [index]);
  const [job, planned] = [expansion.job(index), landed(plan.jobs[0]!, { cluster: 1, root: '' })];
  const parts = { world, job, planned, files: jobFiles(job, world), arrived: workingFolder(plan, planned.inputs) };
  return { ...parts, doc, decks: plan.decks, view: viewOf(parts) };
}

/** What this job's arguments and row came to, each with the macros that spell it. */
function spellingsOf({ doc, job, view }: TrialJob): [got: string, written: string][] {
  const written = readWords(doc) ?? [];
  const got = view.command.slice(1);
  const args = written.length === got.length ? written.map(({ text }) => text) : [];
  return [
    ...args.map((word, place): [string, string] => [got[place]!, word]),
    ...Object.entries(job.row).map(([name, value]): [string, string] => [value, `$(${name})`]),
  ].filter(([value, spelling]) => value !== spelling);
}

/** A larger program is no script. */
const LARGEST_SCRIPT = 256 * 1024;

async function neighboursIn(folder: string): Promise<Neighbour[]> {
  // The job's own may be yet to be made.
  return (await readdir(folder, { withFileTypes: true }).catch(() => [])).map((entry) => ({
    name: entry.name,
    kind: entry.isDirectory() ? 'folder' : 'file',
    path: join(folder, entry.name),
  }));
}

/** Files in the job's own folder, or beside the submit file, that the run names but was not given. */
export async function missingInputs(
  trial: TrialJob,
  made: readonly FolderEntry[],
  clues: Omit<Clues, 'instructions'>,
): Promise<MissingInput[]> {
  const { doc, world, planned, files, arrived, view } = trial;
  if (!view.entries) return [];
  const streams = [files.stdout?.path, files.stderr?.path, files.log?.path];
  const taken = new Set([world.fileName, ...[...arrived, ...made].map(({ path }) => path.split('/')[0])]);
  const unsent: Neighbour[] = [];
  for (const folder of new Set([planned.folder, world.folder])) {
    for (const neighbour of await neighboursIn(folder)) {
      if (!taken.has(neighbour.name) && !streams.includes(neighbour.path)) unsent.push(neighbour);
      taken.add(neighbour.name);
    }
  }
  const program = arrived.find(({ upload }) => upload?.program)?.upload;
  const source = trial.decks.find(({ to }) => to === program?.from)?.template ?? program?.from;
  const script = program && program.bytes <= LARGEST_SCRIPT ? await readFile(source!, 'utf8') : '';
  const instructions = [...view.command, ...Object.values(view.environment), script].join('\n');
  return wantedAmong(unsent, { ...clues, instructions }).map(({ name, path }) => {
    const isOwn = dirname(path) === planned.folder;
    const place = isOwn ? '' : pathValue(pathForJobs(doc, world, path)).slice(0, -literal(name).length);
    return { name, entry: place + nameForEveryJob(literal(name), spellingsOf(trial)) };
  });
}
