// Exit codes as people type them. Windows shows its codes in hex or unsigned, but HTCondor has them signed.
import { plainText, refuseText } from '../../amounts.ts';
import { codeInWords, readCase } from '../../policy/cases.ts';

export const MOST_CODES = 512;

const CODE = String.raw`0x[\da-f]+|[8c][\da-f]{7}|-?\d+`;

function codeIn(word: string): number {
  // Eight digits that start with 8 are an ordinary number.
  const number = /^[8c].*[a-f]|^c/.test(word) ? parseInt(word, 16) : Number(word);
  if (number < -(2 ** 31) || number >= 2 ** 32) refuseText(`${word} is too large for an exit code. Check its digits.`);
  return number | 0;
}

function codesIn(word: string): number[] {
  const [, first, last = first] = new RegExp(`^(${CODE})(?:(?:-|\\.\\.)(${CODE}))?$`).exec(word) ?? [];
  if (!first) refuseText('Type exit codes as numbers, such as 1, 2, 5-7 or 0xC0000135.');
  const [from, to] = [codeIn(first), codeIn(last!)];
  if (to < from) refuseText('Type a range from its lowest code to its highest, such as 1-255.');
  if (to - from >= MOST_CODES) refuseText(`Name at most ${MOST_CODES} codes. The rule for failing covers the rest.`);
  const played = readCase(String(from));
  if (from === to && played?.kind === 'signal') {
    refuseText(`Windows reports ${codeInWords(from)} as a crash, not as an exit code. Add a rule for a crash instead.`);
  }
  return Array.from({ length: to - from + 1 }, (_, place) => from + place);
}

/** Reads "1, 2 or 5-7", "1 to 255" and "0xC0000135". */
export function readExitCodes(typed: string): number[] {
  const text = plainText(typed)
    .toLowerCase()
    .replace(/ ?\.\. ?| to |(?<=\w) ?- /g, '..');
  // 1,129 is two everyday codes, but 1,500 and -1,073,741,515 are more likely one number each.
  for (const [grouped] of text.matchAll(/(?<![\w,])-?\d{1,3}(?:,\d{3})+(?![\w,])/g)) {
    const groups = grouped.split(',');
    if (groups.slice(1).every((group) => Number(group) >= 100 && Number(group) <= 255)) continue;
    refuseText(`${grouped} could be one code or several. Type ${groups.join('')}, or put a space after each comma.`);
  }
  const words = text.split(/(?:[ ,;]|\bor\b|\band\b)+/).filter(Boolean);
  return [...new Set(words.flatMap(codesIn))];
}

/** The first and last of each run of consecutive codes. One of fewer than three comes as its single codes. */
export function codeRanges(codes: readonly number[]): [first: number, last: number][] {
  const runs: number[][] = [];
  for (const code of codes) {
    if (runs.at(-1)?.at(-1) === code - 1) runs.at(-1)!.push(code);
    else runs.push([code]);
  }
  return runs.flatMap((run): [number, number][] =>
    run.length > 2 ? [[run[0]!, run.at(-1)!]] : run.map((code) => [code, code]),
  );
}

/** Each code or range as `readExitCodes` takes it back. */
export const exitCodeTexts = (codes: readonly number[]): string[] =>
  codeRanges(codes).map(([first, last]) =>
    first === last ? codeInWords(first) : `${codeInWords(first)}${first < 0 ? ' to ' : '-'}${codeInWords(last)}`,
  );
