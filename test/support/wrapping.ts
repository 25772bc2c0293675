/** The text as a mail program sends it: each line that is too long is broken at its last space that fits. */
export function wrapAsMail(text, width, eol = '\n') {
  const wrapLine = (line) => {
    const lines = [];
    for (const word of line.split(' ')) {
      if (lines.length && (lines.at(-1).length + 1 + word.length <= width || !word || !lines.at(-1).trim()))
        lines.push(`${lines.pop()} ${word}`);
      else lines.push(word);
    }
    return lines;
  };
  return text.split(/\r?\n/).flatMap(wrapLine).join(eol);
}
