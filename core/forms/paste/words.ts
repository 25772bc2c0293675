export type Shell = 'cmd' | 'powershell' | 'posix';

/** A stretch of a word. A macro is the submit file's; a variable, a wildcard and code are the shell's to fill in. */
export type WordPart =
  { kind: 'text' | 'macro' | 'wildcard' | 'code'; text: string } | { kind: 'variable'; text: string; name: string };

/** A word, or an operator such as `2>`, `|` or a line's end. */
export interface ShellToken {
  kind: 'word' | 'operator';
  /** With its quoting removed. */
  text: string;
  parts: WordPart[];
  /** As it was typed. A line's end takes the here-document that follows it. */
  raw: string;
  /** The space before it. */
  gap: string;
}

/** What a stretch of typed text stands for. One that opens or closes quotes gives the quote that holds after it. */
interface Step {
  length: number;
  part?: WordPart;
  quote?: string;
}

/** Reads the start of `rest`, inside `quote` if that is not empty. */
type Reader = (rest: string, quote: string, startsWord: boolean) => Step;

const plain = (text: string, length: number = text.length): Step => ({ length, part: { kind: 'text', text } });
const live = (kind: 'macro' | 'wildcard' | 'code', text: string): Step => ({
  length: text.length,
  part: { kind, text },
});
const variable = (text: string, name: string): Step => ({
  length: text.length,
  part: { kind: 'variable', text, name },
});

function quoteOrLetter(letter: string, quote: string, quotes: string): Step {
  if (letter === quote) return { length: 1, quote: '' };
  return !quote && quotes.includes(letter) ? { length: 1, quote: letter } : plain(letter);
}

/** Up to the bracket that closes the first one. */
function bracketed(rest: string): string {
  let depth = 0;
  for (const { 0: found, index } of rest.matchAll(/'[^']*'|"[^"]*"|[(){}]/g)) {
    if (found.length === 1 && (depth += '({'.includes(found) ? 1 : -1) === 0) return rest.slice(0, index + 1);
  }
  return rest.slice(0, 2);
}

