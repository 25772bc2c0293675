// Finds a value in a text that comes a page at a time.
import { NO_NUMBER, readToken, type Token } from './numbers.ts';
import { compile, literalIn } from './pattern.ts';
import { isRow, Section, Table } from './sections.ts';
import { lacking, pickWords, type Reading, type Search, type ValuePick } from './value.ts';

/** A place in a file: a page, and an offset in its text. */
export interface Spot {
  page: number;
  at: number;
}

export interface Hit extends Spot {
  token: Token;
  line: string;
  /** Where the value starts in `line`. */
  column: number;
  /** Text above it that may have ended its table. */
  doubt?: string;
}

const noNumbers = new RegExp(NO_NUMBER, 'gi');
const startsBroken = new RegExp(`^(?:${NO_NUMBER})`, 'i');
/** One of them fits most patterns for a number. */
const STAND_INS = ['1.0E+00', '1.0e-01', '1.0', '1', '1,0', '1.0 '.repeat(40)];
const isBanner = /^\s*(?:[*#]{25}|[*#]{2}.*[a-cf-z])/i;
const lineEnd = /\r{0,2}\n|\r|$/g;
const LINE_SHOWN = 160;
/** Other words in a number's place, such as a column's title, say nothing of the least or the greatest. */
const failedNumber = /^[-+]?\.?\d|diverg|fail|error|undef|invalid|singular|^n\/?a$/i;

type Match = [captured: string, column: number];

/** Tells which lines a search matches. It remembers the headings that it has passed, so it serves one file at a time. */
export class LineMatcher {
  readonly #pattern: RegExp;
  readonly #after: RegExp | undefined;
  readonly #under: RegExp | undefined;
  readonly #literal: string;
  readonly #headingLiterals: string[];
  /** Below the `after` line whose match is still to come. */
  #section: Section | undefined;
  #table: Table | undefined;

  constructor({ pattern, after, under }: Search) {
    this.#pattern = compile(pattern, 'd');
    this.#after = after ? compile(after) : undefined;
    this.#under = under ? compile(under) : undefined;
    this.#literal = literalIn(pattern);
    this.#headingLiterals = [after, under].flatMap((heading) => (heading ? literalIn(heading) : []));
  }

  restart(): void {
    this.#section = this.#table = undefined;
  }

  /** `text` is whole lines, as `withoutCodes` gives them. */
  feed(text: string, onMatch: (match: Match, line: string, lineStart: number, doubt?: string) => void): void {
    const headings = this.#headingLiterals;
    const mayHaveHeading = headings.some((literal) => text.includes(literal));
    if (headings.length && !mayHaveHeading && !this.#section && !this.#table) return;
    // Most pages of a long table hold only rows, of which only those with the key, and the last, matter.
    const isAllRows = !this.#after && this.#table?.isAmidRows && !mayHaveHeading && !/\p{L} ?\p{L}/u.test(text);
    const literal = headings.length && !isAllRows ? '' : this.#literal;
    for (let start = 0, next; start < text.length; start = next) {
      if (literal) {
        const found = text.indexOf(literal, start);
        if (found < 0 && !isAllRows) return;
        start = found < 0 ? Math.max(start, text.trimEnd().length) : found;
        while (start && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
      }
      lineEnd.lastIndex = start;
      const end = lineEnd.exec(text)!.index;
      next = lineEnd.lastIndex;
      const line = text.slice(start, end);
      const match = headings.length ? this.#matchBelowHeadings(line) : this.#match(line);
      if (match) onMatch(match, line, start, this.#table?.doubt);
    }
  }

  #matchBelowHeadings(line: string): Match | undefined {
    const isTableHead = this.#under?.test(line);
    if (isTableHead) this.#table = new Table(line);
    if (isTableHead && this.#section && isRow(this.#section.title)) this.#section = undefined;
    if (this.#after?.test(line)) return void (this.#section = new Section(line));
    const section = this.#section;
    const isSought = !isTableHead && (!this.#under || this.#table) && (!this.#after || section);
    let match = isSought ? this.#match(line) : undefined;
    // A line that is missing from its own section must not be taken from the next.
    if (section && match && !this.#under && !section.holds(line)) match = undefined;
    const mayBeTitle = section && !match && (!isTableHead || this.#under!.test(section.title));
    if (mayBeTitle && section.endsAt(line)) this.#section = undefined;
    if (this.#table && !isTableHead) {
      if (!this.#table.takes(line, match !== undefined)) match = undefined;
      if (this.#table.hasEnded) this.#table = undefined;
    }
    if (match) this.#section = undefined;
    return match;
  }

  #match(line: string): Match | undefined {
    if (!line.includes(this.#literal)) return undefined;
    const match = this.#pattern.exec(line);
    if (!match) return this.#matchBroken(line);
    if (match[1] === undefined) return undefined;
    const [from, to] = match.indices![1]!;
    // A pattern for digits takes only the start of -Infinity, or of Windows' 1.#INF.
    const isCutShort = /^(?:\.?#|inf|nan)/i.test(line.slice(to, to + 3));
    return [(isCutShort && startsBroken.exec(line.slice(from).trimStart())?.[0]) || match[1], from];
  }

  /** A pattern for digits misses the line on which a run diverged, and an earlier line would pass for the last. */
  #matchBroken(line: string): Match | undefined {
    if (!/nan|inf|\*\*|[#∞]/i.test(line) || isBanner.test(line)) return undefined;
    for (const standIn of STAND_INS) {
      const places: { text: string; column: number; from: number; mayBeSeveral: boolean }[] = [];
      let growth = 0;
      const mended = line.replace(noNumbers, (text: string, column: number) => {
        // Stars fill their field up to the one before it, and may stand for several.
        const mayBeSeveral = text.startsWith('*') && /\d/.test(line[column - 1] ?? '');
        const inserted = mayBeSeveral ? ` ${standIn}` : standIn;
        places.push({ text, column, from: column + growth + Number(mayBeSeveral), mayBeSeveral });
        growth += inserted.length - text.length;
        return inserted;
      });
      if (!places.length) return undefined;
      const match = this.#pattern.exec(mended);
      if (match?.[1] === undefined) continue;
      const [from, to] = match.indices![1]!;
      const broken = places.find(
        (place) => place.from < to && (place.mayBeSeveral || from < place.from + standIn.length),
      );
      return broken ? [broken.text, broken.column] : [match[1], Math.max(0, line.indexOf(match[1]))];
    }
    return undefined;
  }
}

function shownLine({ line, column }: Hit): string {
  const from = line.length > LINE_SHOWN ? Math.max(0, column - LINE_SHOWN / 2) : 0;
  const shown = line.slice(from, from + LINE_SHOWN);
  return `${from ? '…' : ''}${shown.trim()}${from + LINE_SHOWN < line.length ? '…' : ''}`;
}

const quoted = (text: string): string => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

/** Keeps the first, last, least and greatest of what a search matches in one file. */
export class Scanner {
  matches = 0;
  readonly hits: Partial<Record<ValuePick, Hit>> = {};
  /** The first match that keeps the least and the greatest from being known. */
  #spoiler: Hit | undefined;
  #page = 0;
  readonly #search: Search;
  readonly #matcher: LineMatcher;
  readonly #onHit: ((hit: Hit) => void) | undefined;

  constructor(search: Search, matcher: LineMatcher = new LineMatcher(search), onHit?: (hit: Hit) => void) {
    this.#search = search;
    this.#matcher = matcher;
    this.#onHit = onHit;
    matcher.restart();
  }

  /** Gives how many lines of this page matched. */
  feed(text: string, page: number = this.#page++): number {
    const before = this.matches;
    this.#matcher.feed(text, ([captured, column], line, lineStart, doubt) => {
      const token = readToken(captured, this.#search.decimal);
      this.#note({ token, line, column, page, at: lineStart + column, doubt });
    });
    return this.matches - before;
  }

  #note(hit: Hit): void {
    const { hits } = this;
    const { token } = hit;
    this.matches++;
    if (!hit.doubt) this.#onHit?.(hit);
    hits.first ??= hit;
    hits.last = hit;
    const valueOf = (other: Hit): number => (other.token as { value: number }).value;
    if (token.kind === 'number') {
      if (!hits.min || token.value < valueOf(hits.min)) hits.min = hit;
      if (!hits.max || token.value > valueOf(hits.max)) hits.max = hit;
    } else if (token.kind !== 'word' || failedNumber.test(token.text)) {
      this.#spoiler ??= hit;
    }
  }

  /** The match that decides a pick, for better or worse. */
  hitFor(pick: ValuePick): Hit | undefined {
    return pick === 'min' || pick === 'max' ? (this.#spoiler ?? this.hits[pick] ?? this.hits.first) : this.hits[pick];
  }

  /** `file` names the file in a reason. */
  reading(pick: ValuePick, file: string): Reading {
    const hit = this.hitFor(pick);
    if (!hit) return lacking(`No line of ${file} matches`);
    if (hit.doubt) return lacking(`Perch can’t tell whether the table in ${file} goes on below ${quoted(hit.doubt)}`);
    const { token } = hit;
    const line = shownLine(hit);
    if (token.kind === 'number') return { value: token.value, line };
    if (token.kind === 'ambiguous') {
      const readings = `${token.text.replace(',', '.')} or ${token.text.replace(',', '')}`;
      return lacking(`${token.text} in ${file} may be ${readings}. Say whether it has a decimal comma`);
    }
    if (!token.text) return lacking(`Its place in ${file} is empty: ${line}`);
    if (token.kind === 'broken') return lacking(`${quoted(token.text)} in ${file} is no number: ${line}`);
    if (pick === 'first' || pick === 'last') return { value: token.text.slice(0, 1000), line };
    return lacking(`${quoted(token.text)} in ${file} is no number, so the ${pickWords[pick]} is not known: ${line}`);
  }
}
