import type { Platform } from '../submit/world.ts';
import { startedBy } from './command-line-starters.ts';
import { asTyped } from './command-line-text.ts';
import { isBuiltIn, isControl } from './command-line-verbs.ts';
import { splitCommandLine, textOf, wordOf, type Part, type Shell, type Token } from './command-line-words.ts';

export interface Assignment {
  name: string;
  value: Part[];
}

/** One command, less whatever only starts it. */
export interface Command {
  tokens: Token[];
  /** The program and its arguments. None in a command that only sets variables. */
  words: Token[];
  assignments: Assignment[];
  redirections: { operator: string; target?: Token }[];
  /** What joins it to the next: a line's end, `;`, `&`, `&&`, `||` or a pipe. */
  joint: string;
  /** The here-document that follows its line. */
  document: string;
  /** Where it runs: the folder of each `cd` before it, in order. */
  folders: string[];
}

/** One program that needs no shell. Every string is plain text, but for the submit file's own macros. */
export interface CommandLine {
  program: string;
  args: string[];
  environment: { name: string; value: string }[];
  input?: string;
  output?: string;
  error?: string;
  /** What will behave differently without a shell. */
  notes: string[];
}

export interface Pasted {
  shell: Shell;
  commands: Command[];
  /** It has loops, conditions or code, which no other shell would read. */
  isForOwnShell: boolean;
  /** What was left out. */
  notes: string[];
  /** Absent where it takes a script. */
  line?: CommandLine;
}

export type PasteResult = { ok: true; pasted: Pasted } | { ok: false; message: string };

const LONGEST_PASTE = 32_000;
const joints = /^(?:\n|;;?|&&?|\|[|&]?)$/;
export const homeFolder = /^(?:~|\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE)(?=[\\/]|$)/i;
/** The script that enters a virtual environment of Python. */
export const activation = /(?:bin|Scripts)[\\/]activate(?:\.\w+)?$/i;
export const isPipe = (joint: string): boolean => joint === '|' || joint === '|&';
export const isNowhere = (file: string): boolean => /^(?:nul:?|\/dev\/null|\$null)$/i.test(file);
export const verbOf = ({ words }: Command): string => words[0]?.text.replace(/^@/, '').toLowerCase() ?? '';
const isText = ({ kind }: Part): boolean => kind === 'text' || kind === 'macro';

/** Windows finds `C:\Program Files\x\solve.exe` even without quotes. */
function withWholeProgram(tokens: Token[], shell: Shell): Token[] {
  const last = tokens.findIndex(({ kind, text }) => kind !== 'word' || /\.(?:exe|bat|cmd|com)$/i.test(text));
  const texts = tokens.slice(0, last + 1).map(({ text }) => text);
  const isCutShort = shell !== 'posix' && /^[A-Za-z]:\\[^.]*$/.test(tokens[0]?.raw ?? '');
  const joins = isCutShort && tokens[last]?.kind === 'word' && /^[^-/:][^:]*\\/.test(texts.slice(1).join(' '));
  return joins ? [wordOf(texts.join(' ')), ...tokens.slice(last + 1)] : tokens;
}

function assignmentIn([first, ...rest]: Part[]): Assignment | undefined {
  const [, name, text] = (first?.kind === 'text' && /^([A-Za-z_]\w*)=([^]*)$/.exec(first.text)) || [];
  return name ? { name, value: [{ kind: 'text', text: text! }, ...rest] } : undefined;
}

const joined = (words: Token[]): Part[] =>
  words.flatMap(({ gap, parts }, index): Part[] => (index ? [{ kind: 'text', text: gap }, ...parts] : parts));

/** Parts `set A=1`, `export A=1`, `$env:A = 1` and `A=1 solve` from the program. */
function assignmentsOf(words: Token[], shell: Shell): Pick<Command, 'words' | 'assignments'> {
  const [first, ...rest] = words;
  const [start, ...after] = joined(words);
  const equals = start?.kind === 'variable' && /^\s*=\s*/.exec(textOf(after))?.[0];
  if (shell === 'powershell' && equals) {
    const value = rest.at(-1) ?? first!;
    const parts = (rest.length ? value.parts : after).map((part, index) =>
      index || value.raw.startsWith("'") ? part : { ...part, text: part.text.replace(/^=/, '') },
    );
    if (rest.length <= 2) return { words: [], assignments: [{ name: start.name, value: parts }] };
  }
  const set = /^@?set$/i.test(first?.text ?? '') && assignmentIn(joined(rest));
  if (set) return { words: [], assignments: [set] };
  const list = first?.text === 'export' ? rest : words;
  const found = list.map(({ parts }) => assignmentIn(parts));
  const count = [...found, undefined].indexOf(undefined);
  if (list === rest && count < rest.length) return { words, assignments: [] };
  return { words: list.slice(count), assignments: found.slice(0, count).filter((each) => each !== undefined) };
}

