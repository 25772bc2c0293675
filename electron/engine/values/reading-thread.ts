// The thread on which users' patterns meet their files. A pattern may never end, so `Threads` watches from outside.
import { parentPort, workerData } from 'node:worker_threads';
import { remembered } from '../../../core/remember.ts';
import { decimalMarkIn } from '../../../core/study/values/numbers.ts';
import { compile, plainText } from '../../../core/study/values/pattern.ts';
import { LineMatcher, Scanner } from '../../../core/study/values/scanner.ts';
import type { Reading, ValueRule } from '../../../core/study/values/value.ts';
import { pagesOf, Unreadable, type Source } from './pages.ts';

/** How often matching has begun, and the pattern at work from 1, or 0 for none. */
const pulse = workerData as Int32Array;

/** Time that a pattern takes beyond this pace adds up, over files and tasks, until it is too much. */
const CHARACTERS_PER_MS = 4000;
const MOST_DEBT_MS = 2000;
const debts = new Map<string, number>();

class TooSlow extends Error {}

function timed(place: number, pattern: string, characters: number, match: () => void): void {
  Atomics.add(pulse, 0, 1);
  Atomics.store(pulse, 1, place + 1);
  const start = performance.now();
  match();
  const debt = (debts.get(pattern) ?? 0) + performance.now() - start - characters / CHARACTERS_PER_MS - 0.1;
  if (debt > MOST_DEBT_MS) throw new TooSlow();
  debts.set(pattern, Math.max(0, debt));
  Atomics.store(pulse, 1, 0);
}

/** A file, how reasons name it, and the places of the rules that read it. */
export interface Errand extends Source {
  name: string;
  rules: number[];
}

export interface LineMatch {
  /** Its place among the lines. */
  line: number;
  /** From the first group on. */
  groups: string[];
}

function scan(source: Source, rules: (ValueRule & { place: number })[], scanners: Scanner[]): void {
  for (const { text } of pagesOf(source)) {
    let isDone = true;
    for (const [turn, { place, pattern, pick }] of rules.entries()) {
      const scanner = scanners[turn]!;
      if (pick !== 'first' || !scanner.matches) timed(place, pattern, text.length, () => scanner.feed(text));
      isDone &&= pick === 'first' && scanner.matches > 0;
    }
    if (isDone) return;
  }
}

const tasks = {
  /** For each errand, a reading for each of its rules, or why the file can't be read. */
  read({ rules, errands }: { rules: readonly ValueRule[]; errands: Errand[] }): (Reading[] | string)[] {
    const placed = rules.map((rule, place) => ({ ...rule, place }));
    const matchers = new Map<number, LineMatcher>();
    const scannerFor = (rule: (typeof placed)[number]): Scanner =>
      new Scanner(
        rule,
        remembered(matchers, rule.place, () => new LineMatcher(rule)),
      );
    return errands.map((errand) => {
      const own = errand.rules.map((place) => placed[place]!);
      try {
        const scanners = own.map(scannerFor);
        scan(errand, own, scanners);
        return own.map((rule, turn) => {
          let scanner = scanners[turn]!;
          if (scanner.hitFor(rule.pick)?.token.kind === 'ambiguous') {
            const decimal = decimalMarkIn(pagesOf(errand).map(({ text }) => text));
            if (decimal) scan(errand, [rule], [(scanner = scannerFor({ ...rule, decimal }))]);
          }
          return scanner.reading(rule.pick, errand.name);
        });
      } catch (error) {
        if (error instanceof Unreadable) return `${errand.name} ${error.message}`;
        throw error;
      }
    });
  },

  match({ patterns, lines }: { patterns: string[]; lines: string[] }): LineMatch[][] {
    const characters = lines.reduce((sum, { length }) => sum + length, 0);
    return patterns.map((pattern, place) => {
      const expression = compile(pattern);
      const matches: LineMatch[] = [];
      timed(place, pattern, characters, () => {
        for (const [line, text] of lines.entries()) {
          const match = expression.exec(plainText(text).replace(/\n$/, ''));
          if (match) matches.push({ line, groups: match.slice(1).map((group) => group ?? '') });
        }
      });
      return matches;
    });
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
