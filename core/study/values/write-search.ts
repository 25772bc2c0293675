// From a number that the user points at, to the ways of finding it again.
import type { Range } from '../../text.ts';
import { isNumeric, numbersAt, numbersIn } from './fields.ts';
import { headingPattern, linePatterns, type LinePatterns } from './line-patterns.ts';
import { readNumber, readToken } from './numbers.ts';
import { Scanner, type Hit, type Spot } from './scanner.ts';
import { hasWord, isAside, isNextTitle, isRow } from './sections.ts';
import type { Search, ValuePick } from './value.ts';

/** The number that was pointed at. */
export interface Target extends Spot {
  text: string;
}

/** How a search fares in the target's file. */
export interface Trial {
  matches: number;
  /** The target is among them. */
  finds: boolean;
  /** Those that give the target, the likeliest first. */
  picks: ValuePick[];
}

export interface Way extends Trial {
  search: Search;
  /** Such as "Row 41 under “displacements”". */
  words: string;
  /** Gives the same here, with fewer conditions. For where other runs print the line differently. */
  looser?: Way[];
}

export type TrySearches = (searches: Search[]) => Trial[];

/** A quote may come before a cell's number. */
export const isTarget = (hit: Hit | undefined, { page, at, text }: Target): boolean =>
  hit?.page === page &&
  !hit.doubt &&
  at - hit.at >= 0 &&
  at - hit.at <= 2 &&
  [undefined, 'comma' as const, 'point' as const].some(
    (mark) => JSON.stringify(readToken(text, mark)) === JSON.stringify(hit.token),
  );

/** `pagesFor` gives the pages that a pattern is tried on, with their numbers. */
export function trySearches(
  searches: Search[],
  pagesFor: (pattern: string) => Iterable<[page: number, text: string]>,
  target: Target,
): Trial[] {
  return searches.map((search) => {
    let finds = false;
    const scanner = new Scanner(search, undefined, (hit) => (finds ||= isTarget(hit, target)));
    for (const [page, text] of pagesFor(search.pattern)) scanner.feed(text, page);
    const picks = (['last', 'first', 'max', 'min'] as const).filter((pick) => isTarget(scanner.hitFor(pick), target));
    return { matches: scanner.matches, finds, picks };
  });
}

const counter = /(?:\b|_)(?:it|iter\w*|steps?|time|t|cycles?|inc\w*|epoch|pass|sweep)\b/i;
const section = /case|step|time|mode|iter|incr|load|freq|cycle|part|set|zone|stage|run|eigen/i;
/** A polar leaves out the angles that did not converge, so its last row is not always the same one. */
const angle = /^(?:alpha|alfa|aoa|angle)/i;
const MOST_HEADINGS = 8;
const NEAR_TITLES = 3;
const MOST_MARKERS = 60;

const quoted = (line: string): string => {
  const words = line.trim().replace(/\s+/g, ' ');
  return `“${words.length > 44 ? `${words.slice(0, 44)}…` : words}”`;
};

const isAtEnd = ({ picks }: Trial): boolean => picks[0] === 'last' || picks[0] === 'first';

/** The lines between a row's table and whatever table came before, the nearest first. */
function headingsAbove(lines: readonly string[], index: number, isSibling: (line: string) => boolean): string[] {
  let above = index - 1;
  while (above >= 0 && (isSibling(lines[above]!) || !hasWord(lines[above]!) || isAside(lines[above]!))) above--;
  const headings: string[] = [];
  for (; above >= 0 && headings.length < MOST_HEADINGS && !isSibling(lines[above]!); above--) {
    if (hasWord(lines[above]!) && !isAside(lines[above]!)) headings.push(lines[above]!);
  }
  // The second line of a column's title, such as NOTE, says too little.
  const least = Math.min(3, numbersIn(lines[index]!).length);
  const isTerse = (heading: string): number => Number(heading.match(/\p{L}+/gu)!.length < least);
  // "STEP 2" may stand over only the first of that step's tables.
  const titles = headings.filter((heading) => !/\s\d+\s*$/.test(heading));
  return (titles.length ? titles : headings).sort((a, b) => isTerse(a) - isTerse(b));
}