function commandOf(tokens: Token[], shell: Shell): Omit<Command, 'joint' | 'document' | 'folders'> {
  const words: Token[] = [];
  const redirections: Command['redirections'] = [];
  for (let index = 0; index < tokens.length; index++) {
    const { kind, text } = tokens[index]!;
    const hasTarget = !/&[12]$/.test(text) && tokens[index + 1]?.kind === 'word';
    if (kind === 'word') words.push(tokens[index]!);
    else redirections.push({ operator: text, target: hasTarget ? tokens[++index] : undefined });
  }
  return { tokens, redirections, ...assignmentsOf(words, shell) };
}

function commandsOf(tokens: Token[], shell: Shell, macros: readonly string[], ending: string = '\n'): Command[] {
  const commands: Command[] = [];
  let pending: Token[] = [];
  function close(joint: string, document: string): void {
    const own = withWholeProgram(pending, shell);
    pending = [];
    const command = commandOf(own, shell);
    const start = own.indexOf(command.words[0]!);
    const started = start < 0 ? undefined : startedBy(own.slice(start), shell, macros);
    const found = started?.tokens.length
      ? commandsOf([...own.slice(0, start), ...started.tokens], shell, macros, joint)
      : [{ ...command, joint, document, folders: [] }];
    for (const each of started?.folder ? found : []) each.folders.unshift(started!.folder!);
    found.at(-1)!.document = document;
    commands.push(...found);
  }
  for (const token of tokens) {
    const isJoint = token.kind === 'operator' && joints.test(token.text);
    if (!isJoint) pending.push(token);
    // What follows such a word is a command in its own right.
    if (shell === 'posix' && pending.length === 1 && /^(?:do|then|else)$/.test(token.raw)) close('\n', '');
    if (!isJoint) continue;
    if (pending.length > 0) close(token.text, token.text === '\n' ? token.raw.slice(1) : '');
    else if (token.text === ';;' && commands.length > 0) commands.at(-1)!.joint = ';;';
  }
  if (pending.length > 0) close(ending, '');
  return commands;
}

/** Puts what follows the `do` of a one-line `for` in a block, where it is a command like any other. */
function withLoopBlocks(text: string): string {
  return text.replace(
    /^([ \t@]*for .*?\) do) +(?:\(((?:\$\(\w+\)|[^()\n])+)\)|((?:\$\(\w+\)|[^()\n])+))$/gim,
    '$1 (\n$2$3\n)',
  );
}

/** The folder that a command goes to, with `~` for the user's own. Undefined for any other command. */
function folderOf(command: Command): string | undefined {
  const verb = verbOf(command);
  if (/^(?:[a-z]:|cd(?:\.\.|\\).*)$/.test(verb) && command.words.length === 1)
    return verb[1] === ':' ? `${verb.toUpperCase()}\\` : command.words[0]!.text.slice(2);
  if (!/^(?:cd|chdir|pushd|set-location|push-location)$/.test(verb)) return undefined;
  const parts = joined(command.words.slice(1).filter(({ raw }) => !/^(?:\/d|-(?:literal)?path)$/i.test(raw)));
  const path = parts.map((part, index) => (isText(part) ? part.text : !index && homeFolder.test(part.text) && '~'));
  return path.includes(false) || path[0] === '-' ? undefined : path.join('') || '.';
}

const isNoise = ({ words }: Command): boolean =>
  /^@?(?:echo o(?:n|ff)|pause|cls|clear|title .*|setlocal|endlocal|set -[eux]+(?:o pipefail)?|exit(?: \/b)? (?:\$\?|%errorlevel%|\$LASTEXITCODE))$/i.test(
    textOf(joined(words)),
  );

/** An environment that has no full path is in the user's folder, and works only on the computer where it was made. */
const entersOwnEnvironment = ({ words }: Command): boolean =>
  words.length < 3 && words.some(({ text }) => activation.test(text) && !/^[/~$]/.test(text));

/** Takes each plain `cd` out, and gives the commands after it their folder. */
function placed(commands: Command[], shell: Shell, start: string | undefined): Command[] {
  const kept: Command[] = [];
  const pushed: string[][] = [];
  let folders = start ? [start] : [];
  let isFollowing = true;
  for (let index = 0; index < commands.length; index++) {
    const command = commands[index]!;
    const verb = verbOf(command);
    const count = kept.length;
    isFollowing &&= !isControl(command.tokens[0]!.raw, shell);
    const folder = isFollowing ? folderOf(command) : undefined;
    if (folder !== undefined) {
      if (verb.startsWith('push')) pushed.push(folders);
      // `D:` after `cd D:\runs` only changes to the folder that was named.
      const isThere = verb[1] === ':' && folders.at(-1)?.toUpperCase().startsWith(folder);
      if (!isThere) folders = [...folders, folder];
      if (command.joint === '||') index++;
    } else if (isFollowing && pushed.length > 0 && /^pop(?:d|-location)$/.test(verb)) folders = pushed.pop()!;
    else if (
      !isFollowing ||
      !isNoise(command) ||
      command.redirections.some(({ target }) => !isNowhere(target?.text ?? ''))
    ) {
      isFollowing &&= !/^(?:cd|pushd|set-location)$/.test(verb);
      if (verb !== 'pause') kept.push({ ...command, folders: [...folders, ...command.folders] });
    }
    // The command after one that is left out is no alternative to the one before.
    if (kept.length === count && kept.at(-1)?.joint === '||') kept.at(-1)!.joint = '\n';
  }
  return kept;
}

