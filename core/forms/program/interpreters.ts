// The programs that run scripts, and what some well-known programs need in order to run unattended.
import { basename } from '../../submit/paths.ts';
import type { System } from './launcher.ts';

export interface Interpreter {
  name: string;
  extension: string;
  /** Its names, less any folder and `.exe`. */
  programs: RegExp;
  /** The words before a script. A bare name is looked for on the PATH. */
  start: Partial<Record<System, string[]>>;
}

const system32 = 'C:\\Windows\\System32';
const onBoth = (...words: string[]): Interpreter['start'] => ({ windows: words, linux: words });

const matlab: Interpreter = {
  name: 'MATLAB',
  extension: 'm',
  programs: /^matlab$/,
  start: { windows: ['matlab', '-wait', '-batch'], linux: ['matlab', '-batch'] },
};

const interpreters: Interpreter[] = [
  {
    name: 'Python',
    extension: 'py',
    programs: /^(?:py|python[\d.]*w?)$/,
    start: { windows: ['C:\\Windows\\py.exe', '-3', '-u'], linux: ['python3', '-u'] },
  },
  matlab,
  { name: 'R', extension: 'r', programs: /^(?:rscript|r)$/, start: onBoth('Rscript') },
  { name: 'Java', extension: 'jar', programs: /^java$/, start: onBoth('java', '-jar') },
  {
    name: 'PowerShell',
    extension: 'ps1',
    programs: /^(?:powershell|pwsh)$/,
    start: {
      windows: [
        `${system32}\\WindowsPowerShell\\v1.0\\powershell.exe`,
        '-NoProfile',
        '-ExecutionPolicy',
        'Bypass',
        '-File',
      ],
      linux: ['pwsh', '-NoProfile', '-File'],
    },
  },
  {
    name: 'cscript',
    extension: 'vbs',
    programs: /^cscript$/,
    start: { windows: [`${system32}\\cscript.exe`, '//Nologo'] },
  },
  { name: 'Node.js', extension: 'js', programs: /^node$/, start: onBoth('node') },
  { name: 'Perl', extension: 'pl', programs: /^perl$/, start: onBoth('perl') },
  { name: 'Ruby', extension: 'rb', programs: /^ruby$/, start: onBoth('ruby') },
  { name: 'Julia', extension: 'jl', programs: /^julia$/, start: onBoth('julia') },
  { name: 'Tcl', extension: 'tcl', programs: /^tclsh[\d.]*$/, start: onBoth('tclsh') },
  { name: 'bash', extension: 'sh', programs: /^(?:ba)?sh$/, start: { linux: ['bash'] } },
];

export const fileName = (path: string): string => basename(path, 'win32');
export const extensionOf = (path: string): string => /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
export const stemOf = (path: string): string => fileName(path).replace(/\.\w+$/, '');

/** A program's name as it is typed at a prompt. */
export const commandName = (program: string): string => fileName(program).replace(/\.(?:exe|bat|cmd)$/i, '');

export function interpreterFor(script: string): Interpreter | undefined {
  return interpreters.find(({ extension }) => extension === extensionOf(script));
}

export function interpreterNamed(program: string): Interpreter | undefined {
  return interpreters.find(({ programs }) => programs.test(commandName(program).toLowerCase()));
}

const abaqus = /^(?:abaqus|abq\d\w*)$/i;

/** Whether it is a program that is installed, never one of the user's own. */
export const isWellKnown = (program: string): boolean =>
  Boolean(interpreterNamed(program)) || abaqus.test(commandName(program));

/** The file that a program is there to run: an interpreter's script, or a solver's input deck. */
export interface MainFile {
  file: string;
  /** Of the argument that names it. */
  index: number;
  /** How the argument spells it, which may leave out the extension, and where in the argument that is. */
  name: string;
  offset: number;
  /** False where the name may as well be something that the program has built in, or a file that it writes. */
  isCertain: boolean;
}

/** The names that Perch's templates use for a file of the user's. */
export const isPlaceholder = (file: string): boolean => /^(?:script\.(?:py|R)|analyse\.m|model\.inp)$/.test(file);

/** MATLAB takes one statement, so a script's arguments are written as those of a call. */
export function scriptWords(script: string, args: readonly string[]): string[] {
  if (interpreterFor(script) !== matlab) return [script, ...args];
  const values = args.map((word) =>
    /^(?:[-+]?[\d.]+(?:e[-+]?\d+)?|\$\(\w+\))$/i.test(word) ? word : `'${word.replaceAll("'", "''")}'`,
  );
  return [stemOf(script) + (values.length > 0 ? `(${values.join(',')})` : '')];
}

const matlabsOwn =
  /^(?:addpath|bench|cd|clc|clear|disp|eval|exit|feval|for|fprintf|if|license|load|quit|run\w*|sim|tic|try|ver|version)$/;

