import type { ExpandedJob } from '../submit/expand.ts';
import { commandValue, readBoolean } from '../submit/job-ad/values.ts';
import { dependsOnMachine, type InputFile, type JobFile, type JobFiles } from '../submit/job-files.ts';
import { basename, isAbsolute, normalize } from '../submit/paths.ts';
import { listInWords } from '../words.ts';
import { collisionInWords } from './collisions.ts';
import { fromJobFolder, fromRoot, type Planner } from './planner.ts';
import type { PlannedJob } from './plan.ts';
import { allowedPlatforms } from './platforms.ts';
import type { Parcel } from './staging.ts';
import { fillIn, findVariants, unserved } from './variants.ts';

/** What the job will call it. The letter case is the submit file's, since that is what the arguments use. */
function nameInJob({ written, contentsOnly }: InputFile, keepsFolders: boolean): string {
  const path = normalize(written, 'linux');
  if (keepsFolders && !isAbsolute(written) && !/^\.\.?(?:\/|$)/.test(path)) return path;
  const name = basename(path, 'linux');
  return contentsOnly || name === '..' ? '' : name;
}

function sendVariants(planner: Planner, job: ExpandedJob, file: InputFile, path: string): Parcel | undefined {
  const key = [path, file.contentsOnly, job.value('requirements')].join('\0');
  if (planner.variantParcels.has(key)) return planner.variantParcels.get(key);
  const { pattern, variants } = findVariants(planner.disk, path, planner.world.platform);
  const parcel = variants && planner.staging.sendVariants(path, pattern, variants, file.contentsOnly);
  planner.variantParcels.set(key, parcel);
  if (!variants) return undefined;
  const lacking = unserved(allowedPlatforms(job, planner.world), variants);
  const names = [...new Set(lacking.map((platform) => fillIn(file.written, platform)))];
  if (names.length) {
    const message = `The job may run on machines that need ${listInWords(names)}, which ${names.length > 1 ? 'are' : 'is'} missing. Add ${names.length > 1 ? 'them' : 'it'}, or leave those machines out.`;
    planner.refuse(job, 'missing-variant', file.command, message);
  } else if (!variants.length) {
    planner.refuse(job, 'missing-variant', file.command, `No file fits ${file.written}. Add one for each platform.`);
  }
  return parcel;
}

function send(planner: Planner, job: ExpandedJob, file: InputFile, keepsFolders: boolean): Parcel | undefined {
  if (file.path === undefined) return undefined;
  if (dependsOnMachine(file.written)) return sendVariants(planner, job, file, file.path);
  const found = planner.disk.stat(file.path);
  const mustBeFile = file.command === 'executable' || file.command === 'input';
  if (found === null) {
    planner.refuse(job, 'missing-file', file.command, `${file.path} does not exist. Correct the name, or add it.`);
  } else if (found?.kind === 'folder' && mustBeFile) {
    planner.refuse(job, 'missing-file', file.command, `${file.path} is a folder. Name a file here.`);
  } else if (found) {
    const contentsOnly = file.contentsOnly && found.kind === 'folder';
    const parcel = planner.staging.send(found, nameInJob({ ...file, contentsOnly }, keepsFolders));
    if (parcel.unreadable !== undefined) {
      const message = `${parcel.unreadable} cannot be read. Check that you may open it, and that no link in it leads back to itself.`;
      planner.refuse(job, 'unreadable-folder', file.command, message);
    }
    return parcel;
  }
  return undefined;
}

/** A URL is fetched by the machine, but takes up a name in the job's folder like any other input. */
function urlParcel({ written }: JobFile): Parcel {
  const name = written.replace(/^.*\//, '');
  return { listed: written, inputs: [], arrivals: name ? [{ name, kind: 'file', source: written }] : [] };
}

/** Stages what the job reads, and points its commands at the copies. */
export function planInputs(planner: Planner, job: ExpandedJob, files: JobFiles, planned: PlannedJob): void {
  const { values } = planned;
  const keepsFolders =
    readBoolean(commandValue(job, 'preserve_relative_paths', 'PreserveRelativePaths') ?? '') === true;
  const parcels: Parcel[] = [];

  for (const file of [files.executable, files.stdin]) {
    const parcel = file?.sent ? send(planner, job, { ...file, contentsOnly: false }, false) : undefined;
    if (!file || !parcel) continue;
    parcels.push(parcel);
    values[file.command] = fromRoot(parcel.listed);
    if (file !== files.executable) continue;
    planner.staging.markAsProgram(parcel);
    planned.programNames = parcel.inputs.map((input) => input.name);
  }

  const lists = new Map<string, Set<string>>();
  for (const file of files.inputs) {
    const isListed = file.command === 'transfer_input_files';
    const isImage = file.command === 'container_image';
    const parcel =
      file.path === undefined
        ? urlParcel(file)
        : send(planner, job, { ...file, contentsOnly: file.contentsOnly && !isImage }, keepsFolders && isListed);
    // A forced submit goes without a missing input, even if that empties the list.
    if (isListed && !lists.has(file.command)) lists.set(file.command, new Set());
    if (!parcel) continue;
    parcels.push(parcel);
    // A relative path is short and free of the root's commas, but preserve_relative_paths would try to keep it.
    const locate = isListed && !keepsFolders ? fromJobFolder : fromRoot;
    const staged = isImage && !dependsOnMachine(file.written) ? parcel.inputs[0]?.staged : parcel.listed;
    const entry = file.path === undefined ? file.written : locate(staged!);
    lists.set(file.command, (lists.get(file.command) ?? new Set<string>()).add(entry));
  }
  for (const [command, entries] of lists) values[command] = [...entries].join(',');

  planned.inputs = parcels.flatMap((parcel) => parcel.inputs);
  const collision = planner.collisions.among(parcels);
  if (collision) planner.refuse(job, 'input-collision', 'transfer_input_files', collisionInWords(collision));
}
