// Pasted commands as a script must have them, whatever its language.
import { relative, resolve } from '../submit/paths.ts';
import { fileIn, withSlashes } from './command-line-files.ts';
import { atTheJob, type Survey } from './command-line-survey.ts';
import { wordOf, type Part, type Shell, type Token } from './command-line-words.ts';
import { isNowhere, type Command, type Pasted } from './command-line.ts';
import { adapted, interpreterFor, scriptArgument } from './program-interpreters.ts';
import type { System } from './program-launcher.ts';

export const PURPOSE = 'Stops at the first command that fails, and passes its exit code on to HTCondor.';

export interface ScriptStep extends Command {
  /** The way to its folder from that of the step before, if they differ. */
  enter?: string;
}

/** A script can't see the submit file's macros, so each reaches it as an environment variable. */
export const variableFor = (macro: string): string => `JOB_${macro.slice(2, -1).toUpperCase()}`;

export const hasMacro = ({ parts }: Token): boolean => parts.some(({ kind }) => kind === 'macro');

/** Other text for a word, in which whatever was the shell's to fill in still is. */
function retyped(token: Token, text: string): Token {
  if (text === token.text) return token;
  const parts: Part[] = [];
  let rest = text;
  for (const part of token.parts.filter(({ kind }) => kind !== 'text')) {
    const at = rest.indexOf(part.text);
    if (at < 0) continue;
    parts.push({ kind: 'text', text: rest.slice(0, at) }, part);
    rest = rest.slice(at + part.text.length);
  }
  return { ...wordOf([...parts, { kind: 'text', text: rest }]), gap: token.gap };
}

export function scriptSteps(pasted: Pasted, survey: Survey, sent: readonly string[], language: Shell): ScriptStep[] {
  const system: System = language === 'posix' ? 'linux' : 'windows';
  const isOwn = pasted.shell === language;
  let folder = '';
  return pasted.commands.map((command, index) => {
    const surveyed = survey.commands[index]!;
    function there(token: Token, text: string = token.text): Token {
      const path = fileIn(text);
      const name = atTheJob(path, surveyed, sent);
      const moved = name === undefined ? text : text.slice(0, -path!.length) + name;
      const word = retyped(token, system === 'linux' && (!isOwn || name) ? withSlashes(moved) : moved);
      return isOwn ? word : { ...word, raw: '', gap: ' ' };
    }
    function started(first: Token, args: Token[]): Token[] {
      const program = there(first, surveyed.program ?? first.text);
      const start =
        surveyed.program &&
        !(isOwn && /\.(?:sh|ps1)$/i.test(program.text)) &&
        interpreterFor(program.text)?.start[system];
      if (start)
        return [...start.map(wordOf), start[0] === 'matlab' ? wordOf(scriptArgument(program.text)) : program, ...args];
      const path = system === 'linux' ? program.text : program.text.replaceAll('/', '\\');
      const needsFolder = language !== 'cmd' && !/[\\/]/.test(path);
      if (surveyed.program) return [retyped(program, needsFolder ? `./${path}` : path), ...args];
      const fit = adapted(
        system === 'linux' && !/[\\/]/.test(path) ? path.replace(/\.exe$/i, '') : path,
        args,
        system,
        wordOf,
      );
      return [retyped(program, fit.program), ...fit.args];
    }

    const [first, ...args] = command.words;
    const words = first
      ? started(
          first,
          args.map((word) => there(word)),
        )
      : [];
    const redirections = command.redirections.map(({ operator, target }) => {
      const nowhere = !isOwn && target && isNowhere(target.text) && wordOf(system === 'linux' ? '/dev/null' : 'nul');
      return {
        operator: isOwn ? operator : operator.replace('*>&', '2>&').replace('*', '&'),
        target: nowhere || (target && there(target)),
      };
    });
    const enter = first && relative(resolve('/', folder, 'linux'), resolve('/', surveyed.folder, 'linux'), 'linux');
    if (first) folder = surveyed.folder;
    return { ...command, words, redirections, enter: enter || undefined };
  });
}

/** A step's words and redirections, in a language whose quoting `spell` knows. */
export function stepText({ words, redirections }: ScriptStep, spell: (word: Token, index: number) => string): string {
  const streams = redirections.map(({ operator, target }) => {
    const gap = operator.startsWith('<<') ? '' : ' ';
    return target ? operator + gap + spell(target, -1) : operator;
  });
  return [words.map((word, index) => (index ? word.gap : '') + spell(word, index)).join(''), ...streams]
    .join(' ')
    .trim();
}

/** The steps by line: those that `&&`, `||` or a pipe join stay together. */
export function listsOf(steps: readonly ScriptStep[], isEnd: (step: ScriptStep) => boolean): ScriptStep[][] {
  const lists: ScriptStep[][] = [[]];
  for (const step of steps) {
    lists.at(-1)!.push(step);
    if (isEnd(step)) lists.push([]);
  }
  return lists.filter((list) => list.length > 0);
}