/** Where the first column counts on across the text above a row's table, a row of the table's first part. */
function firstPart(lines: readonly string[], index: number): number {
  const top = lines.findLastIndex((line, at) => at < index && hasWord(line) && !isRow(line));
  const below = lines.find((line, at) => at > top && isRow(line)) ?? '';
  const above = lines.findLastIndex((line, at) => at < top && isRow(line));
  const [before, after] = [lines[above] ?? '', below].map((line) =>
    numbersIn(line).map(({ from, to }) => readNumber(line.slice(from, to))!),
  );
  return before!.length === after!.length && before![0]! < after![0]! ? firstPart(lines, above) : index;
}

/** Lines above that may open the target's section: by their words alone, and then by their number, as "SUBCASE 2". */
function markersAbove(lines: readonly string[], index: number, cells: readonly string[]): [string, string][] {
  const [plain, numbered] = [new Map<string, string>(), new Map<string, string>()];
  for (let above = index - 1; above >= 0 && plain.size < MOST_MARKERS; above--) {
    const line = lines[above]!;
    if (line.length > 300 || !/\p{L} ?\p{L}/u.test(line)) continue;
    const pattern = headingPattern(line, cells);
    if (plain.has(pattern)) continue;
    plain.set(pattern, line);
    const key = numbersIn(line).find(({ from }) => from > line.search(/\p{L}/u));
    const lastWords =
      line
        .slice(0, key?.from)
        .replace(/(?<=\b[A-Z]) (?=[A-Z]\b)/g, '')
        .match(/\p{L}+/gu) ?? [];
    if (key && section.test(lastWords.slice(-2).join(' ')))
      numbered.set(headingPattern(line, cells, true), line.slice(0, key.to));
  }
  const titles = [...plain].filter(([, line]) => !/\d[.,]\d/.test(line));
  return [...titles.slice(0, NEAR_TITLES), ...numbered, ...titles.slice(NEAR_TITLES)];
}

/** Whether the first column counts iterations, so that its last row matters and not the row of that number. */
function countsSteps({ key, before }: LinePatterns['keyed'][number], headings: string[], general: Trial): boolean {
  const [heading = '', upperHeading = ''] = headings;
  const firstWord = (text: string): string => /[\p{L}_]+/u.exec(text)?.[0] ?? '';
  if (angle.test(firstWord(heading))) return false;
  if (!isNumeric(key.split(', ')[0]!)) return false;
  if (!/^\d+$/.test(key.split(', ')[0]!)) return true;
  // As in "MAX STRESS AT NODE 4711".
  if (/max|min|peak|worst|largest/i.test(before) && /\b(?:at|in|on)\b|@/i.test(before)) return true;
  const name = /\p{L}/u.test(before) ? before.trim().split(/\s+/).slice(-2).join(' ') : firstWord(heading);
  if (counter.test(name)) return true;
  const isId = /node|point|grid|elem|\bid\b|mode|\bset\b|case|part/i.test(`${before} ${heading}`);
  const isTally = general.picks[0] === 'last' && general.matches > 4 && Math.abs(general.matches - Number(key)) <= 1;
  return !isId && (isTally || general.matches === 1 || counter.test(firstWord(upperHeading)));
}

