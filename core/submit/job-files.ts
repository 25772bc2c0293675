import type { ExpandedJob } from './expand.ts';
import { isUrl, resolve } from './paths.ts';
import { commandValue, readBoolean, splitList, unquoted } from './job-ad/values.ts';
import { hasFeature, setting } from './job-ad/features.ts';
import { containerKindOf, runsNoProgram, universeOf } from './job-ad/universe-names.ts';
import type { Submitter, World } from './world.ts';

export interface JobFile {
  /** The command that names it. */
  command: string;
  /** With macros expanded, and `$$()` left for the machine to fill in. */
  written: string;
  /** Absolute, on the user's computer. Undefined for a URL. */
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
  /** transfer_input_files, then a container image or jar files that travel with the job. */
  inputs: InputFile[];
  /** transfer_output_files as the job names them. Undefined means every new file. */
  outputs: string[] | undefined;
  remaps: Remap[];
}

/** The machine fills in `$$()` only once it is chosen, so such a name can't be looked for as it stands. */
export function dependsOnMachine(written: string): boolean {
  return written.includes('$$(');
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
  if (hasFeature(submitter, 'shell') && commandValue(job, 'shell')) return { written: '/bin/sh', sent: false };
  const written = commandValue(job, 'executable', 'Cmd');
  if (written === undefined) return undefined;
  const universe = universeOf(job, submitter);
  if (runsNoProgram(job, universe)) return { written, sent: false };
  const choice = commandValue(job, 'transfer_executable');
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
  const image = commandValue(job, 'container_image', 'ContainerImage');
  if (!image || containerKindOf(job, universeOf(job, submitter)) !== 'container') return [];
  if (readBoolean(commandValue(job, 'transfer_container', 'TransferContainer') ?? 'true') === false) return [];
  const shared = splitList(setting(submitter, 'CONTAINER_SHARED_FS') ?? '', /,/);
  return [...shared, 'docker://', 'oras://'].some((prefix) => image.startsWith(prefix)) ? [] : [image];
}

/** Every file that one job names, as written and as found on the user's computer. Nothing is looked up. */
export function jobFiles(job: ExpandedJob, world: World): JobFiles {
  const { submitter } = world;
  const locate = (command: string, written: string, from: string): JobFile => ({
    command,
    written,
    path: isUrl(written) ? undefined : resolve(from, written, world.platform),
  });

  const start = commandValue(job, 'initialdir');
  const folder = start === undefined ? world.folder : resolve(world.folder, start, world.platform);

  const stream = (command: 'input' | 'output' | 'error', alias: string): MovedFile | undefined => {
    const written = commandValue(job, command, alias);
    if (written === undefined || written === '/dev/null' || /^nul:?$/i.test(written)) return undefined;
    const choice = commandValue(job, `transfer_${command}`, `Transfer${alias.slice('std'.length)}`);
    return { ...locate(command, written, folder), sent: readBoolean(choice ?? 'true') !== false };
  };
  const inputs = (command: string, names: string[] = []): InputFile[] =>
    names.map((written) => ({ ...locate(command, written, folder), contentsOnly: /[\\/]$/.test(written) }));

  const program = programOf(job, submitter);
  const list = (command: string, otherName?: string): string[] | undefined =>
    fileList(commandValue(job, command, otherName), submitter);
  const log = commandValue(job, 'log');
  return {
    folder,
    initialDir: start === undefined ? undefined : { command: 'initialdir', written: start, path: folder },
    executable: program && { ...locate('executable', program.written, world.folder), sent: program.sent },
    stdin: stream('input', 'stdin'),
    stdout: stream('output', 'stdout'),
    stderr: stream('error', 'stderr'),
    log: log === undefined ? undefined : locate('log', log, folder),
    inputs: [
      ...inputs('transfer_input_files', list('transfer_input_files')),
      ...inputs('container_image', sentImage(job, submitter)),
      ...inputs('jar_files', universeOf(job, submitter) === 'java' ? list('jar_files', 'JarFiles') : []),
    ],
    outputs: list('transfer_output_files'),
    remaps: parseRemaps(commandValue(job, 'transfer_output_remaps') ?? '').map(({ name, to }) => ({
      name,
      to: locate('transfer_output_remaps', to, folder),
    })),
  };
}
