import { basename, isUrl } from '../submit/paths.ts';
import { splitCommandLine } from './command-line-words.ts';
import type { CommandLine } from './command-line.ts';

/** Part of a command that may be a file. Only the disk can tell. */
export interface NamedFile {
  path: string;
  isResponseFile: boolean;
}

/** What may stand before a file in one argument: `@`, `--mesh=`, `/in:` or `job=`. */
const lead = /^(?:@|-{0,2}[\w.-]+=|[-/][\w-]+:(?![\\/]{2}))?/;

function fileIn(argument: string): NamedFile | undefined {
  const path = argument.replace(lead, '');
  const isName = /^[^-*?<>|"][^*?<>|"]*$/.test(path) && /\p{L}/u.test(path) && !/^\/\w{0,2}$/.test(path);
  return isName && !isUrl(path) ? { path, isResponseFile: argument.startsWith('@') } : undefined;
}

export function namedFiles(args: readonly string[]): NamedFile[] {
  const files = args.flatMap((argument) => fileIn(argument) ?? []);
  return [...new Map(files.map((file) => [file.path, file])).values()];
}

export function filesInResponse(text: string, line: CommandLine): NamedFile[] {
  const words = splitCommandLine(text, line.shell)?.filter(({ kind }) => kind === 'word') ?? [];
  return namedFiles(words.map((word) => word.text));
}

/** Inputs arrive side by side in the job's folder, so an argument must name a sent file without its path. */
export function argumentAtTheJob(argument: string, sent: readonly string[]): string {
  const path = fileIn(argument)?.path;
  return path && sent.includes(path) ? argument.slice(0, -path.length) + basename(path, 'win32') : argument;
}
