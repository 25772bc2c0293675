import type { Platform } from '../submit/world.ts';
import { splitCommandLine, type Shell, type Token } from './command-line-words.ts';

/** What a pasted command line does. Every string is plain text. */
export interface CommandLine {
  shell: Shell;
  program: string;
  args: string[];
  environment: { name: string; value: string }[];
  /** Where it runs, if a prompt or a `cd` says. */
  folder?: string;
  input?: string;
  output?: string;
  error?: string;
  /** What will behave differently without a shell. */
  notes: string[];
}

export type CommandLineResult = { ok: true; line: CommandLine } | { ok: false; message: string; scriptFor?: Shell };

const assignment = /^([A-Za-z_]\w*)=([^]*)$/;
const windowsProgram = /\.(exe|bat|cmd|com)$/i;
// Unlike `C:\solve.exe x>out`, a prompt names no program before its `>`.
export const windowsPrompt = /^(?:PS )?(?![^>]*\.(?:exe|bat|cmd)\b)([A-Z]:\\[^<>|"\r\n]*)(?<!\s|\s2)>\s*/i;
export const posixPrompt = /^(?:\S+@\S+)?\$ +/;
const useScript = 'Perch can make a script of it.';

/** People paste Linux commands on Windows and the other way round, so the text decides where it can. */
function guessShell(text: string, platform: Platform): Shell {
  if (/^"?([A-Za-z]:\\|\\\\|\.\.?\\)|^(@?echo off|set |call |cd \/d |& )|\^[ \t]*\r?\n/i.test(text)) return 'cmd';
  if (/^(\S+|"[^"]+")(?<=\.(exe|bat|cmd)"?)(\s|$)/i.test(text) && !/^\.?\//.test(text)) return 'cmd';
  if (/^['"]?(\.{0,2}\/|~\/)|^(export |\w+=)|\s\\[ \t]*\r?\n/.test(text)) return 'posix';
  if (/[\s"=][A-Za-z]:\\|\w\\\w|%\w+%/.test(text.replace(/'[^']*'/g, ''))) return 'cmd';
  if (/\s'[^']*'(\s|$)/.test(text)) return 'posix';
  return platform === 'win32' ? 'cmd' : 'posix';
}

function commandsOf(tokens: Token[]): Token[][] {
  const commands: Token[][] = [[]];
  for (const token of tokens) {
    if (token.kind === 'operator' && ['\n', ';', '&', '&&'].includes(token.text)) commands.push([]);
    else commands.at(-1)!.push(token);
  }
  return commands.filter((command) => command.length > 0);
}

function takeAssignments(words: string[], line: CommandLine): void {
  for (let match; (match = assignment.exec(words[0] ?? '')); words.shift()) {
    line.environment.push({ name: match[1]!, value: match[2]! });
  }
}

/** Takes in a command that only prepares for the program, such as `set` or `cd`. False if it is something else. */
function takePreparation([first = '', ...rest]: string[], line: CommandLine): boolean {
  const verb = first.toLowerCase().replace(/^@/, '');
  if (verb === 'set') takeAssignments([rest.join(' ')], line);
  else if (verb === 'export') takeAssignments(rest, line);
  else if (verb === 'cd') line.folder = rest.filter((word) => word.toLowerCase() !== '/d').join(' ');
  else return ['rem', 'pause'].includes(verb) || verb.startsWith('::') || (verb === 'echo' && rest[0] === 'off');
  return true;
}

/** Moves redirections into the line, and returns the words that are left, or what is wrong. */
function takeRedirections(tokens: Token[], line: CommandLine): string[] | string {
  const words: string[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const { kind, text } = tokens[index]!;
    if (kind === 'word') words.push(text);
    else if (text === '2>&1') line.error = line.output;
    else if (text.endsWith('>&2')) line.output = line.error;
    else if (/[|]|<</.test(text))
      return `HTCondor runs one program, without a shell, so ${text} won't work. ${useScript}`;
    else {
      const target = tokens[++index];
      if (target?.kind !== 'word') return `Give a file name after ${text}.`;
      const file = /^(nul|\/dev\/null)$/i.test(target.text) ? undefined : target.text;
      if (text === '<') line.input = file;
      if (/^[1&]?>/.test(text)) line.output = file;
      if (/^[2&]>/.test(text)) line.error = file;
      if (text.endsWith('>>')) line.notes.push(`${target.text} will be replaced by each run, not added to.`);
    }
  }
  return words;
}

/** Windows finds `C:\Program Files\x\solve.exe` even without quotes. */
function takeProgram(words: string[], shell: Shell): string {
  const cutShort = shell === 'cmd' && /^[A-Za-z]:\\[^.]*$/.test(words[0]!);
  const last = words.findIndex((word) => windowsProgram.test(word));
  const rest = words.slice(1, last + 1).join(' ');
  const joins = cutShort && last > 0 && /^[^-/:][^:]*\\/.test(rest);
  return words.splice(0, joins ? last + 1 : 1).join(' ');
}

function shellNotes(line: CommandLine): string[] {
  const words = [line.program, ...line.args, ...line.environment.map(({ value }) => value)];
  const variable = words.join(' ').match(line.shell === 'cmd' ? /%\w+%/ : /\$\{?[A-Za-z_]\w*\}?/)?.[0];
  const wildcard = line.shell === 'posix' ? line.args.find((word) => /^\S*\*\S*\.\w+$|\/\*$/.test(word)) : undefined;
  return [
    ...(variable ? [`${variable} stays as it is, since no shell fills it in. Type its value instead.`] : []),
    ...(wildcard ? [`${wildcard} stays as it is, since no shell expands it. Name the files instead.`] : []),
  ];
}

/** Word and e-mail curl quotes and harden spaces. */
export const asTyped = (pasted: string): string => pasted.replace(/[“”]/g, '"').replaceAll('\u00a0', ' ').trim();

/** Reads a command as it is typed at a Windows or POSIX prompt, or kept in a short script. */
export function parseCommandLine(pasted: string, platform: Platform): CommandLineResult {
  const typed = asTyped(pasted);
  const folder = windowsPrompt.exec(typed)?.[1];
  const text = typed.replace(folder ? windowsPrompt : posixPrompt, '');
  const shell = folder ? 'cmd' : guessShell(text, platform);
  const tokens = splitCommandLine(text, shell);
  if (!tokens) return { ok: false, message: 'A quote is opened and never closed. Add the closing one.' };

  const line: CommandLine = { shell, program: '', args: [], environment: [], folder, notes: [] };
  for (const command of commandsOf(tokens)) {
    const words = takeRedirections(command, line);
    if (typeof words === 'string')
      return { ok: false, message: words, scriptFor: words.endsWith(useScript) ? shell : undefined };
    if (takePreparation(words, line)) continue;
    takeAssignments(words, line);
    while (/^(call|nohup|env|time)$/i.test(words[0] ?? '')) {
      words.shift();
      takeAssignments(words, line);
    }
    if (words.length === 0) continue;
    if (line.program)
      return {
        ok: false,
        message: `This is more than one command, and a job runs one. ${useScript}`,
        scriptFor: shell,
      };
    line.program = takeProgram(words, shell);
    line.args = words;
  }
  if (!line.program)
    return { ok: false, message: 'There is no program here. Start with its name, as in solve.exe wing.dat.' };
  line.notes.push(...shellNotes(line));
  return { ok: true, line };
}