/** The file that a last `| tee file` keeps the output in. */
function teeFile({ words, redirections }: Command): string | undefined {
  const [verb, ...rest] = words.filter(({ raw }) => !/^-(?:file)?path$/i.test(raw));
  const isTee = /^(?:tee|tee-object|out-file)$/i.test(verb?.text ?? '') && rest.length === 1 && !redirections.length;
  return isTee && rest[0]!.parts.every(isText) ? rest[0]!.text : undefined;
}

function redirect(line: CommandLine, { operator, target }: Command['redirections'][number]): void {
  if (/[2*]>&1/.test(operator)) line.error = line.output;
  else if (operator.endsWith('>&2')) line.output = line.error;
  if (!target) return;
  const file = isNowhere(target.text) ? undefined : target.text;
  if (operator === '<') line.input = file;
  if (/^[1&*]?>/.test(operator)) line.output = file;
  if (/^[2&*]>/.test(operator)) line.error = file;
  if (file && operator.endsWith('>>')) line.notes.push(`${file} will be replaced by each run, not added to.`);
}

export const partsOf = ({ tokens, words, assignments }: Command): Part[] => [
  ...(words.length > 0 ? tokens.filter(({ text }) => !isNowhere(text)).flatMap(({ parts }) => parts) : []),
  ...assignments.flatMap(({ value }) => value),
];

function lineOf(commands: Command[], shell: Shell): CommandLine | undefined {
  const place = commands.findIndex(({ words }) => words.length > 0);
  const command = commands[place]!;
  const after = commands.slice(place + 1).filter(({ words }) => words.length > 0);
  const tee = isPipe(command.joint) && after.length === 1 ? teeFile(after[0]!) : undefined;
  const upTo = commands.slice(0, place + 1);
  const isAlone = (tee !== undefined || after.length === 0) && !command.folders.some((path) => path.includes('$('));
  if (!isAlone || isBuiltIn(verbOf(command), shell) || !upTo.flatMap(partsOf).every(isText)) return undefined;
  const [program, ...args] = command.words.filter(({ raw }) => raw !== '--%').map(({ text }) => text);
  const environment = upTo
    .flatMap(({ assignments }) => assignments)
    .map(({ name, value }) => ({ name, value: textOf(value) }));
  const line: CommandLine = { program: program!.replace(/^@/, ''), args, environment, notes: [], output: tee };
  if (command.joint === '|&') line.error = tee;
  for (const redirection of command.redirections) redirect(line, redirection);
  return line;
}

/** Reads commands as they are typed at a prompt, or kept in a short script. `macros` are those that stay the submit file's. */
export function parsePasted(text: string, platform: Platform, macros: readonly string[] = []): PasteResult {
  const refused = (message: string): PasteResult => ({ ok: false, message });
  if (text.length > LONGEST_PASTE)
    return refused('This is too long to paste. Save it as a script, and choose that as the program.');
  const typed = asTyped(text, platform);
  const { shell } = typed;
  // cmd.exe drops the outer pair of quotes in `cmd /c ""my solver.exe" "my wing.dat""`.
  const unwrapped = typed.text.replace(/^(cmd(?:\.exe)? (?:\/\w )+)"(".*)"$/gim, '$1$2');
  const tokens = splitCommandLine(shell === 'cmd' ? withLoopBlocks(unwrapped) : unwrapped, shell, macros);
  if (!tokens) return refused('A quote is opened and never closed. Add the closing one.');
  const all = placed(commandsOf(tokens, shell, macros), shell, typed.folder);
  const commands = all.filter((command) => !entersOwnEnvironment(command));
  const left = "Your virtual environment stays here. The machines' Python must have the packages that the job needs.";
  const notes = [...typed.notes, ...(commands.length < all.length ? [left] : [])];
  const aimless = commands
    .flatMap(({ redirections }) => redirections)
    .find(({ operator, target }) => !target && !/&[12]$/.test(operator));
  if (aimless) return refused(`Give a file name after ${aimless.operator}.`);
  if (commands.every(({ words }) => words.length === 0))
    return refused('There is no program here. Start with its name, as in solve.exe wing.dat.');
  const isForOwnShell = commands.some(
    (command) =>
      isControl(command.tokens[0]!.raw, shell) ||
      command.redirections.some(({ operator }) => operator.startsWith('<<')) ||
      partsOf(command).some(({ kind }) => kind === 'code'),
  );
  return {
    ok: true,
    pasted: { shell, commands, notes, isForOwnShell, line: isForOwnShell ? undefined : lineOf(commands, shell) },
  };
}