function matlabScript(args: readonly string[]): MainFile | undefined {
  const index = args.findIndex((word) => /^-(?:batch|r)$/.test(word)) + 1;
  const [all = '', run, called] = /^\s*(?:run[( ]\s*['"]?([^'");]+)|([A-Za-z]\w*))/.exec(args[index] ?? '') ?? [];
  const name = run ?? called;
  if (!index || !name) return undefined;
  const isCall = /^\s*(?:[(;,]|$)/.test(args[index]!.slice(all.length)) && !matlabsOwn.test(name);
  return {
    file: name.replace(/(?:\.m)?$/, '.m'),
    index,
    name,
    offset: all.length - name.length,
    isCertain: Boolean(run) || isCall,
  };
}

function abaqusDeck(args: readonly string[]): MainFile | undefined {
  const input = args.findIndex((word) => /^inp(?:ut)?=./i.test(word));
  const index = input >= 0 ? input : args.findIndex((word) => /^j(?:ob)?=./i.test(word));
  if (index < 0 || !args[0]!.includes('=')) return undefined;
  const offset = args[index]!.indexOf('=') + 1;
  const name = args[index]!.slice(offset);
  return { file: name.replace(/(?:\.inp)?$/i, (ending) => ending || '.inp'), index, name, offset, isCertain: true };
}

export function mainFileOf(program: string, args: readonly string[]): MainFile | undefined {
  const interpreter = interpreterNamed(program);
  if (interpreter === matlab) return matlabScript(args);
  if (abaqus.test(commandName(program))) return abaqusDeck(args);
  const end = args.findIndex((word) => interpreter && /^-(?:[cem]|cp|classpath|command)$/i.test(word));
  const index = args
    .slice(0, end < 0 ? undefined : end)
    .findIndex((word) => extensionOf(word) === (interpreter?.extension ?? 'inp') && !/^-|=/.test(word));
  const file = args[index];
  return file
    ? { file, index, name: file, offset: 0, isCertain: Boolean(interpreter) || isPlaceholder(file) }
    : undefined;
}

/** The argument that named `main`, made to name another file. */
export function naming(argument: string, { file, name, offset }: MainFile, other: string): string {
  return (
    argument.slice(0, offset) + (name === file ? fileName(other) : stemOf(other)) + argument.slice(offset + name.length)
  );
}

/** Whether it is an interpreter that only this computer has: one in a virtual environment, or in a Windows user's folder. */
export function isOwnInterpreter(program: string): boolean {
  const isOwn = /^[a-z]:[\\/]Users[\\/]|^(?![a-z]:|[\\/]).*(?:Scripts|bin)[\\/]python|env[\\/]Scripts[\\/]/i.test(
    program,
  );
  return isOwn && interpreterNamed(program) !== undefined;
}

export interface Adapted<Word> {
  program: string;
  args: Word[];
  notes: string[];
}

/** Makes a command one that the system has, and that waits for its work and passes on how that ended. */
export function adapted<Word extends { text: string }>(
  program: string,
  given: readonly Word[],
  system: System,
  word: (text: string) => Word,
): Adapted<Word> {
  const name = commandName(program).toLowerCase();
  const has = (pattern: RegExp): boolean => given.some(({ text }) => pattern.test(text));
  const result = { program, args: [...given], notes: [] as string[] };
  if (isOwnInterpreter(program)) {
    result.program = commandName(program);
    result.notes.push(
      `${program} is yours alone, so the job uses the machines' ${name}. They must have the packages that it needs.`,
    );
  }
  const isOnPath = result.program === fileName(result.program);
  if (isOnPath && system === 'linux') result.program = result.program.replace(/\.exe$/i, '');
  if (isOnPath && system === 'linux' && /^py(?:thon)?$/.test(name)) {
    const version = name === 'py' ? /^-([23](?:\.\d+)?)(?:-\d+)?$/.exec(given[0]?.text ?? '')?.[1] : undefined;
    if (version) result.args.shift();
    result.program = `python${version ?? 3}`;
    result.notes.push(`On Linux it runs as ${result.program}, since many machines have no ${name}.`);
  } else if (isOnPath && system === 'windows' && name === 'python3') {
    result.program = 'python';
    result.notes.push('On Windows it runs as python, since few machines have python3.');
  } else if (name === 'matlab') {
    result.args = result.args.filter(({ text }) => system === 'windows' || text !== '-wait');
    if (system === 'windows' && !has(/^-wait$/)) result.args.unshift(word('-wait'));
    if (has(/^-r$/)) {
      result.args = result.args.map((each) => (each.text === '-r' ? word('-batch') : each));
      result.notes.push('-r becomes -batch, so that MATLAB ends by itself, and an error gives an exit code.');
    }
  } else if (/^(?:powershell|pwsh)$/.test(name) && !has(/^-c(?:ommand)?$/i) && has(/\.ps1$/i)) {
    // Only -File passes on the script's own exit code, and Windows runs no script unless told to.
    const script = given.findIndex(({ text }) => extensionOf(text) === 'ps1');
    if (!has(/^-f(?:ile)?$/i)) result.args.splice(script, 0, word('-File'));
    if (system === 'windows' && !has(/^-e[px]\w*$/i)) result.args.unshift(word('-ExecutionPolicy'), word('Bypass'));
  } else if (abaqus.test(name) && /^-?\w+=|^-j/.test(given[0]?.text ?? '')) {
    if (has(/^-?j(?:ob)?(?:=|$)/i) && !has(/^-?int(?:er\w*)?$/i)) {
      result.args = [...result.args.filter(({ text }) => !/^-?back(?:ground)?$/i.test(text)), word('interactive')];
      result.notes.push(
        'interactive is added. Without it Abaqus returns at once, and the job ends before the analysis.',
      );
    }
  }
  return result;
}
