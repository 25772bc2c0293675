// What the disk says about pasted commands: where they run, what they need sent, and what the job must call each file.
import { glob } from '../../submit/jobs/glob.ts';
import { dirname, isAbsolute, isBatchFile, isInside, relative, resolve } from '../../submit/paths.ts';
import { Lookup, type FileStat, type Need, type World } from '../../submit/world.ts';
import {
  extensionOf,
  fileName,
  interpreterFor,
  isOwnInterpreter,
  isWellKnown,
  mainFileOf,
} from '../program/interpreters.ts';
import type { System } from '../program/launcher.ts';
import { modulesOf } from '../program/modules.ts';
import { looksInstalled, type ProgramPlace } from '../program/program.ts';
import { homeFolder, isNowhere, verbOf, type ShellCommand } from './commands.ts';
import { fileIn, impliedFiles, loopedFiles, namedFiles, namesInScript, type NamedFile } from './files.ts';
import { activation, type Pasted } from './paste.ts';
import { isBuiltIn, systemOfVerb } from './text.ts';
import type { Shell } from './words.ts';

export interface SurveyedFile {
  /** From the survey's folder, where it is inside that. */
  path: string;
  /** Absent if it was not found. */
  stat?: FileStat;
  isSuggested: boolean;
}

/** What a path in a command must become, provided that `file`, if any, is sent. */
export interface Renaming {
  name: string;
  file?: string;
}

export interface SurveyedCommand {
  /** From the survey's folder. Empty for that one. */
  folder: string;
  /** Its program as it is on disk, with the extension that Windows lets one leave out. */
  program?: string;
  /** By the path as the command has it. */
  arrivals: Map<string, Renaming>;
}

export interface Survey {
  /** The folder that the job's own stands for. */
  folder: string;
  /** The one that the text names instead, and that is not on this computer. */
  lostFolder?: string;
  commands: SurveyedCommand[];
  files: SurveyedFile[];
  /** Scripts and programs that the commands run, and that were not found. */
  absent: string[];
  /** Those in `folder` that results are written into. */
  resultFolders: string[];
  /** Of the program, where there is just one. */
  program: { path: string; isHere: boolean; place: ProgramPlace };
  /** The system that the commands are for, where they show it. */
  system?: System;
  needs: Need[];
}

export interface Whereabouts {
  /** The user has said where the commands run. */
  chosen?: string;
  /** The job has no folder yet, so that its program's may as well be it. */
  isHomeless?: boolean;
}

const LARGEST_FILE_READ = 64 * 1024;
const MOST_MATCHES = 200;
const looksLikeFile = (path: string): boolean => /^[^*?()]*\.[a-z]\w{0,7}$/i.test(path.replace(/\$\(\w+\)/g, 'x'));
const scriptShells: Record<string, Shell> = { bat: 'cmd', cmd: 'cmd', sh: 'posix' };

class Surveyor {
  readonly disk: Lookup;
  readonly files = new Map<string, SurveyedFile>();
  readonly absent = new Set<string>();
  readonly resultFolders = new Set<string>();
  readonly #world: World;
  readonly #pasted: Pasted;
  readonly #written = new Set<string>();
  root: string;

  constructor(pasted: Pasted, world: World) {
    this.#pasted = pasted;
    this.#world = world;
    this.disk = new Lookup(world);
    this.root = world.folder;
  }

  at(folder: string, path: string): string {
    const { platform } = this.#world;
    const home = homeFolder.test(path) && this.disk.env(platform === 'win32' ? 'USERPROFILE' : 'HOME');
    return resolve(folder, home ? path.replace(homeFolder, () => home) : path, platform);
  }

