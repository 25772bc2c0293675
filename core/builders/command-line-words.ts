export type Shell = 'cmd' | 'posix';

/** A word with its quoting removed, or an operator such as `2>`, `|` or a line's end. */
export interface Token {
  kind: 'word' | 'operator';
  text: string;
}

const operatorPattern = /[12]?>&[12]|&>>?|[12]?>>?|<<?|&&|\|\|?|&|\n/y;

function operatorAt(text: string, position: number, insideWord: boolean): string | undefined {
  // The 2 of `case2>out` belongs to the word.
  if (insideWord && /\d/.test(text[position]!)) return undefined;
  operatorPattern.lastIndex = position;
  return operatorPattern.exec(text)?.[0];
}

/** How a shell reads the quoting that starts at a position: the text it stands for, and where it ends. */
type Piece = { text: string; end: number } | 'unclosed';

function posixPiece(text: string, start: number): Piece {
  const first = text[start]!;
  if (first === '\\') return { text: text[start + 1] ?? '\\', end: start + 2 };
  if (first !== '"' && first !== "'") return { text: first, end: start + 1 };
  const quoted = (first === '"' ? /^"((?:[^"\\]|\\[^])*)"/ : /^'([^']*)'/).exec(text.slice(start));
  if (!quoted) return 'unclosed';
  return { text: first === '"' ? quoted[1]!.replace(/\\(["\\$`])/g, '$1') : quoted[1]!, end: start + quoted[0].length };
}

/** cmd.exe's carets, then the rules by which a Windows program splits its command line. */
function windowsPiece(text: string, start: number, backslashEscapes: boolean): Piece {
  if (text[start] === '^') return { text: text[start + 1] ?? '', end: start + 2 };
  let result = '';
  let position = start;
  let quoted = false;
  do {
    if (position >= text.length || text[position] === '\n') return 'unclosed';
    const slashes = backslashEscapes ? /^\\+(?=")/.exec(text.slice(position))?.[0].length : undefined;
    if (slashes) {
      result += '\\'.repeat(slashes >> 1) + (slashes % 2 ? '"' : '');
      position += slashes + (slashes % 2);
    } else if (quoted && text.startsWith('""', position)) {
      result += '"';
      position += 2;
    } else if (text[position] === '"') {
      quoted = !quoted;
      position++;
    } else {
      result += text[position++];
    }
  } while (quoted);
  return { text: result, end: position };
}

function split(text: string, shell: Shell, piece: (start: number) => Piece): Token[] | undefined {
  const tokens: Token[] = [];
  let word: Token | undefined;
  for (let position = 0; position < text.length;) {
    const character = text[position]!;
    const operator = shell === 'posix' && character === ';' ? ';' : operatorAt(text, position, word !== undefined);
    if (operator) {
      tokens.push({ kind: 'operator', text: operator });
      word = undefined;
      position += operator.length;
    } else if (/\s/.test(character)) {
      word = undefined;
      position++;
    } else if (shell === 'posix' && character === '#' && !word) {
      position = (text + '\n').indexOf('\n', position);
    } else {
      const next = piece(position);
      if (next === 'unclosed') return undefined;
      if (!word) tokens.push((word = { kind: 'word', text: '' }));
      word.text += next.text;
      position = next.end;
    }
  }
  return tokens;
}

/** Splits a command line as its shell would, without expanding anything. Undefined if a quote is never closed. */
export function splitCommandLine(line: string, shell: Shell): Token[] | undefined {
  const text = line.replace(/\r\n?/g, '\n').replace(shell === 'cmd' ? /[\^`][ \t]*\n/g : /\\[ \t]*\n/g, '');
  if (shell === 'posix') return split(text, shell, (start) => posixPiece(text, start));
  // In "C:\dir\" the rules would leave the quote open, and a folder is plainly meant.
  return (
    split(text, shell, (start) => windowsPiece(text, start, true)) ??
    split(text, shell, (start) => windowsPiece(text, start, false))
  );
}
