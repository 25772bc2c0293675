import { allowedPlatforms } from '../../pool/platforms.ts';
import { remembered } from '../../remember.ts';
import { credentialCommands, dependsOnMachine, parsePlugins, type InputFile } from '../../submit/job-ad/job-files.ts';
import { jobValue, readBoolean } from '../../submit/job-ad/values.ts';
import type { ExpandedJob } from '../../submit/jobs/expand.ts';
import { settledName } from '../../submit/jobs/job-numbers.ts';
import { basename, isAbsolute, isInside, normalize, relative } from '../../submit/paths.ts';
import type { FileStat } from '../../submit/world.ts';
import { listInWords } from '../../words.ts';
import { collisionInWords, Collisions, isLayering, type Named, type Parcel } from './staging.ts';
import type { PlannedJob } from './plan.ts';
import { ROOT, wayTo, type Draft, type Planner } from './planner.ts';
import { returnsWholeFolder } from './results.ts';
import { fillIn, findVariants, unserved } from './variants.ts';
import { readableName } from './windows-names.ts';

const LIST = 'transfer_input_files';

/** From this many, files that the same jobs list go on a shelf of their own. */
const WORTH_BUNDLING = 8;

/** Listed files that exactly the same jobs get, so far. */
interface Bundle {
  members: Named[];
  parcel?: Parcel;
}

/** One entry of a job's commands: a file or folder that was found, or what is left for HTCondor to find. */
interface Entry {
  file: InputFile;
  named?: Named;
  parcel?: Parcel;
  bundle?: Bundle;
}

/** What the job will call it. The letter case is the submit file's, since that is what the arguments use. */
export function nameInJob(written: string, contentsOnly: boolean, keepsFolders: boolean): string {
  const path = normalize(written, 'linux');
  if (keepsFolders && !isAbsolute(written) && !/^\.\.?(?:\/|$)/.test(path)) return path;
  const name = basename(path, 'linux');
  return contentsOnly || name === '..' ? '' : name;
}

export const keepsFolders = (job: ExpandedJob): boolean =>
  readBoolean(jobValue(job, 'preserve_relative_paths', 'PreserveRelativePaths') ?? '') === true;

/** Stages what the jobs read, and points their commands at the copies. The cost is jobs plus inputs. */
export class Inputs {
  readonly #planner: Planner;
  readonly #collisions = new Collisions();
  readonly #entries = new Map<string, Entry>();
  /** By whether folders are kept. */
  readonly #runs = [0, 1].map(() => new Map<readonly InputFile[], Entry[]>());
  readonly #variants = new Map<string, Parcel | null>();
  readonly #jobs: { job: ExpandedJob; planned: PlannedJob; own: Entry[]; runs: Entry[][] }[] = [];

  constructor(planner: Planner) {
    this.#planner = planner;
  }

