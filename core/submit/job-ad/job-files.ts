import { parseExpression } from '../../classad/parse.ts';
import { remembered } from '../../remember.ts';
import { InputLists } from '../input-lists.ts';
import type { ExpandedJob } from '../jobs/expand.ts';
import { settledName } from '../jobs/job-numbers.ts';
import { isAbsolute, isUrl, resolve } from '../paths.ts';
import type { Submitter, World } from '../world.ts';
import {
  containerKindOf,
  hasFeature,
  jobValue,
  readBoolean,
  runsNoProgram,
  setting,
  splitList,
  universeOf,
  unquoted,
} from './values.ts';

export interface JobFile {
  /** The command that names it. */
  command: string;
  /** With macros expanded, and `$$()` left for the machine to fill in. */
  written: string;
  /**
   * Absolute, on the user's computer, with any `$$()` worked out that needs no machine. Undefined for a URL, for a
   * path of the access point's own, and for a remap that discards its file.
   */
  path: string | undefined;
}

/** `sent` is false where HTCondor leaves the name for the machine to find. */
export interface MovedFile extends JobFile {
  sent: boolean;
}

export interface InputFile extends JobFile {
  /** A final slash sends what is in a folder instead of the folder. */
  contentsOnly: boolean;
}

export interface Remap {
  /** As the job names it. */
  name: string;
  to: JobFile;
}

export interface JobFiles {
  /** Where relative inputs and outputs start: initialdir, or else the submit file's folder. */
  folder: string;
  initialDir?: JobFile;
  /** Its path starts from the submit file's folder, not from `folder`. */
  executable?: MovedFile;
  stdin?: MovedFile;
  stdout?: MovedFile;
  stderr?: MovedFile;
  log?: JobFile;
  /** transfer_input_files, then a container image, jar files, plugins and credentials. */
  inputs: readonly InputFile[];
  /** The same, in pieces. Jobs that name the same files mostly have the very same piece. */
  inputRuns: readonly (readonly InputFile[])[];
  /** transfer_output_files as the job names them. Undefined means every new file. */
  outputs: string[] | undefined;
  remaps: Remap[];
}

/** The machine fills in `$$()` only once it is chosen, so such a name can't be looked for as it stands. */
export function dependsOnMachine(written: string): boolean {
  return written.includes('$$(');
}

export const isNullDevice = (written: string): boolean => /^(?:\/dev\/null|nul:?)$/i.test(written);

/** From Windows, `/software/x.sif` means that path on a Linux access point, not one on the current drive. */
export function isOnAccessPoint({ platform, submitter }: World, written: string): boolean {
  return platform === 'win32' && submitter.opSys !== 'WINDOWS' && /^\/(?!\/)/.test(written);
}

/** The attributes that overrule a command, as `+TransferInput = "a.txt"` does. */
export const overrulingAttributes: Record<string, string> = {
  input: 'In',
  output: 'Out',
  error: 'Err',
  log: 'UserLog',
  transfer_input_files: 'TransferInput',
  transfer_output_files: 'TransferOutput',
  transfer_output_remaps: 'TransferOutputRemaps',
};

/** The value that such an attribute gives the command, where it is plain text. */
export function overruledValue(job: ExpandedJob, command: string): string | undefined {
  const written = overrulingAttributes[command] && job.value(`MY.${overrulingAttributes[command]}`);
  const parsed = written ? parseExpression(written, { syntax: 'old' }) : undefined;
  const text = parsed?.ok && parsed.expr.kind === 'literal' ? parsed.expr.value : undefined;
  return typeof text === 'string' ? text || (command.startsWith('transfer_') ? '""' : '/dev/null') : undefined;
}

/** Reads `name = place; name = place`, in which a backslash protects a following = or ;. */
export function parseRemaps(value: string): { name: string; to: string }[] {
  const clean = (text: string): string => text.trim().replace(/\\([=;])/g, '$1');
  return unquoted(value)
    .split(/(?<!\\);/)
    .flatMap((entry) => {
      const equals = entry.search(/(?<!\\)=/);
      return equals < 0 ? [] : [{ name: clean(entry.slice(0, equals)), to: clean(entry.slice(equals + 1)) }];
    });
}

/** Undefined where the command is as good as absent, which an empty pair of quotes is not. */
function fileList(value: string | undefined, submitter: Submitter): string[] | undefined {
  if (value === undefined) return undefined;
  if (value === '""' || hasFeature(submitter, 'quotedFileLists')) return splitList(unquoted(value), /,/);
  const names = splitList(value, /,/);
  return names.length ? names : undefined;
}

function programOf(job: ExpandedJob, submitter: Submitter): { written: string; sent: boolean } | undefined {
  if (hasFeature(submitter, 'shell') && jobValue(job, 'shell')) return { written: '/bin/sh', sent: false };
  const written = jobValue(job, 'executable', 'Cmd');
  if (written === undefined) return undefined;
  const universe = universeOf(job, submitter);
  if (runsNoProgram(job, universe)) return { written, sent: false };
  const choice = jobValue(job, 'transfer_executable');
  if (choice !== undefined) return { written, sent: !/^f/i.test(choice) };
  const isInImage =
    written.startsWith('/') &&
    containerKindOf(job, universe) !== undefined &&
    (!hasFeature(submitter, 'sendsAbsoluteProgramToContainer') ||
      readBoolean(setting(submitter, 'SUBMIT_CONTAINER_NEVER_XFER_ABSOLUTE_CMD') ?? 'false') === true);
  return { written, sent: !isInImage };
}

