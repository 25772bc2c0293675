import { trimSpace } from './lines.ts';

export type Failed = { ok: false; message: string };
export type ParsedArguments = { ok: true; args: string[]; syntax: 'old' | 'new' } | Failed;

const failed = (message: string): Failed => ({ ok: false, message });

export function isNewSyntax(value: string): boolean {
  return trimSpace(value).startsWith('"');
}

/** Words as the job ad's Arguments and Environment hold them: single quotes group, and doubled they are a quote. */
export function splitAdWords(text: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  let quoted = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index]!;
    if (character === "'") {
      word ??= '';
      if (quoted && text[index + 1] === "'") word += text[index++];
      else quoted = !quoted;
    } else if (quoted || !' \t\r\n'.includes(character)) word = (word ?? '') + character;
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  if (quoted) return undefined;
  return word === undefined ? words : [...words, word];
}

const singleQuoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** The form that condor_submit stores, which quotes only the characters that need it. */
export function joinAdWords(words: readonly string[]): string {
  return words.map((word) => (word ? word.replace(/[ \t\r\n']+/g, singleQuoted) : "''")).join(' ');
}

/** An escaped opening that HTCondor, which rereads each `$` it makes, would expand again or let hide the next. */
const fragileOpening = /(\$\(dollar\)\w*)\((?!(?!dollar\))\w*\))/gi;

/** One word of the new syntax, as a person would write it. */
export function quoteWord(word: string): string {
  const needsQuotes = word === '' || /[\s']/.test(word) || word.search(fragileOpening) >= 0;
  return (needsQuotes ? singleQuoted(word).replace(fragileOpening, "$1'('") : word).replaceAll('"', '""');
}

/** Reads a value in either syntax. Macros are left as they are. */
export function parseArguments(value: string): ParsedArguments {
  const text = trimSpace(value);
  if (!isNewSyntax(text)) {
    if (/(?<!\\)"/.test(text)) {
      return failed(`Put the whole value in double quotes, and single quotes around words with spaces: "a 'b c'".`);
    }
    const args = text.replaceAll('\\"', '"').split(/[ \t\r\n]+/);
    return { ok: true, args: args.filter(Boolean), syntax: 'old' };
  }
  let end = text.indexOf('"', 1);
  while (end > 0 && text[end + 1] === '"') end = text.indexOf('"', end + 2);
  if (end < 0) return failed('The opening double quote is never closed. Add one at the end.');
  if (end < text.length - 1) {
    return failed(`There is text after the closing double quote. Group words in single quotes instead: "a 'b c'".`);
  }
  const args = splitAdWords(text.slice(1, end).replaceAll('""', '"'));
  if (!args)
    return failed("A single quote is never closed. For an apostrophe, write two inside single quotes: 'it''s'.");
  return { ok: true, args, syntax: 'new' };
}

/** Always the new syntax, which means the same on every platform. Macros stay live: see `literal`. */
export function formatArguments(args: readonly string[]): string {
  return `"${args.map(quoteWord).join(' ')}"`;
}