const readPosix: Reader = (rest, quote, startsWord) => {
  const first = rest[0]!;
  if (quote === "'") return quoteOrLetter(first, quote, '');
  if (first === '\\' && rest[1] && (!quote || '"\\$`'.includes(rest[1]))) return plain(rest[1], 2);
  const named = /^\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})/.exec(rest);
  if (named) return variable(named[0], named[1] ?? named[2]!);
  if (/^\$[({]/.test(rest)) return live('code', bracketed(rest));
  const code = /^(?:`[^`]*`|\$[\d?!$#@*])/.exec(rest)?.[0];
  if (code) return live('code', code);
  if (quote) return quoteOrLetter(first, quote, '');
  if (startsWord && /^~(?:[/\s]|$)/.test(rest)) return variable('~', 'HOME');
  const expanded = /^(?:\$'(?:[^'\\]|\\.)*'|\{[^\s{}]*(?:,|\.\.)[^\s{}]*\})/.exec(rest)?.[0];
  if (expanded) return live('code', expanded);
  return '*?'.includes(first) ? live('wildcard', first) : quoteOrLetter(first, quote, `'"`);
};

const readPowerShell: Reader = (rest, quote, startsWord) => {
  const first = rest[0]!;
  if (quote && rest.startsWith(quote + quote)) return plain(quote, 2);
  if (quote === "'") return quoteOrLetter(first, quote, '');
  if (first === '`' && rest[1])
    return '0abefnrtv'.includes(rest[1]) ? live('code', rest.slice(0, 2)) : plain(rest[1], 2);
  const named = /^\$(?:env:(\w+)|\{env:([^}]+)\})/i.exec(rest);
  if (named) return variable(named[0], named[1] ?? named[2]!);
  if (/^\$[({]/.test(rest) || (startsWord && /^@?\(/.test(rest))) return live('code', bracketed(rest));
  const own = /^\$[\w?]+/.exec(rest)?.[0];
  return own ? live('code', own) : quoteOrLetter(first, quote, `'"`);
};

/** Matches a variable of the text's `for` loops, with one % as at a prompt or two as in a batch file. */
function loopVariables(text: string): RegExp | undefined {
  const letters = [...text.matchAll(/\bfor (\/f .*?|\/\w .*?)?%%?([a-z]) in /gi)].map(([, option, letter]) =>
    // `for /f` names further tokens by the letters that follow.
    option?.includes('tokens=') ? `${letter}-${letter! < 'a' ? 'Z' : 'z'}` : letter,
  );
  return letters.length > 0 ? new RegExp(`^%%?(?:~[fdpnxsatz]*)?[${letters.join('')}]`) : undefined;
}

/** cmd.exe's carets and variables, then the rules by which a Windows program splits its command line. */
function readCmd(text: string, backslashEscapes: boolean): Reader {
  const looped = loopVariables(text);
  return (rest, quote) => {
    if (rest[0] === '^' && !quote) return plain(rest[1] ?? '', 2);
    const slashes = backslashEscapes ? /^\\+(?=")/.exec(rest)?.[0].length : undefined;
    if (slashes) return plain('\\'.repeat(slashes >> 1) + (slashes % 2 ? '"' : ''), slashes + (slashes % 2));
    if (quote && rest.startsWith('""')) return plain('"', 2);
    const found = /^%([A-Za-z_][\w()]*)(:[^%\n]*)?%/.exec(rest);
    const own = found && found[1]!.length > 1 ? undefined : looped?.exec(rest)?.[0];
    if (own) return { length: own.length, part: { kind: 'code', text: own.replace(/^%+/, '%%') } };
    if (rest.startsWith('%%')) return plain('%', 2);
    if (found) return found[2] ? live('code', found[0]) : variable(found[0], found[1]!);
    return quoteOrLetter(rest[0]!, quote, '"');
  };
}

const operators: Record<Shell, RegExp> = {
  cmd: /^(?:[12]?>&[12]|&>>?|[12]?>>?|<|&&|\|\|?|&|\n)/,
  powershell: /^(?:[12*]?>&[12]|[12*]?>>?|<|&&|\|\|?|&|;|\n)/,
  posix: /^(?:[12]?>&[12]|&>>?|[12]?>>?|<<[<-]?|<(?!\()|&&|\|[|&]?|&|;;?|\n)/,
};

function readWord(text: string, shell: Shell, read: Reader, macros: readonly string[]): ShellToken | undefined {
  const parts: WordPart[] = [];
  let quote = '';
  let position = 0;
  while (position < text.length) {
    const rest = text.slice(position);
    // The 2 of `case2>out` belongs to the word.
    if (!quote && position && (/^\s/.test(rest) || (!/^[\d*]/.test(rest) && operators[shell].test(rest)))) break;
    if (shell === 'cmd' && rest[0] === '\n') return undefined;
    const macro = macros.find((each) => rest.slice(0, each.length).toLowerCase() === each.toLowerCase());
    const isSubstitution = shell === 'posix' && !position && rest.startsWith('<(');
    const step = macro
      ? live('macro', macro)
      : isSubstitution
        ? live('code', bracketed(rest))
        : read(rest, quote, !position);
    const last = parts.at(-1);
    if (step.part?.kind === 'text' && last?.kind === 'text') last.text += step.part.text;
    else if (step.part) parts.push(step.part);
    quote = step.quote ?? quote;
    position += step.length;
  }
  return quote ? undefined : { ...wordOf(parts), raw: text.slice(0, position) };
}

export const partsText = (parts: readonly WordPart[]): string => parts.map(({ text }) => text).join('');

/** A word that nobody typed, so that whoever writes it out must quote it. */
export function wordOf(content: string | WordPart[]): ShellToken {
  const parts: WordPart[] = typeof content === 'string' ? [{ kind: 'text', text: content }] : content;
  return { kind: 'word', text: partsText(parts), parts, raw: '', gap: ' ' };
}

export const operatorOf = (text: string): ShellToken => ({ kind: 'operator', text, parts: [], raw: text, gap: ' ' });

/** The lines of `rest`, which starts at a line's end, up to and with the one that closes a here-document. */
function hereDocument(rest: string, closing: string): string {
  const lines = rest.split('\n');
  const last = lines.findIndex((line, index) => index > 0 && line.trim() === closing);
  return (last < 0 ? lines : lines.slice(0, last + 1)).join('\n');
}

function split(text: string, shell: Shell, read: Reader, macros: readonly string[]): ShellToken[] | undefined {
  const tokens: ShellToken[] = [];
  let closing: string | undefined;
  for (let rest = text; rest.trim();) {
    const gap = (shell === 'cmd' ? /^[^\S\n]*/ : /^[^\S\n]*(?:#.*)?/).exec(rest)![0];
    rest = rest.slice(gap.length);
    if (!rest) break;
    const operator = operators[shell].exec(rest)?.[0];
    const token = operator ? operatorOf(operator) : readWord(rest, shell, read, macros);
    if (!token) return undefined;
    if (/^<<-?$/.test(tokens.at(-1)?.raw ?? '')) closing = token.text;
    else if (operator === '\n' && closing) [token.raw, closing] = [hereDocument(rest, closing), undefined];
    tokens.push({ ...token, gap });
    rest = rest.slice(token.raw.length);
  }
  return tokens;
}

/** Splits a command line as its shell would, without expanding anything. Undefined if a quote is never closed. */
export function splitCommandLine(line: string, shell: Shell, macros: readonly string[] = []): ShellToken[] | undefined {
  const text = line.replace(/\r\n?/g, '\n');
  if (shell === 'posix') return split(text.replace(/\\[ \t]*\n/g, ''), shell, readPosix, macros);
  if (shell === 'powershell') return split(text.replace(/`[ \t]*\n/g, ' '), shell, readPowerShell, macros);
  // %~dp0 is a batch file's own folder, which is where the job runs.
  const joined = text
    .replace(/^[ \t@]*(?:rem\b|::).*/gim, '')
    .replace(/\^[ \t]*\n/g, '')
    .replace(/%~dp0\\?/gi, '.\\');
  // In "C:\dir\" the rules would leave the quote open, and a folder is plainly meant.
  const endsFolder = /"(?:[a-z]:|\.{1,2}|\\)\\(?:[^"\n]*[^"\n\\]\\)?"(?:\s|$)/i.test(joined);
  return (
    (endsFolder ? undefined : split(joined, shell, readCmd(joined, true), macros)) ??
    split(joined, shell, readCmd(joined, false), macros)
  );
}