  /** A macro stands for any name. */
  #matches(absolute: string): string[] {
    if (!/[*?]|\$\(/.test(absolute)) return this.disk.stat(absolute) ? [absolute] : [];
    const pattern = absolute.replace(/\[/g, '[[]').replace(/\$\(\w+\)/g, '*');
    return (glob(pattern, this.#world, this.disk) ?? []).map((path) => this.at(this.root, path));
  }

  #offer(absolute: string, isSuggested: boolean, found: string = absolute): string {
    const { platform } = this.#world;
    const path = isInside(this.root, absolute, platform) ? relative(this.root, absolute, platform) : absolute;
    const stat = this.disk.stat(found) ?? undefined;
    if (path && !this.files.get(path)?.isSuggested) this.files.set(path, { path, stat, isSuggested });
    return path;
  }

  /** A script's commands keep their paths, so what is inside a subfolder travels with that folder. */
  #topOf(absolute: string): string | undefined {
    const { platform } = this.#world;
    if (!isInside(this.root, absolute, platform)) return undefined;
    return this.at(this.root, relative(this.root, absolute, platform).split(/[\\/]/)[0]!);
  }

  /** Offers what a script imports or names, and a response file lists. */
  #companions(absolute: string, folder: string, shell: Shell | undefined = scriptShells[extensionOf(absolute)]): void {
    const { platform } = this.#world;
    const stat = this.disk.stat(absolute);
    const beside = dirname(absolute, platform);
    const isPackage = stat?.kind === 'folder' && this.disk.names(absolute)?.includes('__main__.py');
    const modules = modulesOf(fileName(absolute), beside, { disk: this.disk, platform }, isPackage ? 'py' : undefined);
    const isReadable = shell && stat?.kind === 'file' && stat.bytes <= LARGEST_FILE_READ;
    const named = isReadable ? namesInScript(this.disk.text(absolute) ?? this.disk.head(absolute) ?? '', shell) : [];
    for (const path of [
      ...modules.map((name) => this.at(beside, name)),
      ...named.map((name) => this.at(folder, name)),
    ]) {
      const sent = (!this.#pasted.line && this.#topOf(path)) || path;
      const count = this.files.size;
      if (path === absolute || !this.disk.stat(path)) continue;
      this.#offer(sent, true);
      if (this.files.size > count && named.length > 0) this.#companions(path, folder);
    }
  }

  /** Whether the commands themselves make it, or a folder that it is in. */
  #isMade(absolute: string): boolean {
    return [...this.#written].some((path) => isInside(path, absolute, this.#world.platform));
  }

  #result(absolute: string, isNewFolder: boolean): void {
    const { platform } = this.#world;
    const folder = this.disk.stat(absolute)?.kind === 'folder' ? absolute : dirname(absolute, platform);
    const way = isInside(this.root, folder, platform) && relative(this.root, folder, platform);
    if (way && !isNewFolder && !this.#isMade(folder) && this.disk.stat(folder)) this.resultFolders.add(way);
    if (absolute !== this.root) this.#written.add(absolute);
  }

  #file({ path, role }: NamedFile, folder: string, isMain: boolean): Renaming | undefined {
    const { platform } = this.#world;
    const { line, shell } = this.#pasted;
    const absolute = this.at(folder, path);
    const isVaried = absolute.includes('$(');
    const isWhole = isAbsolute(path) || homeFolder.test(path);
    if ((looksInstalled(absolute) && !looksInstalled(folder)) || activation.test(path)) return undefined;
    if (role === 'result' || role === 'new-folder') this.#result(absolute, role === 'new-folder');
    const isResult = this.#isMade(absolute);
    // A macro that is a whole word may be a number as well as a name.
    const matches = /^\$\(\w+\)$/.test(path) ? [] : this.#matches(absolute).slice(0, MOST_MATCHES);
    const top = !line || role === 'implied' ? this.#topOf(absolute) : undefined;
    const isWild = /[*?]/.test(top ?? absolute);
    const isSuggested = (isMain || matches.length > 0) && !isResult;

    let file: string | undefined;
    if (isWild) for (const match of matches) file = this.#offer((top && this.#topOf(match)) ?? match, true);
    else if (top && top !== absolute && this.#matches(top).length > 0)
      this.#offer(top, !isResult, this.#matches(top)[0]);
    else if (matches.length > 0 || isMain || (line && role !== 'implied' && looksLikeFile(path)))
      file = this.#offer(absolute, isSuggested, matches[0]);
    if (isSuggested && !isVaried && !isWild)
      this.#companions(absolute, folder, role === 'response' ? shell : undefined);

    if (role === 'implied') return undefined;
    if (top) return isWhole ? { name: relative(folder, absolute, platform) || '.' } : undefined;
    const name = relative(folder, this.at(this.root, fileName(absolute)), platform);
    if (isWhole && dirname(absolute, platform) === folder) return { name };
    // A program that another one starts is found only by its ./
    return file && path !== `./${name}` ? { name, file } : undefined;
  }

  #program(typed: string, folder: string): string | undefined {
    if (isWellKnown(typed) && /[\\/]/.test(typed)) return undefined;
    if (looksInstalled(typed) && !this.#pasted.line) return undefined;
    const endings = this.#pasted.shell === 'posix' ? ['', '.exe'] : ['.exe', '.bat', '.cmd', ''];
    const stats = endings.map((ending) => this.disk.stat(this.at(folder, typed + ending)));
    const found = stats.findIndex((stat) => stat?.kind === 'file');
    return found < 0 ? undefined : typed + endings[found];
  }

  command(command: ShellCommand, folder: string): SurveyedCommand {
    const { line, shell } = this.#pasted;
    const [typed = '', ...args] = command.words.map(({ text }) => text);
    const program = typed && !isBuiltIn(verbOf(command), shell) ? this.#program(typed, folder) : undefined;
    const main = mainFileOf(typed, args);
    const streams = command.redirections.flatMap(({ operator, target }): NamedFile[] =>
      !target || isNowhere(target.text) || operator.startsWith('<<')
        ? []
        : [{ path: target.text, role: operator === '<' ? 'input' : 'result' }],
    );
    const makes = /^(?:mkdir|md)$/.test(verbOf(command));
    const named: NamedFile[] = [
      ...(program && (!line || interpreterFor(program)) ? [{ path: program, role: 'input' as const }] : []),
      ...namedFiles(args).map((file) => (makes ? { ...file, role: 'new-folder' as const } : file)),

      ...impliedFiles(typed, args),
      ...(line ? [] : loopedFiles(command)),
      ...(line ? [] : streams),
    ];
    const arrivals = new Map<string, Renaming>();
    for (const file of named) {
      const isMain = file.path === main?.name && file.path === main.file && main.isCertain && !isAbsolute(file.path);
      const arrival = this.#file(file, folder, isMain);
      if (arrival) arrivals.set(file.path, arrival);
    }
    const isOwnProgram = !program && !isWellKnown(typed) && /^\.[\\/]|\.(?:exe|bat|cmd)$/i.test(typed);
    for (const path of [main?.isCertain && main.file, !line && isOwnProgram && typed]) {
      const absolute = path && !isAbsolute(path) && !/[$%]/.test(path) && this.at(folder, path);
      if (absolute && !folder.includes('$(') && this.disk.stat(absolute) === null && !this.#isMade(absolute))
        this.absent.add(path);
    }
    if (line && program) this.#companions(this.at(folder, program), folder);
    const top = folder !== this.root && this.#topOf(folder);
    const [match] = top && !this.#written.has(top) ? this.#matches(top) : [];
    if (top && match) this.#offer(top, true, match);
    return { folder: relative(this.root, folder, this.#world.platform), program, arrivals };
  }

  /** A Linux program may be called .exe, so its first bytes come before its name. */
  systemOf(command: ShellCommand, { program, folder }: SurveyedCommand): System | undefined {
    const head = (program && this.disk.head(this.at(this.at(this.root, folder), program))) ?? '';
    if (head.startsWith('MZ')) return 'windows';
    if (head.startsWith('\x7FELF')) return 'linux';
    if (head.startsWith('#!') && !isBatchFile(program))
      return interpreterFor(program!)?.start.windows ? undefined : 'linux';
    if (isOwnInterpreter(verbOf(command))) return undefined;
    const verb = program ? fileName(program) : verbOf(command);
    return program && !verb.includes('.') ? undefined : systemOfVerb(verb, this.#pasted.shell);
  }
}

function commonFolder(folders: string[], { platform }: World): string {
  let common = folders[0]!;
  for (const folder of folders) {
    // A folder that differs from job to job is sent, and the script goes into it.
    while ((common.includes('$(') || !isInside(common, folder, platform)) && dirname(common, platform) !== common)
      common = dirname(common, platform);
  }
  return common;
}

/** Relative paths start from the world's folder. */
export function surveyPasted(pasted: Pasted, world: World, { chosen, isHomeless }: Whereabouts = {}): Survey {
  const { platform } = world;
  const { line, shell } = pasted;
  const surveyor = new Surveyor(pasted, world);
  const typed = line?.program ?? '';
  const leading = line && isHomeless ? (isWellKnown(typed) || looksInstalled(typed) ? line.args : [typed]) : [];
  const own = leading.find(
    (path) => isAbsolute(path) && !looksInstalled(path) && surveyor.disk.stat(path)?.kind === 'file',
  );
  const start = own ? dirname(own, platform) : world.folder;
  const only = line && pasted.commands.find(({ words }) => words.length > 0);
  const commands = only ? [only] : pasted.commands;
  const named = commands.map(({ folders }) => folders.reduce((folder, next) => surveyor.at(folder, next), start));
  const working = named.filter((_, index) => commands[index]!.words.length > 0);
  const common = commonFolder(working, world);
  const isLost = !chosen && common !== start && surveyor.disk.stat(common) === null;
  const root = (surveyor.root = chosen ?? (isLost ? start : common));

  const surveyed = commands.map((command, index) => {
    const way = isInside(common, named[index]!, platform) ? relative(common, named[index]!, platform) : '';
    return surveyor.command(command, resolve(root, way, platform));
  });
  const systems = commands.map((command, index) => surveyor.systemOf(command, surveyed[index]!));
  const shellSystem = shell === 'posix' ? 'linux' : 'windows';
  const isMixed = systems.includes('windows') && systems.includes('linux');
  const found = surveyed[0]!.program;
  const isOnPath = /^[^\\/]+$/.test(typed) && !interpreterFor(typed) && !/\.(?:exe|bat|cmd)$/i.test(typed);
  const isInstalled = looksInstalled(typed) || (!found && (isOnPath || isWellKnown(typed) || isAbsolute(typed)));
  return {
    folder: root,
    lostFolder: isLost ? common : undefined,
    commands: surveyed,
    files: [...surveyor.files.values()],
    absent: [...surveyor.absent],
    resultFolders: [...surveyor.resultFolders],
    program: { path: found ?? typed, isHere: found !== undefined, place: isInstalled ? 'installed' : 'sent' },
    system: pasted.isForOwnShell || isMixed ? shellSystem : systems.find(Boolean),
    needs: surveyor.disk.needs,
  };
}

/** An argument as the job needs it, once the files in `sent` have arrived. */
export function atTheJob(argument: string, { arrivals }: SurveyedCommand, sent: readonly string[]): string {
  const path = fileIn(argument) ?? '';
  const arrival = arrivals.get(path);
  const isMoved = arrival && (arrival.file === undefined || sent.includes(arrival.file));
  return isMoved ? argument.slice(0, -path.length) + arrival.name : argument;
}

export function unsentResultFolders({ resultFolders }: Survey, sent: readonly string[]): string[] {
  return resultFolders.filter((path) => !sent.includes(path.split(/[\\/]/)[0]!));
}
