// `start /wait`, `cmd /c`, `nohup` and their like only start another program. A job is that program.
import { operatorOf, splitCommandLine, wordOf, type Shell, type Token } from './command-line-words.ts';

/** What a starter starts. It may be several commands. */
export interface Started {
  tokens: Token[];
  folder?: string;
}

const isWord = (token: Token | undefined, pattern: RegExp): boolean =>
  token?.kind === 'word' && pattern.test(token.text);

/** Words that were read by one shell's rules must be quoted afresh for another. */
function reread(text: string, shell: Shell, macros: readonly string[]): Token[] | undefined {
  const tokens = splitCommandLine(text, 'cmd', macros);
  return shell === 'cmd' ? tokens : tokens?.map((token) => (token.kind === 'word' ? wordOf(token.parts) : token));
}

function byStart(tokens: Token[]): Started {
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

function byCmd(tokens: Token[], shell: Shell, macros: readonly string[]): Started | undefined {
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
function byStartProcess(tokens: Token[], macros: readonly string[]): Started | undefined {
  const values = new Map<string, Token[]>();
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
export function startedBy([first, ...rest]: Token[], shell: Shell, macros: readonly string[]): Started | undefined {
  if (rest[0]?.kind !== 'word') return undefined;
  if (isWord(first, /^@?(?:call|nohup|env|time|exec|nice)$/i))
    return /^(?:[-:]|\/\w$)/.test(rest[0].text) ? undefined : { tokens: rest };
  if (isWord(first, /^(?:(?:.*\\)?cmd(?:\.exe)?|%comspec%)$/i)) return byCmd(rest, shell, macros);
  const isPowerShell = shell === 'powershell' && !/^\/|^$/.test(rest[0].text);
  if (isWord(first, /^start-process$/i) || (isPowerShell && isWord(first, /^start$/i)))
    return byStartProcess(rest, macros);
  return isWord(first, /^@?start$/i) ? byStart(rest) : undefined;
}
