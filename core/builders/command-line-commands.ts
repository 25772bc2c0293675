// From the words of a paste to its commands.
import { startedBy } from './command-line-starters.ts';
import { textOf, wordOf, type Part, type Shell, type Token } from './command-line-words.ts';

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

const joints = /^(?:\n|;;?|&&?|\|[|&]?)$/;
export const isPipe = (joint: string): boolean => joint === '|' || joint === '|&';
export const isNowhere = (file: string): boolean => /^(?:nul:?|\/dev\/null|\$null)$/i.test(file);
export const verbOf = ({ words }: Command): string => words[0]?.text.replace(/^@/, '').toLowerCase() ?? '';
export const isText = ({ kind }: Part): boolean => kind === 'text' || kind === 'macro';

export const partsOf = ({ tokens, words, assignments }: Command): Part[] => [
  ...(words.length > 0 ? tokens.filter(({ text }) => !isNowhere(text)).flatMap(({ parts }) => parts) : []),
  ...assignments.flatMap(({ value }) => value),
];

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

export const joined = (words: Token[]): Part[] =>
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

export function commandsOf(tokens: Token[], shell: Shell, macros: readonly string[], ending: string = '\n'): Command[] {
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
