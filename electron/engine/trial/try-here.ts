import { chmod, copyFile, mkdir, mkdtemp, open, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { ChosenJob } from '../../../core/api/trial.ts';
import type { FolderEntry, TrialResult } from '../../../core/study/trial/result.ts';
import { launchedBy, systemNames } from '../../../core/forms/program/launcher.ts';
import { PerchError, toFailure } from '../../../core/errors.ts';
import { fillIn } from '../../../core/study/plan/variants.ts';
import { containerKindOf, readBoolean, universeOf } from '../../../core/submit/job-ad/values.ts';
import { isBatchFile } from '../../../core/submit/paths.ts';
import { asOnMachine, environmentOf, launchOf, profileFolders } from '../../../core/study/trial/launch.ts';
import { DeckWriter } from '../decks/write.ts';
import { explainFor } from '../transport/failures.ts';
import { patiently } from '../workspace/in-use.ts';
import { stockSubmitter } from '../workspace/world.ts';
import { argumentsHere, missingInputs, planChosenJob, variablesOf, type Sources, type TrialJob } from './chosen-job.ts';
import { runProgram, type Ended, type Running } from './run-program.ts';

type Watching = Pick<Running, 'signal' | 'onOutput'>;

function obstacleHere({ job, world, view, files }: TrialJob): string | undefined {
  const universe = universeOf(job, world.submitter);
  if (!files.executable) return 'it names no program';
  if (!view.entries) return 'it works on shared storage, where it would change your own files';
  if (containerKindOf(job, universe)) return 'it runs in a container';
  if (!['vanilla', 'local'].includes(universe)) return `it is in the ${universe} universe`;
  if (view.urls.length) return 'the machine fetches some of its inputs from a URL';
  if (job.value('shell')) return 'it is a shell command';
  const launched = launchedBy(view.command[0]!, view.command.slice(1));
  if (launched && (launched.system === 'windows') !== (world.platform === 'win32'))
    return `it starts ${launched.program} through a ${systemNames[launched.system]} shell`;
  return world.platform !== 'win32' && isBatchFile(view.command[0]!) ? 'a batch file needs Windows' : undefined;
}

/** Copies, not links, so that the program can't change the originals. */
async function fill(scratch: string, { arrived, decks }: TrialJob, signal: AbortSignal): Promise<void> {
  const writer = new DeckWriter();
  for (const { path, upload } of arrived) {
    if (signal.aborted) throw new PerchError('stopped', 'The try was stopped while its files were being copied.');
    const to = join(scratch, path);
    const deck = decks.find((each) => each.to === upload?.from);
    if (deck) await writer.write(deck, to);
    else await (upload ? patiently(() => copyFile(upload.from, to)).catch(explainFor(upload.from)) : mkdir(to));
    if (upload?.program) await chmod(to, 0o755);
  }
}

async function filesIn(scratch: string): Promise<(FolderEntry & { changedAt: number })[]> {
  const found = (await readdir(scratch, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  return Promise.all(
    found.map(async ({ parentPath, name }) => {
      const { size, mtimeMs } = await stat(join(parentPath, name));
      const path = relative(scratch, join(parentPath, name)).replaceAll(sep, '/');
      return { path, kind: 'file' as const, bytes: size, changedAt: mtimeMs };
    }),
  );
}

/** HTCondor sets a profile's variables only for the temporary account. Its profile is new each time. */
async function profileFor({ job, world }: TrialJob, scratch: string): Promise<string | undefined> {
  const isOn = (command: string): boolean => readBoolean(job.value(command) ?? '') === true;
  if (world.platform !== 'win32' || !isOn('load_profile') || isOn('run_as_owner')) return undefined;
  const profile = join(dirname(scratch), 'profile');
  for (const folder of Object.values(profileFolders(profile))) await mkdir(folder, { recursive: true });
  return profile;
}

async function run(trial: TrialJob, scratch: string, watching: Watching): Promise<Ended> {
  const { view, job, world } = trial;
  const [program = ''] = view.command;
  const getenv = job.value('getenv') ?? '';
  const variables = { environment: variablesOf(trial), getenv, profile: await profileFor(trial, scratch) };
  const env = environmentOf(variables, scratch, process.env, world.platform);
  const path = isAbsolute(program) ? program : asOnMachine(resolve(scratch, program));
  const launch = launchOf(path, argumentsHere(trial), world.platform, env.SYSTEMROOT ?? 'C:\\Windows');
  const stdin = view.stdin ? await open(resolve(scratch, view.stdin)) : undefined;
  try {
    return await runProgram(launch, { ...watching, cwd: scratch, env, stdin: stdin?.fd });
  } catch (error) {
    const message = (await stat(path).catch(() => undefined))
      ? `${program} could not start on this computer. Check that it is made for this system and, if it is a script, that its first line names a program that is installed here.`
      : `${program} is not on this computer. Try the job on the pool instead.`;
    throw new PerchError('not-started', message, toFailure(error).message);
  } finally {
    await stdin?.close();
  }
}

/** Runs one job in a scratch folder that holds only what would be sent, and removes the folder afterwards. */
export async function tryHere(
  request: ChosenJob & { limitSeconds: number },
  { signal, onOutput, ...sources }: Watching & Sources,
): Promise<TrialResult> {
  const here = stockSubmitter();
  const trial = await planChosenJob(
    { ...request, text: fillIn(request.text, { opsys: here.opSys, arch: here.arch }) },
    sources,
  );
  const obstacle = obstacleHere(trial);
  if (obstacle)
    throw new PerchError('not-here', `This job can’t be tried here, because ${obstacle}. Try it on the pool.`);

  const scratch = join(await mkdtemp(join(tmpdir(), 'perch-try-')), 'job');
  try {
    await mkdir(scratch);
    await fill(scratch, trial, signal);
    const before = new Map((await filesIn(scratch)).map(({ path, changedAt }) => [path, changedAt]));
    const startedAt = Date.now();
    const limit = AbortSignal.timeout(request.limitSeconds * 1000);
    const ended = await run(trial, scratch, { signal: AbortSignal.any([signal, limit]), onOutput });
    const seconds = (Date.now() - startedAt) / 1000;
    const succeeded = ended.exitCode === (Number(trial.job.value('success_exit_code')) || 0);
    const cutShort = signal.aborted ? 'stopped' : limit.aborted ? 'out-of-time' : undefined;
    const ending = succeeded ? 'succeeded' : (cutShort ?? 'failed');
    const after = await filesIn(scratch);
    const made = after
      .filter(({ path, changedAt }) => before.get(path) !== changedAt)
      .map(({ path, kind, bytes }) => ({ path, kind, bytes }));
    return {
      ending,
      exitCode: ended.exitCode,
      reason: ended.signal,
      seconds,
      stderr: ended.stderr,
      made,
      missing: await missingInputs(trial, made, { ...ended, failed: ending === 'failed' }),
      memoryMb: Math.ceil(ended.peakBytes / 2 ** 20) || null,
      diskKb: Math.ceil(after.reduce((sum, { bytes }) => sum + bytes, 0) / 1024),
    };
  } finally {
    // A file that is still locked must not cost the user the result.
    await patiently(() => rm(dirname(scratch), { recursive: true, force: true })).catch(() => {});
  }
}
