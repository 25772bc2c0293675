// The words of a command that may be files. Only the disk can tell.
import { isUrl } from '../../submit/paths.ts';
import { commandName, mainFileOf } from '../program/interpreters.ts';
import { verbOf, type ShellCommand } from './commands.ts';
import { splitCommandLine, type Shell } from './words.ts';

export interface NamedFile {
  path: string;
  /** A response file holds more arguments. An implied one is not spelled out, so no argument changes when it is sent. */
  role: 'input' | 'result' | 'new-folder' | 'response' | 'implied';
}

/** What may stand before a file in one argument: `@`, `--mesh=`, `/in:` or `job=`. */
const lead = /^(?:@|-{0,2}[\w.-]+=|[-/][\w-]+:(?![\\/]{2}))?/;

export const outputOption = /^(?:-o|>|[-/]*(?:out|log|save|result)[\w-]*)$/i;

export function fileIn(argument: string): string | undefined {
  const path = argument.replace(lead, '');
  const isName = /^[^-<>|"][^<>|"]*$/.test(path) && /[\p{L}*]/u.test(path) && !/^\/\w{0,2}$/.test(path);
  return isName && !isUrl(path) ? path : undefined;
}

export function namedFiles(args: readonly string[]): NamedFile[] {
  return args.flatMap((argument, index): NamedFile[] => {
    const path = fileIn(argument);
    if (!path) return [];
    const option = path === argument ? /^[-/].*/.exec(args[index - 1] ?? '')?.[0] : argument.slice(0, -path.length - 1);
    return [
      { path, role: argument.startsWith('@') ? 'response' : outputOption.test(option ?? '') ? 'result' : 'input' },
    ];
  });
}

/** The files that a program finds from a shorter name, as Abaqus finds wing.inp from `job=wing`. */
export function impliedFiles(program: string, args: readonly string[]): NamedFile[] {
  const name = commandName(program).toLowerCase();
  const after = (option: RegExp): string[] => args.filter((_, index) => option.test(args[index - 1] ?? ''));
  const main = mainFileOf(program, args);
  const paths = main && main.file !== args[main.index] ? [main.file] : [];
  if (/^py/.test(name)) {
    paths.push(...after(/^-m$/).flatMap((module) => [module.split('.')[0]!, `${module}.py`]));
  } else if (/^(?:abaqus|abq\d|ccx)/.test(name)) {
    paths.push(...namedFiles(args).flatMap(({ path }) => ['inp', 'for', 'f'].map((ending) => `${path}.${ending}`)));
  } else if (name === 'matlab') {
    const words = args[main?.index ?? -1]?.match(/'[\w. -]+'|[A-Za-z]\w*/g) ?? [];
    paths.push(...words.map((word) => (word.startsWith("'") ? word.slice(1, -1) : `${word}.m`)));
  } else if (/^mpi(?:run|exec)$/.test(name)) {
    paths.push(...namedFiles(args).map(({ path }) => `${path}.exe`));
  } else if (name === 'java' && !args.includes('-jar')) {
    paths.push('*.class', ...after(/^--?(?:cp|class-?path)$/).flatMap((list) => list.split(/;|:(?![\\/])/)));
    paths.push(...args.flatMap((word) => /^([a-z]\w*)\.(?:\w+\.)*[A-Z]\w*$/.exec(word)?.[1] ?? []));
  } else if (/^(?:(?:ba)?sh|powershell|pwsh)$/.test(name)) {
    paths.push(
      ...after(/^-(?:l?c|command)$/i).flatMap((text) =>
        namesInScript(text, name.endsWith('wsh') ? 'powershell' : 'posix'),
      ),
    );
  }
  return paths.filter((path) => path !== '.').map((path) => ({ path, role: 'implied' }));
}

/** The files that a loop goes through, as patterns: those of `for %f in (*.dat)`, and of `case$i.dat` in its body. */
export function loopedFiles(command: ShellCommand): NamedFile[] {
  const isHead = /^for(?:each)?$/.test(verbOf(command));
  const written = command.words.filter((_, index) => outputOption.test(command.words[index - 1]?.text ?? ''));
  return command.words
    .filter((word) => !written.includes(word))
    .flatMap(({ text }) => {
      const pattern = text.replace(/\$\{\w+\}|\$\w+|%\w+%|%%(?:~\w)?[a-z]/gi, '*');
      const paths = isHead ? pattern.split(/[\s(),'"]+/) : pattern === text ? [] : [fileIn(pattern) ?? ''];
      return paths.filter((path) => /\.\w+$/.test(path)).map((path): NamedFile => ({ path, role: 'implied' }));
    });
}

/** The names beside a script or a response file that it may read or run. */
export function namesInScript(script: string, shell: Shell): string[] {
  const tokens = script.split(/\r?\n/).flatMap((line) => splitCommandLine(line, shell) ?? []);
  const isWritten = (index: number): boolean =>
    tokens[index - 1]?.kind === 'operator' && tokens[index - 1]!.text.includes('>');
  const written = new Set(tokens.filter((_, index) => isWritten(index)).map(({ text }) => text));
  const words = tokens.filter(({ kind, text }) => kind === 'word' && !written.has(text)).map(({ text }) => text);
  const names = namedFiles(words).map(({ path }) => path.replace(/^\.[\\/]/, '').split(/[\\/]/)[0]!);
  const bare = [...new Set(names)].filter((name) => /^(?!\.\.?$)[^:*?$%]+$/.test(name));
  return shell === 'cmd'
    ? bare.flatMap((name) => (name.includes('.') ? name : [name, `${name}.exe`, `${name}.bat`]))
    : bare;
}

/** A word that is plainly a relative Windows path, with the slashes that Linux reads. */
export function withSlashes(argument: string): string {
  const path = fileIn(argument) ?? '';
  const isPath = /^(?:[\p{L}\w .$()*-]+\\)+(?:[\p{L}\w .$()*-]{2,})?$/u.test(path);
  return isPath ? argument.slice(0, -path.length) + path.replaceAll('\\', '/') : argument;
}
