// From the words of a paste to its commands.
import { isControl } from './text.ts';
import {
  operatorOf,
  partsText,
  splitCommandLine,
  wordOf,
  type Shell,
  type ShellToken,
  type WordPart,
} from './words.ts';

// `start /wait`, `cmd /c`, `nohup` and their like only start another program. A job is that program.

/** What a starter starts. It may be several commands. */
export interface Started {
  tokens: ShellToken[];
  folder?: string;
}

const isWord = (token: ShellToken | undefined, pattern: RegExp): boolean =>
  token?.kind === 'word' && pattern.test(token.text);

/** Words that were read by one shell's rules must be quoted afresh for another. */
function reread(text: string, shell: Shell, macros: readonly string[]): ShellToken[] | undefined {
  const tokens = splitCommandLine(text, 'cmd', macros);
  return shell === 'cmd' ? tokens : tokens?.map((token) => (token.kind === 'word' ? wordOf(token.parts) : token));
}

function byStart(tokens: ShellToken[]): Started {
  let folder: string | undefined;
  let hasTitle = false;
  let index = 0;
  for (; index < tokens.length - 1; index++) {
    const { raw, text } = tokens[index]!;
    if (/^\/d$/i.test(text)) folder = tokens[++index]!.text;
    else if (/^\/(?:affinity|node)$/i.test(text)) index++;
    else if (!hasTitle && raw.startsWith('"') && !/\.(?:exe|bat|cmd)$/i.test(text)) hasTitle = true;
    else if (!/^\/\w+$/.test(text)) break;
  }
  return { tokens: tokens.slice(index), folder };
}

