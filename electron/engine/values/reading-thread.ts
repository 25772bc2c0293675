// The thread on which users' patterns meet their files. A pattern may never end, so `Threads` watches from outside.
import { parentPort, workerData } from 'node:worker_threads';
import { remembered } from '../../../core/remember.ts';
import { decimalMarkIn } from '../../../core/study/values/numbers.ts';
import { compile, literalIn, plainText, withoutCodes } from '../../../core/study/values/pattern.ts';
import { LineMatcher, Scanner, type Hit, type Spot } from '../../../core/study/values/scanner.ts';
import type { Reading, Search, ValueRule } from '../../../core/study/values/value.ts';
import { trySearches, waysToFind, type Target } from '../../../core/study/values/write-search.ts';
import { pagesOf, Unreadable, type Source } from './pages.ts';

/** How often matching has begun, and the pattern at work from 1, or 0 for none. */
const pulse = workerData as Int32Array;

/** The processor time that a pattern takes beyond this pace adds up, over files and tasks, until it is too much. */
const CHARACTERS_PER_MS = 4000;
const MATCHES_PER_MS = 50;
const MOST_DEBT_MS = 2000;
const debts = new Map<string, number>();

class TooSlow extends Error {}

function beat(place: number): void {
  Atomics.add(pulse, 0, 1);
  Atomics.store(pulse, 1, place + 1);
}

function processorMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** `match` gives how many lines matched. */
function timed(place: number, pattern: string, characters: number, match: () => number): void {
  beat(place);
  const start = processorMs();
  const allowed = match() / MATCHES_PER_MS + characters / CHARACTERS_PER_MS + 0.1;
  const debt = (debts.get(pattern) ?? 0) + processorMs() - start - allowed;
  if (debt > MOST_DEBT_MS) throw new TooSlow();
  debts.set(pattern, Math.max(0, debt));
  beat(-1);
}

/** A file, how reasons name it, and the places of the rules that read it. */
export interface Errand extends Source {
  name: string;
  rules: number[];
}

/** A file, or the end of one that a running job is still writing. */
export type Text = Source | string;

const textsOf = (from: Text): IteratorObject<string> =>
  typeof from === 'string' ? [withoutCodes(from)].values() : pagesOf(from).map(({ text }) => text);

/** Only where places must agree with what the user sees, since changing line ends costs more than all the rest. */
const shownTextsOf = (from: Text): Iterable<string> => textsOf(from).map(plainText);

type Placed = Search & Pick<ValueRule, 'pick'> & { place: number };

/** A scanner for each rule that has been through the text, twice where a 1,234 needs the rest of it to be settled. */
function scan(
  texts: () => Iterable<string>,
  rules: Placed[],
  scannerFor: (rule: Placed) => Scanner,
  canSettle: boolean = true,
): Scanner[] {
  const scanners = rules.map(scannerFor);
  for (const text of texts()) {
    let isDone = true;
    for (const [turn, { place, pattern, pick }] of rules.entries()) {
      const scanner = scanners[turn]!;
      if (pick !== 'first' || !scanner.matches) timed(place, pattern, text.length, () => scanner.feed(text));
      isDone &&= pick === 'first' && scanner.matches > 0;
    }
    if (isDone) break;
  }
  const isAmbiguous =
    canSettle && rules.some(({ pick }, turn) => scanners[turn]!.hitFor(pick)?.token.kind === 'ambiguous');
  const decimal = isAmbiguous && decimalMarkIn(texts());
  if (!decimal) return scanners;
  return scanners.map((scanner, turn) => {
    const rule = rules[turn]!;
    return scanner.hitFor(rule.pick)?.token.kind === 'ambiguous'
      ? scan(texts, [{ ...rule, decimal }], scannerFor, false)[0]!
      : scanner;
  });
}

/** Where a page starts: in bytes, and in lines from 1. */
export type PageStart = [byte: number, line: number];

function pageAt(from: Text, starts: PageStart[], page: number): string {
  if (typeof from === 'string') return plainText(from);
  const [first] = page < starts.length ? pagesOf(from, starts[page]![0]) : [];
  return plainText(first?.text ?? '');
}

/** A file of up to 2 MB is tried whole. */
const [MOST_PAGES_WHOLE, MOST_PAGES_MATCHED] = [16, 8];

/**
 * The pages that tell how a pattern fares, since all of a huge file would cost seconds for each heading that is tried:
 * those where a long table starts or ends, and on each side of the target the first and last few where the pattern matches.
 * The rule that is chosen is then tried on the whole file.
 */
function sampleFor(pattern: string, from: Text, pages: number, target: number): number[] {
  if (pages <= MOST_PAGES_WHOLE) return [...Array(pages).keys()];
  const [expression, literal] = [compile(pattern, 'm'), literalIn(pattern)];
  const [above, below, headed]: [number[], number[], number[]] = [[], [], []];
  let hadWords = false;
  textsOf(from).forEach((text, page) => {
    beat(0);
    if (text.includes(literal) && expression.test(text)) (page < target ? above : below).push(page);
    beat(-1);
    const hasWords = /[A-CF-Za-cf-z] ?[A-Za-z]/.test(text);
    if (hasWords !== hadWords) headed.push(page);
    hadWords = hasWords;
  });
  const ends = [above, below].flatMap((all) => [all.slice(0, MOST_PAGES_MATCHED), all.slice(-MOST_PAGES_MATCHED)]);
  // A heading may stand on the page before its rows.
  const chosen = [target, ...headed, ...ends.flat()].flatMap((page) => (page ? [page - 1, page] : page));
  return [...new Set(chosen)].sort((a, b) => a - b);
}

