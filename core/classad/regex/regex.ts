// A backtracking matcher that pays for every move, so that no pattern can run away. Linear engines have neither
// lookaround nor backreferences, and JavaScript's own can't be stopped.
import { Abandoned } from '../limits.ts';
import { type Budget, type Instruction, run } from './machine.ts';
import { invalidPattern, type Node, PatternReader } from './pattern.ts';

const longestProgram = 100_000;
const longestVariableLookbehind = 255;
const cacheSize = 64;
const cache = new Map<string, Regex | undefined>();

/** `pattern` is bytes and `flags` some of "imsx". Undefined for a pattern that PCRE2 refuses. */
export function compileRegex(pattern: string, flags: string, budget: Budget): Regex | undefined {
  const key = `${flags}/${pattern}`;
  budget.spend(pattern.length * 50);
  if (!cache.has(key)) {
    if (cache.size >= cacheSize) cache.clear();
    try {
      cache.set(key, new Regex(new PatternReader(pattern, flags)));
    } catch (error) {
      if (error !== invalidPattern) throw error;
      cache.set(key, undefined);
    }
  }
  const regex = cache.get(key);
  budget.spend(regex?.size ?? 0);
  return regex;
}

class Regex {
  /** The nodes compiled, with counted repeats written out. */
  size = 0;
  private readonly program: Instruction[] = [];
  private readonly groups: number;
  private slots: number;

  constructor(reader: PatternReader) {
    const tree = reader.read();
    this.groups = reader.groups + 1;
    this.slots = 2 * this.groups;
    this.emit(tree);
    this.program.push({ kind: 'done', isFinal: true });
  }

  /**
   * The start and end of the first match from `start` on, then of each group, -1 for one that took no part.
   * `mustAdvance` asks for a match that begins exactly there and is not empty.
   */
  match(subject: string, budget: Budget, start = 0, mustAdvance = false): number[] | undefined {
    const search = {
      program: this.program,
      subject,
      budget,
      start,
      mustAdvance,
      slots: new Array<number>(this.slots).fill(-1),
      trail: [],
    };
    budget.spend(this.slots);
    for (let from = start; from <= (mustAdvance ? start : subject.length); from++) {
      search.slots[0] = from;
      search.slots[1] = run(search, 0, from);
      if (search.slots[1] >= 0) return search.slots.slice(0, 2 * this.groups);
    }
    return undefined;
  }

  private add<T extends Instruction>(instruction: T): T {
    this.program.push(instruction);
    return instruction;
  }

  private emit(node: Node): void {
    if (++this.size > longestProgram) throw new Abandoned('its regular expression is too large');
    switch (node.kind) {
      case 'choice':
        return this.emitChoice(node.branches, false);
      case 'repeat':
        return this.emitRepeat(node);
      case 'capture': {
        const { slot } = this.add({ kind: 'save', slot: this.slots++ });
        this.emit(node.inner);
        this.add({ kind: 'save', slot: 2 * node.group, from: slot });
        this.add({ kind: 'save', slot: 2 * node.group + 1 });
        return;
      }
      case 'atomic':
      case 'look': {
        const isLook = node.kind === 'look';
        const apart = this.add({
          kind: 'apart',
          next: 0 as number,
          consumes: !isLook,
          negated: isLook && node.negated,
        });
        if (isLook) this.emitChoice(node.branches, node.behind);
        else this.emit(node.inner);
        apart.next = this.program.push({ kind: 'done', isFinal: false });
        return;
      }
      default:
        this.add(node.kind === 'anchor' && node.anchor === 'K' ? { kind: 'save', slot: 0 } : node);
    }
  }

  private emitChoice(branches: Node[][], looksBehind: boolean): void {
    const exits = branches.map((branch, index) => {
      const fork = { kind: 'fork' as const, first: this.program.length + 1, second: 0 };
      if (index < branches.length - 1) this.add(fork);
      if (looksBehind) this.emitBehind({ kind: 'choice', branches: [branch] });
      else for (const node of branch) this.emit(node);
      const exit = { kind: 'jump' as const, to: 0 };
      if (index < branches.length - 1) fork.second = this.program.push(exit);
      return exit;
    });
    for (const exit of exits) exit.to = this.program.length;
  }

  private emitBehind(node: Node): void {
    const [shortest, longest] = lengths(node);
    if (longest > shortest && longest > longestVariableLookbehind) throw invalidPattern;
    const { slot } = this.add({ kind: 'save', slot: this.slots++ });
    this.add({ kind: 'back', shortest, longest });
    this.emit(node);
    this.add({ kind: 'at', slot });
  }

  /** A round that matches nothing is the last. */
  private emitRepeat({ inner, fewest, most, greedy }: Extract<Node, { kind: 'repeat' }>): void {
    for (let round = 0; round < fewest; round++) this.emit(inner);
    const forks = Array.from({ length: most === Infinity ? 1 : most - fewest }, () => {
      const body = this.program.length + 1;
      const fork = this.add({ kind: 'fork', first: body, second: body });
      const start =
        most === Infinity && inner.kind !== 'set' ? this.add({ kind: 'save', slot: this.slots++ }) : undefined;
      this.emit(inner);
      if (most === Infinity) this.add({ kind: 'jump', to: body - 1, unlessAt: start?.slot });
      return fork;
    });
    for (const fork of forks) fork[greedy ? 'second' : 'first'] = this.program.length;
  }
}

/** The fewest and most bytes that a part of a lookbehind can match. */
function lengths(node: Node): [shortest: number, longest: number] {
  if (node.kind === 'set') return [1, 1];
  if (node.kind === 'anchor' || node.kind === 'look') return [0, 0];
  if (node.kind === 'capture' || node.kind === 'atomic') return lengths(node.inner);
  if (node.kind === 'backreference') throw new Abandoned('its regular expression looks behind for a group');
  if (node.kind === 'repeat') {
    const [shortest, longest] = lengths(node.inner);
    return [shortest * node.fewest, longest && longest * node.most];
  }
  const sums = node.branches.map((branch) => branch.map(lengths).reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0]));
  return sums.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
}