/** The container image, where it is a file or URL that HTCondor adds to the job's inputs. */
function sentImage(job: ExpandedJob, submitter: Submitter): string[] {
  const image = jobValue(job, 'container_image', 'ContainerImage');
  if (!image || containerKindOf(job, universeOf(job, submitter)) !== 'container') return [];
  if (readBoolean(jobValue(job, 'transfer_container', 'TransferContainer') ?? 'true') === false) return [];
  const shared = splitList(setting(submitter, 'CONTAINER_SHARED_FS') ?? '', /,/);
  return [...shared, 'docker://', 'oras://'].some((prefix) => image.startsWith(prefix)) ? [] : [image];
}

/** Reads `scheme,scheme = program; scheme = program`. */
export function parsePlugins(value: string): { name: string; to: string }[] {
  return parseRemaps(value.replaceAll('\\', '/'));
}

/** Files that condor_submit hands on by a command of their own. */
export const credentialCommands = ['x509userproxy', 'scitokens_file'];

type Locator = (command: string, written: string) => JobFile;

/** As condor_submit sees them, and as the job has them. */
const inputLists = [0, 1].map(() => new WeakMap<World, InputLists<InputFile[]>>());

function readFiles(job: ExpandedJob, world: World, asQueued: boolean): JobFiles {
  const { submitter, platform } = world;
  const valueOf = (command: string, otherName?: string): string | undefined =>
    (asQueued ? overruledValue(job, command) : undefined) ?? jobValue(job, command, otherName);
  const from =
    (folder: string | undefined): Locator =>
    (command, written) => {
      const name = asQueued ? settledName(job, written) : written;
      const isElsewhere = isUrl(name) || (asQueued && (isOnAccessPoint(world, name) || !(folder || isAbsolute(name))));
      return { command, written, path: isElsewhere ? undefined : resolve(folder ?? world.folder, name, platform) };
    };

  const start = jobValue(job, 'initialdir');
  const initialDir = start === undefined ? undefined : from(world.folder)('initialdir', start);
  const folder = initialDir?.path ?? world.folder;
  const startsElsewhere = initialDir !== undefined && initialDir.path === undefined;
  const locate = from(startsElsewhere ? undefined : folder);

  const stream = (command: 'input' | 'output' | 'error', alias: string): MovedFile | undefined => {
    const written = valueOf(command, alias);
    if (written === undefined || isNullDevice(written)) return undefined;
    const choice = jobValue(job, `transfer_${command}`, `Transfer${alias.slice('std'.length)}`);
    return { ...locate(command, written), sent: readBoolean(choice ?? 'true') !== false };
  };
  const input = (command: string, written: string): InputFile => ({
    ...(asQueued && written === '/dev/null' ? { command, written, path: undefined } : locate(command, written)),
    contentsOnly: /[\\/]$/.test(written),
  });
  const inputs = (command: string, names: string[] = []): InputFile[] => names.map((name) => input(command, name));

  const list = valueOf('transfer_input_files') ?? '';
  const lists = remembered(inputLists[Number(asQueued)]!, world, () => new InputLists<InputFile[]>(platform));
  const runs = lists.read(
    list === '""' || hasFeature(submitter, 'quotedFileLists') ? unquoted(list) : list,
    startsElsewhere ? start! : folder,
    (names) => inputs('transfer_input_files', names),
  );
  const jars = universeOf(job, submitter) === 'java' ? jobValue(job, 'jar_files', 'JarFiles') : undefined;
  const others = [
    ...inputs('container_image', sentImage(job, submitter)),
    ...inputs('jar_files', fileList(jars, submitter)),
  ];
  if (asQueued) {
    for (const { to } of parsePlugins(valueOf('transfer_plugins') ?? '')) others.push(input('transfer_plugins', to));
    for (const command of credentialCommands) if (valueOf(command)) others.push(input(command, valueOf(command)!));
  }

  const program = programOf(job, submitter);
  const log = valueOf('log');
  return {
    folder,
    initialDir,
    executable: program && { ...from(world.folder)('executable', program.written), sent: program.sent },
    stdin: stream('input', 'stdin'),
    stdout: stream('output', 'stdout'),
    stderr: stream('error', 'stderr'),
    log: log === undefined || (asQueued && isNullDevice(log)) ? undefined : locate('log', log),
    inputs: ([] as InputFile[]).concat(...runs, others),
    inputRuns: others.length ? [...runs, others] : runs,
    outputs: fileList(valueOf('transfer_output_files'), submitter),
    remaps: parseRemaps(valueOf('transfer_output_remaps') ?? '').map(({ name, to }) => {
      const file = locate('transfer_output_remaps', to);
      return { name, to: isNullDevice(to) ? { ...file, path: undefined } : file };
    }),
  };
}

/** Every file that one job reads or writes, as written and as found on the user's computer. Nothing is looked up. */
export const jobFiles = (job: ExpandedJob, world: World): JobFiles => readFiles(job, world, true);

/** Only as far as condor_submit sees them: by the commands alone, with `$$()` as it stands. */
export const submittedFiles = (job: ExpandedJob, world: World): JobFiles => readFiles(job, world, false);
