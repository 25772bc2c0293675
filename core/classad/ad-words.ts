// The words in a job ad’s Arguments and Environment.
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

export const singleQuoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** The form that condor_submit stores, which quotes only the characters that need it. */
export function joinAdWords(words: readonly string[]): string {
  return words.map((word) => (word ? word.replace(/[ \t\r\n']+/g, singleQuoted) : "''")).join(' ');
}
