// Pasted text as it was typed: without prompts or a word processor's changes, and with the shell that it is for.
import type { Platform } from '../../submit/world.ts';
import { plural } from '../../words.ts';
import type { System } from '../program/launcher.ts';
import type { Shell } from './words.ts';

export interface TypedText {
  text: string;
  shell: Shell;
  /** Where the first prompt says that it ran. */
  folder?: string;
  notes: string[];
}

/** Each may follow the name of an environment, such as `(base)`. */
const prompts = (
  [
    ['powershell', /PS(?: (?:[\w.\\]+::)?([^<>|"\n]+))?> */],
    // Unlike `C:\solve.exe x>out`, a prompt names no program before its `>`.
    ['cmd', /(?![^>\n]*\.(?:exe|bat|cmd)\b)([A-Za-z]:\\[^<>|"\n]*)(?<!\s|\s2)> */],
    ['posix', /[\w.-]+@[\w.-]+: ?([~/][^$#\n]*?) ?[$#>](?: +|$)/],
    ['posix', /(?:\[[\w.-]+@[^\]\n]*\] ?[$#]|[\w.-]+@[\w.-]+(?: \S+)? ?[$%]|\w*sh-[\d.]+[$#]|[$%❯])(?: +|$)/],
  ] as const
).map(([shell, { source }]) => ({ shell, pattern: new RegExp(`^ *(?:\\([\\w. -]+\\) )*${source}`) }));

const cmdlet =
  /(?:Add|Clear|Compress|Convert\w*|Copy|Expand|Export|ForEach|Format|Get|Import|Invoke|Join|Measure|Move|New|Out|Pop|Push|Remove|Rename|Select|Set|Sort|Start|Tee|Test|Wait|Where|Write)-[A-Z]\w+/;

const signs = {
  cmd: /(?:^|&& )(?:@echo off|set "?\w+=|set \/|call |cd \/d |rem |for (?:\/\w .*)?%|if (?:not )?(?:exist|errorlevel) )|\^[ \t]*\n|%[a-z_]\w+%|%~/im,
  powershell: new RegExp(`^& |\\$[Ee]nv:|\\s\`[ \\t]*\\n|^\\$\\w+ *=|(?:^|[|;] *)${cmdlet.source}|^foreach *\\(`, 'm'),
  windowsPath: /(?:^|[\s"=])(?:[a-z]:|\.\.?|\\)\\|^(?:cmd(?:\.exe)? \/|start [/"]|py )/im,
  windowsProgram: /^(?:[^\s/]+|"[^"/]+")(?<=\.(?:exe|bat|cmd)"?)(?:\s|$)/im,
  posix: /^['"]?(?:\.{0,2}\/|~\/)|^(?:#!|export |source |set -|\w+=|for \w+ in |(?:ba)?sh )|\s\\[ \t]*\n|\$[A-Z{]|<</m,
};

/** People paste Linux commands on Windows and the other way round, so the text decides where it can. */
function guessShell(text: string, platform: Platform): Shell {
  const emptied = text.replace(/"[^"\n]*"|(?<=^|[\s=])'(?:[^'\n]|'')*'(?=[\s;]|$)/g, (quoted) => quoted[0]!.repeat(2));
  const lessSingleQuoted = text.replace(/'[^'\n]*'/g, "''");
  if (signs.powershell.test(lessSingleQuoted)) return 'powershell';
  if (/^#!|\s\\[ \t]*\n/.test(text)) return 'posix';
  if (signs.cmd.test(lessSingleQuoted)) return 'cmd';
  // cmd.exe knows neither single quotes, the semicolon nor #.
  const isNotCmd = /''|;\s| # /.test(emptied);
  const isWindows =
    signs.windowsPath.test(lessSingleQuoted) || signs.windowsProgram.test(text) || /\w\\\w/.test(emptied);
  if (isWindows) return isNotCmd ? 'powershell' : 'cmd';
  return isNotCmd || signs.posix.test(text) || platform !== 'win32' ? 'posix' : 'cmd';
}

/** Word and e-mail curl quotes, harden spaces and lengthen dashes, and a chat puts code in backticks. */
function straightened(pasted: string): string {
  return pasted
    .replace(/\r\n?/g, '\n')
    .replace(/[\u200b\ufeff]|^```.*$/gm, '')
    .replace(/[\u00a0\u202f]/g, ' ')
    .replace(/[“”„]/g, '"')
    .replace(/‘([^‘’\n]*)’/g, "'$1'")
    .replace(/(?<=\s)[–−](?=\w)/g, '-')
    .replace(/(?<=\s)—(?=\w)/g, '--')
    .trim()
    .replace(/^`([^`\n]+)`$/, '$1');
}

export function asTyped(pasted: string, platform: Platform): TypedText {
  // Git Bash has a line of its own above each prompt.
  const lines = straightened(pasted)
    .split('\n')
    .filter((line) => !/^\S+@\S+ (?:MINGW|MSYS|UCRT)\d* /.test(line));
  const prompt = prompts.find(({ pattern }) => pattern.test(lines[0] ?? ''));
  const folder = prompt?.pattern.exec(lines[0]!)?.[1];
  // In a copy from a terminal, what stands between two prompts is the first command's output.
  const lastPrompt = folder ? lines.findLastIndex((line) => prompt.pattern.test(line)) : 0;
  const isOutput = (line: string, index: number): boolean =>
    index < lastPrompt &&
    line.trim() !== '' &&
    !prompt!.pattern.test(line) &&
    !/^(?:>>?(?: |$)|More\?)/.test(line) &&
    !/[\^`\\] *$/.test(lines[index - 1]!);
  const output = lines.filter(isOutput).length;
  const notes = output ? [`Left out, as what a command printed: ${plural(output, 'line')} with no prompt.`] : [];
  const text = lines
    .filter((line, index) => !isOutput(line, index))
    .map((line) => (prompt ? line.replace(prompt.pattern, '') : line))
    .join('\n')
    .replace(/^> +/, '')
    .replace(/(?<=\^ *\n)More\? ?|(?<=[`|{] *\n)>> ?|(?<=\\ *\n)> (?=-)/g, '')
    .replace(/(?<=\n)>>?(?: |$)/gm, (continuation) => (prompt ? '' : continuation))
    // No command starts with an option, so such a line was wrapped.
    .replace(/(?<![\^`\\] *)\n\s*(?=--?[a-z]|\/[a-z]\w*(?:[ :]|$))/gim, (wrap, at: number, all: string) =>
      all.slice(0, at).includes('<<') ? wrap : ' ',
    );
  // Web pages put a $ before commands of every system.
  const isKnown = prompt && (prompt.shell !== 'posix' || folder);
  return { text, folder, notes, shell: isKnown ? prompt.shell : guessShell(text, prompt ? 'linux' : platform) };
}

// The first words that mean something to one shell or one system.

const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`, 'i');

const builtIn: Record<Shell, RegExp> = {
  cmd: anyOf(`assoc call cd chcp chdir cls color copy date del dir echo[.:(].* echo else endlocal erase exit for goto if md
    mkdir mklink move path pause popd prompt pushd rd ren rename rmdir set setlocal shift start time title type ver vol`),
  powershell: anyOf(`${cmdlet.source} [.%?] cat cd copy cp del dir echo exit ls md mkdir move mv popd pushd ren rm rmdir
    select sleep sort tee type where`),
  posix:
    anyOf(String.raw`[.:] \[\[? alias cd conda declare eval exec exit export module popd pushd read set shopt source
    test trap ulimit umask unset wait`),
};

/** Whether only the shell can run it. */
export const isBuiltIn = (verb: string, shell: Shell): boolean => builtIn[shell].test(verb);

const control: Record<Shell, RegExp> = {
  cmd: /^@?(?:(?:for|if|else|goto)$|[():])/i,
  powershell: /^(?:(?:for|foreach|if|else|elseif|while|do|switch|try|function|param)(?:[({]|$)|[{}$[])/i,
  posix: /^(?:(?:for|if|while|until|case|function|do|done|then|else|elif|fi|esac|!)$|[(){}]|\w+\(\))/,
};

/** Whether a command that starts so, as typed, belongs to a loop, a condition or a block. */
export const isControl = (raw: string, shell: Shell): boolean => control[shell].test(raw) && !/^\$env:/i.test(raw);

const onWindows =
  anyOf(String.raw`.*\.(?:exe|com|bat|cmd|vbs) [a-z]:[\\/].* \\\\.* cmd copy cscript del dir erase findstr
  md move powershell rd ren robocopy type xcopy`);
const onLinux =
  anyOf(String.raw`/.* .*\.sh \. awk bash cat chmod cp cut grep gunzip gzip head ln ls module mv rm sed seq sh
  sleep source tail tee touch tr wc xargs`);

/** The only system that has such a program. */
export function systemOfVerb(verb: string, shell: Shell): System | undefined {
  if (onWindows.test(verb)) return 'windows';
  if (shell === 'powershell' && isBuiltIn(verb, shell) && !/^(?:echo|mkdir)$/i.test(verb)) return 'windows';
  return onLinux.test(verb) ? 'linux' : undefined;
}
