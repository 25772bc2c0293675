/** `$(name)`, `$(name:default)` or `$FUNCTION(body)`. */
export interface MacroReference {
  from: number;
  to: number;
  /** Empty for a plain macro. */
  call: string;
  body: string;
}

const functionName =
  /^(?:|F[pnxdqabfwuPNXDQABFWU]*|ENV|RANDOM_CHOICE|RANDOM_INTEGER|CHOICE|SUBSTR|INT|REAL|STRING|EVAL|BASENAME|DIRNAME)$/;

/** Whether `$word(` opens a macro. `$$(` does not: it is left for the match. */
export function opensMacro(word: string): boolean {
  return functionName.test(word);
}

const nameRun = /[\w./]*/y;
const defaultRun = /[\w./$ ,\\:]*/y;

function skip(run: RegExp, text: string, from: number): number {
  run.lastIndex = from;
  run.test(text);
  return run.lastIndex;
}

/** The closing bracket of `name` or `name:default`, or -1 where a character in it makes this no macro. */
function nameEnd(text: string, from: number, bracketAfter: (from: number) => number): number {
  let end = skip(nameRun, text, from);
  if (text[end] === ':') {
    for (end = skip(defaultRun, text, end); text[end] === '('; end = skip(defaultRun, text, end + 1)) {
      end = bracketAfter(end);
      if (end < 0) return -1;
    }
  }
  return text[end] === ')' ? end : -1;
}

const opening = /\$(\$?\w*)/g;

/** The first reference at or after `start`. In `$(a_$(b))` that is the inner one. */
export function nextReference(text: string, start: number = 0): MacroReference | undefined {
  // Remembered, so that many openings before one far bracket are not each searched to the end.
  let known = { from: 0, at: -2 };
  const bracketAfter = (from: number): number => {
    if (from < known.from || (known.at !== -1 && from > known.at)) known = { from, at: text.indexOf(')', from) };
    return known.at;
  };
  opening.lastIndex = start;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const call = match[1]!;
    const bodyStart = opening.lastIndex + 1;
    if (text[bodyStart - 1] !== '(' || !opensMacro(call)) continue;
    const end = call === '' || call === 'ENV' ? nameEnd(text, bodyStart, bracketAfter) : bracketAfter(bodyStart);
    if (end >= 0) return { from: match.index, to: end + 1, call, body: text.slice(bodyStart, end) };
  }
  return undefined;
}

/** Every reference as written, for highlighting and checks. */
export function macroReferences(text: string): MacroReference[] {
  const found: MacroReference[] = [];
  for (let next = nextReference(text); next; next = nextReference(text, next.to)) found.push(next);
  return found;
}

/** All but the two with which `literal` keeps a user's text as text. */
export const liveMacrosIn = (text: string): MacroReference[] =>
  macroReferences(text).filter(({ call, body }) => call || !/^(DOLLAR|NIL)$/i.test(body));