  add({ job, files, planned }: Draft): void {
    const own = [files.executable, files.stdin].flatMap((file) =>
      file?.sent ? this.#find(job, { ...file, contentsOnly: false }, false) : [],
    );
    const keeps = keepsFolders(job);
    const entryOf = (file: InputFile): Entry => {
      const find = (): Entry => this.#find(job, file, keeps && file.command === LIST);
      const key = [keeps, file.command, file.written, file.path].join('\0');
      return dependsOnMachine(file.written) ? find() : remembered(this.#entries, key, find);
    };
    const runs = files.inputRuns.map((run) => remembered(this.#runs[Number(keeps)]!, run, () => run.map(entryOf)));
    this.#jobs.push({ job, planned, own, runs });
    delete planned.values.transfer_input_files;
  }

  /** A job of the local or scheduler universe is sent no files. It reads them from its folder, so all of that goes. */
  addInPlace(draft: Draft): void {
    const { job, files, planned } = draft;
    const { staging, disk, world } = this.#planner;
    const stagedOf = (path: string): string =>
      normalize(`${planned.mirror}/${relative(files.folder, path, world.platform)}`, 'linux');
    const isInFolder = (path: string | undefined): boolean => !!path && isInside(files.folder, path, world.platform);
    const beside = files.inputs.filter(({ written, path }) => path && !isAbsolute(written) && !isInFolder(path));
    for (const path of [files.folder, ...beside.map((file) => file.path!)]) {
      const found = disk.stat(path);
      const parcel = found && staging.sendInto(stagedOf(path), found);
      if (parcel?.fault) this.#planner.refuse(job, 'unreadable-folder', 'universe', parcel.fault);
      if (parcel?.tooLarge) this.#planner.refuse(job, 'input-too-large', 'universe', parcel.tooLarge);
      planned.inputs.push(...(parcel?.inputs ?? []));
    }
    const { executable } = files;
    const program = executable?.sent && isInFolder(executable.path) && disk.stat(executable.path!);
    if (program) staging.markAsProgram((planned.values.executable = stagedOf(program.path)));
    this.add({ ...draft, files: { ...files, executable: program ? undefined : executable, inputRuns: [] } });
  }

  /** Call it once every job has been added. */
  lay(): void {
    const runs = new Set(this.#jobs.flatMap((each) => each.runs));
    this.#bundle(runs);
    const shortened = new Map<Entry[], Entry[]>();
    for (const run of runs) {
      const seen = new Set<Bundle>();
      shortened.set(
        run,
        run.filter(({ bundle }) => !bundle?.parcel || (!seen.has(bundle) && seen.add(bundle))),
      );
    }
    for (const { job, planned, own, runs } of this.#jobs) {
      this.#point(job, planned, [...own, ...runs.flatMap((run) => shortened.get(run)!)]);
    }
  }

  #find(job: ExpandedJob, file: InputFile, keeps: boolean): Entry {
    const planner = this.#planner;
    const { path, command } = file;
    if (path === undefined) return { file };
    if (dependsOnMachine(path)) return { file, parcel: this.#sendVariants(job, file, path) };
    const found: FileStat | null | undefined = planner.disk.stat(path);
    if (found === null) {
      planner.refuse(job, 'missing-file', command, `${path} does not exist. Correct the name, or add it.`);
    } else if (found?.kind === 'folder' && command !== LIST && command !== 'container_image') {
      planner.refuse(job, 'missing-file', command, `${path} is a folder. Name a file here.`);
    } else if (found) {
      const contentsOnly = file.contentsOnly && found.kind === 'folder' && command === LIST;
      const name = nameInJob(settledName(job, file.written), contentsOnly, keeps);
      const isOwn = command === 'executable' || command === 'input';
      return { file, named: { found, name: isOwn ? readableName(planner, job, name) : name } };
    }
    return { file };
  }

  #sendVariants(job: ExpandedJob, file: InputFile, path: string): Parcel | undefined {
    const planner = this.#planner;
    const send = (): Parcel | null => {
      const { pattern, variants } = findVariants(planner.disk, path, planner.world.platform);
      if (!variants) return null;
      const lacking = unserved(allowedPlatforms(job, planner.world), variants);
      const names = [...new Set(lacking.map((platform) => fillIn(file.written, platform)))];
      if (names.length) {
        const message = `The job may run on machines that need ${listInWords(names)}, which ${names.length > 1 ? 'are' : 'is'} missing. Add ${names.length > 1 ? 'them' : 'it'}, or leave those machines out.`;
        planner.refuse(job, 'missing-variant', file.command, message);
      } else if (!variants.length) {
        planner.refuse(
          job,
          'missing-variant',
          file.command,
          `No file fits ${file.written}. Add one for each platform.`,
        );
      }
      return planner.staging.sendVariants(path, pattern, variants, file.contentsOnly);
    };
    return (
      remembered(this.#variants, [path, file.contentsOnly, job.value('requirements')].join('\0'), send) ?? undefined
    );
  }

  /** Each run parts the bundles that it has only some of. So does a folder, since its files may replace others. */
  #bundle(runs: ReadonlySet<Entry[]>): void {
    const files = new Set<Entry>();
    for (const run of runs) {
      let parted = new Map<Bundle | undefined, Bundle>();
      for (const entry of run) {
        if (entry.named?.found.kind !== 'file' || entry.file.command !== LIST) parted = new Map();
        else {
          if (!entry.bundle) files.add(entry);
          entry.bundle = remembered(parted, entry.bundle, () => ({ members: [] }));
        }
      }
    }
    for (const { bundle, named } of files) bundle!.members.push(named!);
    for (const { bundle } of files) {
      if (bundle!.members.length >= WORTH_BUNDLING)
        bundle!.parcel ??= this.#planner.staging.sendTogether(bundle!.members);
    }
  }

  #parcelOf({ file, named, parcel, bundle }: Entry): Parcel | undefined {
    if (named) return bundle?.parcel ?? this.#planner.staging.send(named);
    if (file.path !== undefined) return parcel;
    // What HTCondor fetches by itself takes up a name in the job's folder like any other input.
    const name = file.written.replace(/^.*\//, '');
    const arrivals = name ? [{ name, kind: 'file' as const, source: file.written, isInFolder: false }] : [];
    return { listed: file.written, inputs: [], arrivals };
  }

  #point(job: ExpandedJob, planned: PlannedJob, entries: readonly Entry[]): void {
    const planner = this.#planner;
    const { values } = planned;
    // preserve_relative_paths would try to keep the folders of a relative path.
    const locate = (staged: string): string => (keepsFolders(job) ? ROOT + staged : wayTo(staged, planned));
    const byCommand = new Map<string, string[]>();
    const parcels = new Set<Parcel>();
    const program = new Set<unknown>();
    let executable: Parcel | undefined;
    for (const entry of entries) {
      const { command, path } = entry.file;
      // A forced submit goes without a missing input, even if that empties the list.
      const paths = remembered(byCommand, command, () => []);
      const parcel = this.#parcelOf(entry);
      if (!parcel) continue;
      if (parcel.fault) planner.refuse(job, 'unreadable-folder', command, parcel.fault);
      if (parcel.tooLarge) planner.refuse(job, 'input-too-large', command, parcel.tooLarge);
      parcels.add(parcel);
      const staged = command === LIST || !entry.named ? parcel.listed : parcel.inputs[0]!.staged;
      // The program's path starts from the submit file's folder.
      paths.push(path === undefined ? staged : command === 'executable' ? staged : locate(staged));
      if (command === 'executable' || command === 'input') program.add(parcel.arrivals[0]);
      if (command === 'executable') executable = parcel;
      if (command === 'executable' || command === 'transfer_plugins') {
        for (const input of parcel.inputs) planner.staging.markAsProgram(input.staged);
      }
      if (credentialCommands.includes(command) && planned.mirror && entry.named && returnsWholeFolder(planned)) {
        planned.places.push({ there: `${planned.mirror}/${entry.named.name}`, here: null });
      }
    }
    for (const [command, paths] of byCommand) {
      const plugins = command === 'transfer_plugins' && parsePlugins(values[command]!);
      if (plugins) values[command] = plugins.map(({ name }, place) => `${name}=${paths[place]}`).join(';');
      else values[command] = [...new Set(paths)].join(',');
    }
    planned.inputs.push(...[...parcels].flatMap((parcel) => parcel.inputs));

    // A job that returns its whole folder leaves a copy of its program there. HTCondor gives the next one the program.
    const { shadowed, collisions = [] } = Object.groupBy(this.#collisions.among([...parcels]), (each) =>
      isLayering(each) && [each.first, each.second].some((one) => one === executable?.arrivals[0])
        ? 'shadowed'
        : 'collisions',
    );
    if (shadowed) {
      const copy = [shadowed[0]!.first, shadowed[0]!.second].find(({ isInFolder }) => isInFolder)!;
      planner.refuse(
        job,
        'input-layers',
        LIST,
        `${copy.source} has the program's name. The job gets the program.`,
        'info',
      );
      planned.inputs.push(...executable!.inputs);
    }
    const harmful = collisions.find((each) => !isLayering(each) || program.has(each.first) || program.has(each.second));
    if (harmful) planner.refuse(job, 'input-collision', LIST, collisionInWords(harmful, false));
    else if (collisions[0]) planner.refuse(job, 'input-layers', LIST, collisionInWords(collisions[0], true), 'info');
  }
}
