// Where a table or a titled section of a solver's output ends.
import { numbersIn } from './fields.ts';
import { NO_NUMBER, readNumber } from './numbers.ts';

const FIELD = String.raw`(?:[-+]?\.?\d[-+.,\ded]{0,40}|${NO_NUMBER})`;
const rowStart = new RegExp(
  String.raw`^[\s|(]*(?:[-+]?\.?\d|(?:${NO_NUMBER})\s+[-+]?\.?\d|\S+(?: [a-z]+)?\s+${FIELD}(?:\s+|(?=-))${FIELD}(?:\s|$))`,
  'i',
);
const csvRow = /[,;\t]"?[-+]?\.?\d[-+.\de]*"?(?:[,;\t]|\s*$)/i;
const pageHeading = /\bpage:?\s+\d+(?: of \d+)?\s*$/i;
/** A line printer took a 0 in the first column for "skip a line". */
const printerText = /^0(?:\s*$|\s{9,}\p{L}{2})/u;

/** A row of a table starts with a number, or with a label and two numbers, or has a number in a CSV cell. */
export const isRow = (line: string): boolean =>
  (rowStart.test(line) || (csvRow.test(line) && !/[=:(]/.test(line))) &&
  !pageHeading.test(line) &&
  !printerText.test(line);

export const hasWord = (line: string): boolean => /\p{L}(?<![\d.][ed])/iu.test(line);

const warning = /warning|\b(?:note|info|message|error)\s*[:\d]|^\W*(?:\*|\[)(?:note|info|error)/i;
const units = /^(?:[\s|]*(?:\([^()]{1,12}\)|\[[^[\]]{1,12}\]))+[\s|]*$/;
const report = /\b(?:writing|written|saving|saved|restart|checkpoint|reduced|lowered|limited|reversed|continued)\b/i;

/** Text that may stand amid a table's rows, and heads none. */
export const isAside = (line: string): boolean => [pageHeading, warning, units, report].some((kind) => kind.test(line));

const isLetterSpaced = (line: string): boolean => /(?:\b[A-Z] ){4}/.test(line);
const wordsIn = (line: string): string[] => line.match(/\p{L}{3,}/gu) ?? [];

/** Headings of one family, such as "forces for set A and time" and "stresses for set B and time". */
function areAlike(one: string, other: string): boolean {
  const [own, others] = [wordsIn(one), wordsIn(other)];
  const share = (from: number, to?: number): boolean => own.slice(from, to).join() === others.slice(from, to).join();
  return (isLetterSpaced(one) && isLetterSpaced(other)) || (own.length > 1 && (share(0, 2) || share(-2)));
}

/** A title without its words: its ornaments, its numbering, and its letter case. */
const dressOf = (line: string): string =>
  line
    .trim()
    .replace(
      /\p{L}[\p{L}\d_ '()/-]*(?<![ -])/gu,
      line === line.toUpperCase() ? 'A' : /^\P{L}*\p{Lu}/u.test(line) ? 'T' : 'a',
    )
    .replace(/\d+/g, '0')
    .replace(/(.)\1+/g, '$1');

const endsInNumber = (line: string): boolean => /[\s=:][-+]?\.?\d\S*\s*$/.test(line);
const indentOf = (line: string): number => line.search(/\S/);

/** Whether `line` opens the section after that of `title`, as SUBCASE 3 does after SUBCASE 2, and Tail after Wing. */
export function isNextTitle(title: string, line: string): boolean {
  if (!hasWord(line)) return false;
  const withoutNumbers = (text: string): string => text.replace(/[-+.,\d\s]+/g, '');
  const counted = (text: string): string | undefined => /^\W*(\p{L}[\p{L} ]*?)[\s=:#]+\d/u.exec(text)?.[1];
  if (withoutNumbers(title) === withoutNumbers(line)) return true;
  if (counted(title) && counted(title) === counted(line)) return true;
  if (isAside(line)) return false;
  if (indentOf(title) === indentOf(line) && areAlike(title, line) && !/=/.test(line)) return true;
  if ([title, line].some((text) => endsInNumber(text) || /\d[.,]\d/.test(text))) return false;
  const centreOf = (text: string): number => (indentOf(text) + text.trimEnd().length) / 2;
  const isInLine =
    indentOf(title) === indentOf(line) || (indentOf(title) > 8 && Math.abs(centreOf(title) - centreOf(line)) <= 1);
  return (isLetterSpaced(title) && isLetterSpaced(line)) || (isInLine && dressOf(title) === dressOf(line));
}

/** Follows the lines below one title. */
export class Section {
  readonly title: string;
  /** Text has come that stands level with the title, so what is indented from here on belongs to that. */
  #hasRival = false;

  constructor(title: string) {
    this.title = title;
  }

  /** For a line that does not hold the value. */
  endsAt(line: string): boolean {
    const { title } = this;
    this.#hasRival ||=
      indentOf(line) === indentOf(title) &&
      hasWord(line) &&
      !isAside(line) &&
      !endsInNumber(title) &&
      !/[=:]\s*[-+]?\.?\d/.test(line) &&
      /:\s*$/.test(title) === /:\s*$/.test(line);
    return isNextTitle(title, line);
  }

  holds(line: string): boolean {
    return !this.#hasRival || indentOf(line) <= indentOf(this.title);
  }
}

/** More text than this below a heading, or between two rows, means that no row follows. */
const MOST_TEXT_LINES = 12;
/** Those of a message or a page's heading, after its first. */
const MOST_FURTHER_LINES = 2;

const numbersOf = (row: string): number[] =>
  numbersIn(row).map(({ from, to }) => readNumber(row.slice(from, to), 'point')!);
const labelOf = (row: string): string | undefined => /^[\s"]*(\p{L}[^\s,;]*)/u.exec(row)?.[1];
const spaced = (line: string): string => line.trim().replace(/\s+/g, ' ');

/** Follows the lines below one heading. Text amid the rows ends the table only if it heads another. */
export class Table {
  hasEnded = false;
  /** Text that the rows have gone on after, though it may head another table. */
  doubt: string | undefined;
  readonly #head: string[];
  readonly #labels = new Set<string | undefined>();
  #firstRow: string | undefined;
  #lastRow = '';
  /** The text since the last row, but for what surely heads nothing. */
  #gap: { line: string; isKnown: boolean }[] = [];
  #furtherLines = 0;

  constructor(heading: string) {
    this.#head = [spaced(heading)];
  }

  get isAmidRows(): boolean {
    return this.#firstRow !== undefined && !this.#gap.length;
  }

  /** Gives whether the line is one of its rows. */
  takes(line: string, isMatch: boolean): boolean {
    if (isMatch ? !pageHeading.test(line) : isRow(line)) this.#takeRow(line);
    else {
      if (hasWord(line)) this.#takeText(spaced(line));
      else if (!line.trim()) this.#furtherLines = 0;
      return false;
    }
    return !this.hasEnded;
  }

  #takeText(line: string): void {
    const [head, gap] = [this.#head, this.#gap];
    const isFurther = this.#furtherLines-- > 0;
    if (this.#firstRow === undefined) {
      this.hasEnded = areAlike(head[0]!, line) || head.push(line) > MOST_TEXT_LINES + 1;
    } else if (pageHeading.test(line) || warning.test(line)) {
      this.#furtherLines = MOST_FURTHER_LINES;
    } else if (head.includes(line) && !units.test(line)) {
      // The same columns under another title.
      this.hasEnded = gap.some(({ isKnown }) => !isKnown);
      gap.push({ line, isKnown: true });
    } else if (!units.test(line)) {
      const isHeading = isLetterSpaced(line) || head.some((own) => areAlike(own, line)) || /^total|:$/i.test(line);
      gap.push({ line, isKnown: isFurther || report.test(line) });
      this.hasEnded = isHeading || gap.length > MOST_TEXT_LINES;
    }
  }

  #takeRow(row: string): void {
    if (this.#gap.length) {
      const unknown = this.#gap.find(({ isKnown }) => !isKnown);
      const goesOn = this.#goesOnWith(row, unknown === undefined);
      if (unknown && !goesOn) this.hasEnded = true;
      else if (unknown || !goesOn) this.doubt ??= (unknown ?? this.#gap[0]!).line;
      this.#gap = [];
    }
    this.#labels.add(labelOf(row));
    this.#firstRow ??= row;
    this.#lastRow = row;
    this.#furtherLines = 0;
  }

  /** The row has the same columns, and its label is new or its first column counts on. */
  #goesOnWith(row: string, isLikely: boolean): boolean {
    const [first, last, next] = [numbersOf(this.#firstRow!), numbersOf(this.#lastRow), numbersOf(row)];
    if (last.length !== next.length || !labelOf(row) !== !labelOf(this.#lastRow)) return false;
    if (labelOf(row)) return !this.#labels.has(labelOf(row));
    if (next.length === 1 || (this.#firstRow === this.#lastRow && !Number.isInteger(last[0]))) return isLikely;
    const step = next[0]! - last[0]! || (Number.isInteger(next[1]) && next[1]! - last[1]! === 1 ? 1 : 0);
    return last[0]! < first[0]! ? step < 0 : step > 0;
  }
}
