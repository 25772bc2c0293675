// The first words that mean something to one shell or one system.
import { cmdlet } from './command-line-text.ts';
import type { Shell } from './command-line-words.ts';
import type { System } from './program-launcher.ts';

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