const tasks = {
  /** For each errand, a reading for each of its rules, or why the file can't be read. */
  read({ rules, errands }: { rules: readonly ValueRule[]; errands: Errand[] }): (Reading[] | string)[] {
    const placed = rules.map((rule, place) => ({ ...rule, place }));
    const matchers = new Map<number, LineMatcher>();
    const scannerFor = (rule: Placed): Scanner =>
      new Scanner(
        rule,
        remembered(matchers, rule.place, () => new LineMatcher(rule)),
      );
    return errands.map((errand) => {
      const own = errand.rules.map((place) => placed[place]!);
      try {
        return scan(() => textsOf(errand), own, scannerFor).map((scanner, turn) =>
          scanner.reading(own[turn]!.pick, errand.name),
        );
      } catch (error) {
        if (error instanceof Unreadable) return `${errand.name} ${error.message}`;
        throw error;
      }
    });
  },

  /** What a rule gives in one text, and from where. */
  locate({ rule, from, name }: { rule: ValueRule; from: Text; name: string }): { reading: Reading; hit?: Hit } {
    const [scanner] = scan(
      () => shownTextsOf(from),
      [{ ...rule, place: 0 }],
      (each) => new Scanner(each),
    );
    return { reading: scanner!.reading(rule.pick, name), hit: scanner!.hitFor(rule.pick) };
  },

  /** Every number that a search matches, in order, with NaN for a broken one. Those in a text's first `skip` characters are left out. */
  series({ search, from, skip = 0 }: { search: Search; from: Text; skip?: number }): {
    values: Float64Array;
    last?: Hit;
  } {
    const pages = (): Iterable<string> => (typeof from === 'string' ? [from] : textsOf(from));
    const values: number[] = [];
    let last: Hit | undefined;
    let isAmbiguous = false;
    const scanner = new Scanner(search, undefined, (hit) => {
      if (hit.token.kind === 'word') return;
      last = hit;
      isAmbiguous ||= hit.token.kind === 'ambiguous';
      if (hit.page || hit.at >= skip) values.push(hit.token.kind === 'number' ? hit.token.value : NaN);
    });
    for (const text of pages()) timed(0, search.pattern, text.length, () => scanner.feed(text));
    const decimal = isAmbiguous ? decimalMarkIn(pages()) : undefined;
    return decimal
      ? tasks.series({ search: { ...search, decimal }, from, skip })
      : { values: Float64Array.from(values), last };
  },

  /** The first line that matches. */
  lineMatching({ pattern, text }: { pattern: string; text: string }): string | undefined {
    const expression = compile(pattern);
    let found: string | undefined;
    timed(0, pattern, text.length, () =>
      Number(Boolean((found = text.split('\n').find((line) => expression.test(line))))),
    );
    return found;
  },

  pageStarts(source: Source): PageStart[] {
    let line = 1;
    return Array.from(pagesOf(source), ({ text, from }) => {
      const start: PageStart = [from, line];
      line += text.match(/\r{0,2}\n|\r/g)?.length ?? 0;
      return start;
    });
  },

  page: ({ from, starts, page }: { from: Text; starts: PageStart[]; page: number }): string =>
    pageAt(from, starts, page),

  /** The next place after `start`, or before it, where these words stand in any letter case. It goes round the end. */
  find(request: { from: Text; starts: PageStart[]; words: string; start: Spot; isBackwards: boolean }): Spot | null {
    const { from, starts, words, start, isBackwards } = request;
    const expression = new RegExp(words.replace(/[^\w\s]/g, '\\$&').replace(/\s+/g, '[ \\t]+'), 'gi');
    const pages = Math.max(1, starts.length);
    for (let step = 0; step <= pages; step++) {
      const page = (start.page + (isBackwards ? pages - step : step)) % pages;
      const places = Array.from(pageAt(from, starts, page).matchAll(expression), ({ index }) => index);
      const ahead = places.filter((at) => step || (isBackwards ? at < start.at : at > start.at));
      if (ahead.length) return { page, at: ahead.at(isBackwards ? -1 : 0)! };
    }
    return null;
  },

  ways(request: { from: Text; starts: PageStart[]; target: Target; cells: string[] }): ReturnType<typeof waysToFind> {
    const { from, starts, target, cells } = request;
    // The page before, and the one with the table's heading, however long the table is.
    let above = target.page ? pageAt(from, starts, target.page - 1) : '';
    for (let page = target.page - 2, text = above; page >= 0 && !/[a-z]{3}/i.test(text); page--) {
      text = pageAt(from, starts, page);
      if (/[a-z]{3}/i.test(text)) above = text + above;
    }
    const start = above.length + target.at;
    const text = above + pageAt(from, starts, target.page);
    const samples = new Map<string, number[]>();
    const pagesFor = function* (pattern: string): Generator<[number, string]> {
      for (const page of remembered(samples, pattern, () => sampleFor(pattern, from, starts.length, target.page))) {
        const own = pageAt(from, starts, page);
        beat(0);
        yield [page, own];
        beat(-1);
      }
    };
    return waysToFind(text, { from: start, to: start + target.text.length }, cells, (searches) =>
      trySearches(searches, pagesFor, target),
    );
  },
};
export type Tasks = typeof tasks;

export type Answer = { result: unknown } | { unreadable: string } | { isTooSlow: true };

parentPort!.on('message', ({ task, request }: { task: keyof Tasks; request: never }) => {
  const answer = (message: Answer): void => parentPort!.postMessage(message);
  try {
    answer({ result: tasks[task](request) });
  } catch (error) {
    if (error instanceof Unreadable) answer({ unreadable: error.message });
    // V8 gives up on some patterns by itself.
    else if (error instanceof TooSlow || error instanceof RangeError) answer({ isTooSlow: true });
    else throw error;
  }
});