/** A name for the number: its label, or what stands over its column. */
function nameFor({ label }: LinePatterns, line: string, chosen: Range, headings: readonly string[]): string {
  const numbers = numbersIn(line);
  const fromEnd = numbers.length - numbers.findIndex(({ from }) => from === chosen.from);
  const [heading = ''] = headings.filter((each) => !/^\s*[([]/.test(each));
  const listed = /\(([\w.]+(?:,\s*[\w.]+)+)\)/.exec(heading)?.[1]!.split(/,\s*/);
  const columns = heading.split(/\||\t|\s{2,}/).filter((each) => /\p{L}/u.test(each));
  const titles = listed ?? (columns.length >= numbers.length ? columns : heading.trim().split(/\s+/));
  const over = numbers.length === 1 && !listed ? heading : (titles.at(-fromEnd) ?? '');
  const words = `${label} ${over}`.replace(/\s\(.*?\)|\s\[.*?\]/g, ' ').match(/\p{L}[\p{L}\d_]*/gu) ?? [];
  const name = words.slice(-3).join('_');
  return (/\p{Ll}/u.test(name) || name.length < 4 ? name : name.toLowerCase()) || 'value';
}

/**
 * The ways to find the number at `range` of `text`, the likeliest first, and a name for it. `text` may be a part of its
 * file, if `tryInFile` tries the whole. `cells` are words that differ from run to run.
 */
export function waysToFind(
  text: string,
  range: Range,
  cells: readonly string[] = [],
  tryInFile?: TrySearches,
): { ways: Way[]; name: string } {
  const lines = text.split('\n');
  const index = text.slice(0, range.from).split('\n').length - 1;
  const lineStart = text.lastIndexOf('\n', range.from) + 1;
  const chosen = numbersAt(lines, index).find(({ from }) => lineStart + from === range.from);
  if (!chosen) return { ways: [], name: '' };
  const target = { page: 0, at: range.from, text: text.slice(range.from, range.to) };
  const tryHere: TrySearches = (searches) => trySearches(searches, () => [[0, text]], target);
  const tried = (drafts: Pick<Way, 'search' | 'words'>[], tryThem = tryInFile ?? tryHere): Way[] => {
    const trials = drafts.length ? tryThem(drafts.map(({ search }) => search)) : [];
    return drafts.map((draft, place) => ({ ...draft, ...trials[place]! })).filter(({ finds }) => finds);
  };
  const patterns = linePatterns(lines, index, chosen, cells);
  const { kind, header } = patterns;
  const headings = kind === 'row' ? headingsAbove(lines, index, isRow) : [];
  const top = kind === 'row' ? firstPart(lines, index) : index;
  const topHeadings = top === index ? headings : headingsAbove(lines, top, isRow);

  /** Under the heading that leaves the fewest matches. */
  function placed(pattern: string, words: string, titles: readonly string[] = headings): Way | undefined {
    const under = titles.map((title) => ({
      search: { pattern, under: headingPattern(title, cells) },
      words: header ? words : `${words} under ${quoted(title)}`,
    }));
    const ways = tried([...under, { search: { pattern }, words }]);
    return ways.toSorted((a, b) => a.matches - b.matches)[0];
  }

  /** With a line above that singles the target out. */
  function narrowed(way: Way): Way | undefined {
    const drafts = markersAbove(lines, index, cells).map(([after, line]) => ({
      search: { ...way.search, after },
      words: `${way.words}, after ${quoted(line)}`,
    }));
    const likely = tried(drafts, tryHere).filter(isAtEnd);
    return tried(likely.slice(0, MOST_HEADINGS)).find(isAtEnd);
  }

  /** Where each match has a section of its own, the last or first is another section's in a run that lacks the line. */
  function titled(way: Way): Way | undefined {
    const [here] = tryHere([way.search]);
    for (const [after, title] of markersAbove(lines, index, cells).slice(0, MOST_HEADINGS)) {
      const own = lines.findLast((line, at) => at < index && line.startsWith(title))!;
      const isNumbered = numbersIn(title).at(-1)?.to === title.trimEnd().length;
      if (isAside(own) || (isNumbered && !/case|mode/i.test(title))) continue;
      const siblings = lines.filter((line) => isNextTitle(own, line));
      const afters = new Set(siblings.map((line) => headingPattern(line, cells, isNumbered)));
      if (!afters.has(after) || afters.size < 2 || afters.size > MOST_MARKERS) continue;
      const trials = tryHere([...afters].map((each) => ({ ...way.search, after: each })));
      if (trials.reduce((sum, { matches }) => sum + matches, 0) !== here!.matches) continue;
      const [found] = tried([{ search: { ...way.search, after }, words: `${way.words}, after ${quoted(title)}` }]);
      if (found && isAtEnd(found) && found.matches < way.matches) return found;
    }
    return undefined;
  }

  let general = placed(
    patterns.general,
    kind === 'labelled' ? 'Every such line' : 'Every row',
    header ? [header] : headings,
  );
  const keyed = patterns.keyed.flatMap((each) => {
    const way = placed(each.pattern, `${kind === 'labelled' ? 'Lines with' : 'Row'} ${each.key}`);
    const isCount = general !== undefined && countsSteps(each, header ? [header] : topHeadings, general);
    // A lone labelled line needs no key, and its numbers may be results.
    const isNeedless = kind === 'labelled' && way?.matches === general?.matches;
    return way && !isNeedless ? { way, isCount } : [];
  });
  // Of several keys, the shortest that leaves the fewest lines. Where one line is printed for each step, the rest are results.
  const isStepwise = keyed.some(({ isCount, way }) => isCount && way.matches === 1);
  const [byId, byCount] = [false, true].map((counts) =>
    keyed
      .filter(({ isCount }) => (isCount || isStepwise) === counts)
      .map(({ way }) => way)
      .toSorted((a, b) => a.matches - b.matches)
      .slice(0, 1),
  ) as [Way[], Way[]];
  // A message amid a history of steps would end its table, and an earlier step would pass for the last.
  if (general && general.matches > 1 && kind === 'row' && byCount.length && !byId.length) {
    const whole = placed(patterns.general, 'Every row', []);
    if (whole && (whole.matches === general.matches || top !== index)) general = whole;
  }
  const ways = [...byId, ...(general ? [general] : []), ...byCount];
  const [likeliest] = ways;
  if (likeliest && !isAtEnd(likeliest)) {
    const isExtreme = likeliest === general && likeliest.picks.length > 0;
    const single =
      ways.find((way) => way !== general && isAtEnd(way)) ??
      narrowed(likeliest) ??
      (byCount[0] && narrowed(byCount[0]));
    // Among a few sections, being the greatest is chance.
    if (single) ways.splice(isExtreme && (byCount.length || likeliest.matches > 6) ? 1 : 0, 0, single);
  }
  if (likeliest && isAtEnd(likeliest) && likeliest.matches > 1) {
    const single = titled(likeliest);
    if (single) ways.unshift(single);
  }
  // Nastran gives an element's second fibre a row of its own, with no id.
  const ids = /^\s*\d+(?:\s+\d+)?(?=\s)/.exec(lines[index - 1] ?? '')?.[0];
  if (kind === 'row' && ids && !lines[index]!.slice(0, ids.length).trim()) {
    const after = `^\\s*${ids.trim().replace(/\s+/, '\\s+')}\\s`;
    const drafts = headings.map((title) => ({
      search: { pattern: patterns.general, after, under: headingPattern(title, cells) },
      words: `The row after ${quoted(ids)} under ${quoted(title)}`,
    }));
    ways.unshift(
      ...tried(drafts)
        .toSorted((a, b) => a.matches - b.matches)
        .filter(isAtEnd)
        .slice(0, 1),
    );
  }
  if (patterns.column) {
    const sibling = new RegExp(patterns.column);
    const column = placed(
      patterns.column,
      'Every row',
      headingsAbove(lines, index, (line) => sibling.test(line)),
    );
    if (column && column.matches > (general?.matches ?? 0)) ways.push(column);
  }
  const ordered = [...new Set(ways)].toSorted((a, b) => Number(!a.picks.length) - Number(!b.picks.length));
  const [best] = ordered;
  if (best) {
    const { pattern } = best.search;
    const plainer = [
      ...(best.search.under || best.search.after
        ? [{ search: { pattern }, words: 'Such a line under any heading' }]
        : []),
      ...(general && general !== best ? [general] : []),
      ...(patterns.loose
        ? [{ search: { pattern: patterns.loose }, words: `Every line with ${quoted(patterns.label)}` }]
        : []),
    ];
    best.looser = tried(plainer).filter(({ matches }) => matches === best.matches);
  }
  return { ways: ordered, name: nameFor(patterns, lines[index]!, chosen, headings) };
}