function byCmd(tokens: ShellToken[], shell: Shell, macros: readonly string[]): Started | undefined {
  const last = tokens.findIndex((token) => !isWord(token, /^\/(?:[dqsau]|[efv]:\w+)$/i));
  if (!isWord(tokens[last], /^\/[ck]$/i)) return undefined;
  const rest = tokens.slice(last + 1);
  const isOneString = rest[1]?.kind !== 'word' && /\s/.test(rest[0]?.text ?? '');
  if (!isOneString || /^(?:[a-z]:\\)?[^&|<>"/]*\.(?:exe|bat|cmd)$/i.test(rest[0]!.text)) return { tokens: rest };
  const inner = reread(shell === 'cmd' ? rest[0]!.raw.slice(1, -1) : rest[0]!.text, shell, macros);
  return inner && { tokens: [...inner, ...rest.slice(1)] };
}

const streams: Record<string, string> = { input: '<', output: '>', error: '2>' };

/** PowerShell joins the -ArgumentList with spaces, and the program splits it again. */
function byStartProcess(tokens: ShellToken[], macros: readonly string[]): Started | undefined {
  const values = new Map<string, ShellToken[]>();
  for (let index = 0; index < tokens.length; index++) {
    if (tokens[index]!.kind !== 'word') return undefined;
    if (/^-(?:wait|nonewwindow|passthru)$/i.test(tokens[index]!.raw)) continue;
    const isNamed = /^-\w+$/.test(tokens[index]!.raw);
    const name = isNamed ? tokens[index++]!.text.slice(1) : values.has('filepath') ? 'args' : 'filepath';
    const list = tokens.slice(index, index + 1);
    while (list.at(-1)?.raw.endsWith(',') && tokens[index + 1]) list.push(tokens[++index]!);
    values.set(name.toLowerCase().replace('argumentlist', 'args'), list);
  }
  const list = (values.get('args') ?? []).map(({ raw }) => raw).join(' ');
  const spaced = list
    .replace(/^@?\((.*)\)$/s, '$1')
    .replace(/'[^']*'|"(?:`.|[^"])*"|,/g, (found) => (found === ',' ? ' ' : found));
  const items = splitCommandLine(spaced, 'powershell', macros);
  const program = values.get('filepath')?.[0];
  if (!program || !items || items.some(({ parts }) => parts.some(({ kind }) => kind !== 'text' && kind !== 'macro')))
    return undefined;
  const args = reread(items.map(({ text }) => text).join(' '), 'powershell', macros);
  const redirections = Object.entries(streams).flatMap(([stream, operator]) =>
    (values.get(`redirectstandard${stream}`) ?? []).flatMap((file) => [operatorOf(operator), file]),
  );
  return args && { tokens: [program, ...args, ...redirections], folder: values.get('workingdirectory')?.[0]?.text };
}

/** Undefined if the command is no starter, or one with options that matter. */
function startedBy([first, ...rest]: ShellToken[], shell: Shell, macros: readonly string[]): Started | undefined {
  if (rest[0]?.kind !== 'word') return undefined;
  if (isWord(first, /^@?(?:call|nohup|env|time|exec|nice)$/i))
    return /^(?:[-:]|\/\w$)/.test(rest[0].text) ? undefined : { tokens: rest };
  if (isWord(first, /^(?:(?:.*\\)?cmd(?:\.exe)?|%comspec%)$/i)) return byCmd(rest, shell, macros);
  const isPowerShell = shell === 'powershell' && !/^\/|^$/.test(rest[0].text);
  if (isWord(first, /^start-process$/i) || (isPowerShell && isWord(first, /^start$/i)))
    return byStartProcess(rest, macros);
  return isWord(first, /^@?start$/i) ? byStart(rest) : undefined;
}

export interface Assignment {
  name: string;
  value: WordPart[];
}

/** One command, less whatever only starts it. */
export interface ShellCommand {
  tokens: ShellToken[];
  /** The program and its arguments. None in a command that only sets variables. */
  words: ShellToken[];
  assignments: Assignment[];
  redirections: { operator: string; target?: ShellToken }[];
  /** What joins it to the next: a line's end, `;`, `&`, `&&`, `||` or a pipe. */
  joint: string;
  /** The here-document that follows its line. */
  document: string;
  /** Where it runs: the folder of each `cd` before it, in order. */
  folders: string[];
}

const joints = /^(?:\n|;;?|&&?|\|[|&]?)$/;
export const isPipe = (joint: string): boolean => joint === '|' || joint === '|&';
export const isNowhere = (file: string): boolean => /^(?:nul:?|\/dev\/null|\$null)$/i.test(file);
export const verbOf = ({ words }: ShellCommand): string => words[0]?.text.replace(/^@/, '').toLowerCase() ?? '';
export const isText = ({ kind }: WordPart): boolean => kind === 'text' || kind === 'macro';

export const partsOf = ({ tokens, words, assignments }: ShellCommand): WordPart[] => [
  ...(words.length > 0 ? tokens.filter(({ text }) => !isNowhere(text)).flatMap(({ parts }) => parts) : []),
  ...assignments.flatMap(({ value }) => value),
];

/** Windows finds `C:\Program Files\x\solve.exe` even without quotes. */
function withWholeProgram(tokens: ShellToken[], shell: Shell): ShellToken[] {
  const last = tokens.findIndex(({ kind, text }) => kind !== 'word' || /\.(?:exe|bat|cmd|com)$/i.test(text));
  const texts = tokens.slice(0, last + 1).map(({ text }) => text);
  const isCutShort = shell !== 'posix' && /^[A-Za-z]:\\[^.]*$/.test(tokens[0]?.raw ?? '');
  const joins = isCutShort && tokens[last]?.kind === 'word' && /^[^-/:][^:]*\\/.test(texts.slice(1).join(' '));
  return joins ? [wordOf(texts.join(' ')), ...tokens.slice(last + 1)] : tokens;
}

function assignmentIn([first, ...rest]: WordPart[]): Assignment | undefined {
  const [, name, text] = (first?.kind === 'text' && /^([A-Za-z_]\w*)=([^]*)$/.exec(first.text)) || [];
  return name ? { name, value: [{ kind: 'text', text: text! }, ...rest] } : undefined;
}

const joined = (words: ShellToken[]): WordPart[] =>
  words.flatMap(({ gap, parts }, index): WordPart[] => (index ? [{ kind: 'text', text: gap }, ...parts] : parts));

/** Parts `set A=1`, `export A=1`, `$env:A = 1` and `A=1 solve` from the program. */
function assignmentsOf(words: ShellToken[], shell: Shell): Pick<ShellCommand, 'words' | 'assignments'> {
  const [first, ...rest] = words;
  const [start, ...after] = joined(words);
  const equals = start?.kind === 'variable' && /^\s*=\s*/.exec(partsText(after))?.[0];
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

function commandOf(tokens: ShellToken[], shell: Shell): Omit<ShellCommand, 'joint' | 'document' | 'folders'> {
  const words: ShellToken[] = [];
  const redirections: ShellCommand['redirections'] = [];
  for (let index = 0; index < tokens.length; index++) {
    const { kind, text } = tokens[index]!;
    const hasTarget = !/&[12]$/.test(text) && tokens[index + 1]?.kind === 'word';
    if (kind === 'word') words.push(tokens[index]!);
    else redirections.push({ operator: text, target: hasTarget ? tokens[++index] : undefined });
  }
  return { tokens, redirections, ...assignmentsOf(words, shell) };
}

export function shellCommandsOf(
  tokens: ShellToken[],
  shell: Shell,
  macros: readonly string[],
  ending: string = '\n',
): ShellCommand[] {
  const commands: ShellCommand[] = [];
  let pending: ShellToken[] = [];
  function close(joint: string, document: string): void {
    const own = withWholeProgram(pending, shell);
    pending = [];
    const command = commandOf(own, shell);
    const start = own.indexOf(command.words[0]!);
    const started = start < 0 ? undefined : startedBy(own.slice(start), shell, macros);
    const found = started?.tokens.length
      ? shellCommandsOf([...own.slice(0, start), ...started.tokens], shell, macros, joint)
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

// The folder in which each pasted command runs.

export const homeFolder = /^(?:~|\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE)(?=[\\/]|$)/i;

/** The folder that a command goes to, with `~` for the user's own. Undefined for any other command. */
function folderOf(command: ShellCommand): string | undefined {
  const verb = verbOf(command);
  if (/^(?:[a-z]:|cd(?:\.\.|\\).*)$/.test(verb) && command.words.length === 1)
    return verb[1] === ':' ? `${verb.toUpperCase()}\\` : command.words[0]!.text.slice(2);
  if (!/^(?:cd|chdir|pushd|set-location|push-location)$/.test(verb)) return undefined;
  const parts = joined(command.words.slice(1).filter(({ raw }) => !/^(?:\/d|-(?:literal)?path)$/i.test(raw)));
  const path = parts.map((part, index) => (isText(part) ? part.text : !index && homeFolder.test(part.text) && '~'));
  return path.includes(false) || path[0] === '-' ? undefined : path.join('') || '.';
}

const isNoise = ({ words }: ShellCommand): boolean =>
  /^@?(?:echo o(?:n|ff)|pause|cls|clear|title .*|setlocal|endlocal|set -[eux]+(?:o pipefail)?|exit(?: \/b)? (?:\$\?|%errorlevel%|\$LASTEXITCODE))$/i.test(
    partsText(joined(words)),
  );

/** Takes each plain `cd` out, and gives the commands after it their folder. */
export function placed(commands: ShellCommand[], shell: Shell, start: string | undefined): ShellCommand[] {
  const kept: ShellCommand[] = [];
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
