// Finds a value in a text that comes a page at a time.
import { NO_NUMBER, readToken, type Token } from './numbers.ts';
import { compile, literalIn } from './pattern.ts';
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
}

const noNumbers = new RegExp(NO_NUMBER, 'gi');
const startsBroken = new RegExp(`^(?:${NO_NUMBER})`, 'i');
/** One of them fits most patterns for a number. */
const STAND_INS = ['1.0E+00', '1.0e-01', '1.0', '1', '1,0', '1.0 '.repeat(40)];
const isBanner = /^\s*(?:[*#]{25}|[*#]{2}.*[a-cf-z])/i;
const lineEnd = /\r{0,2}\n|\r|$/g;
/** More text than this below a heading means that it has no table. */
const MOST_HEAD_LINES = 12;
const LINE_SHOWN = 160;

const FIELD = String.raw`(?:[-+]?\.?\d[-+.,\ded]{0,40}|${NO_NUMBER})`;
const rowStart = new RegExp(
  String.raw`^[\s|(]*(?:[-+]?\.?\d|(?:${NO_NUMBER})\s+[-+]?\.?\d|\S+\s+${FIELD}(?:\s+|(?=-))${FIELD}(?:\s|$))`,
  'i',
);

/** A row of a table starts with a number, or with a word and two numbers. */
export const isRow = (line: string): boolean => rowStart.test(line);

const withoutNumbers = (line: string): string => line.replace(/[-+.,\d\s]+/g, '');

/** Tells which lines a search matches. It remembers the headings that it has passed, so it serves one file at a time. */
export class LineMatcher {
  readonly #pattern: RegExp;
  readonly #after: RegExp | undefined;
  readonly #under: RegExp | undefined;
  readonly #literal: string;
  readonly #headingLiterals: string[];
  /** The words of the `after` line whose match is still to come. */
  #section: string | undefined;
  #headLines = 0;
  #table: 'outside' | 'head' | 'rows' = 'outside';

  constructor({ pattern, after, under }: Search) {
    this.#pattern = compile(pattern, 'd');
    this.#after = after ? compile(after) : undefined;
    this.#under = under ? compile(under) : undefined;
    this.#literal = literalIn(pattern);
    this.#headingLiterals = [after, under].flatMap((heading) => (heading ? literalIn(heading) : []));
  }

  restart(): void {
    this.#section = undefined;
    this.#table = 'outside';
  }

  /** `text` is whole lines, as `withoutCodes` gives them. */
  feed(text: string, onMatch: (captured: string, line: string, lineStart: number, column: number) => void): void {
    const headings = this.#headingLiterals;
    const isWaiting = this.#section === undefined && this.#table === 'outside';
    if (headings.length && isWaiting && !headings.some((literal) => text.includes(literal))) return;
    const literal = headings.length ? '' : this.#literal;
    for (let start = 0, next; start < text.length; start = next) {
      if (literal) {
        start = text.indexOf(literal, start);
        if (start < 0) return;
        while (start && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
      }
      lineEnd.lastIndex = start;
      const end = lineEnd.exec(text)!.index;
      next = lineEnd.lastIndex;
      const line = text.slice(start, end);
      const match = headings.length ? this.#matchBelowHeadings(line) : this.#match(line);
      if (match) onMatch(match[0], line, start, match[1]);
    }
  }

  #matchBelowHeadings(line: string): [string, number] | undefined {
    const isTableHead = this.#under?.test(line);
    if (isTableHead) [this.#table, this.#headLines] = ['head', 0];
    if (this.#after?.test(line)) return void (this.#section = withoutNumbers(line));
    // SUBCASE 3 ends SUBCASE 2, so that a line which is missing there is not taken from here.
    if (this.#section && withoutNumbers(line) === this.#section) this.#section = undefined;
    if (isTableHead || (this.#under && this.#table === 'outside')) return undefined;
    const match = this.#after && this.#section === undefined ? undefined : this.#match(line);
    if (match) this.#section = undefined;
    if (!this.#under) return match;
    if (match || isRow(line)) this.#table = 'rows';
    else if (/\p{L}/u.test(line) && !/warning/i.test(line)) {
      if (this.#table === 'rows' || ++this.#headLines > MOST_HEAD_LINES) this.#table = 'outside';
    }
    return match;
  }

  #match(line: string): [captured: string, column: number] | undefined {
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
  #matchBroken(line: string): [string, number] | undefined {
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
  /** The words before the first number head its column, and may come again on each page. */
  #headings: Set<string> | undefined;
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
  feed(text: string): number {
    const [page, before] = [this.#page++, this.matches];
    this.#matcher.feed(text, (captured, line, lineStart, column) => {
      const token = readToken(captured, this.#search.decimal);
      this.#note({ token, line, column, page, at: lineStart + column });
    });
    return this.matches - before;
  }

  #note(hit: Hit): void {
    const { hits } = this;
    const { token } = hit;
    this.matches++;
    this.#onHit?.(hit);
    hits.first ??= hit;
    hits.last = hit;
    const valueOf = (other: Hit): number => (other.token as { value: number }).value;
    if (token.kind === 'number') {
      if (!hits.min || token.value < valueOf(hits.min)) hits.min = hit;
      if (!hits.max || token.value > valueOf(hits.max)) hits.max = hit;
    } else if (token.kind === 'word' && !hits.min && !/^[-+]?\.?\d/.test(token.text)) {
      (this.#headings ??= new Set()).add(token.text);
    } else if (token.text && !this.#headings?.has(token.text)) {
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
