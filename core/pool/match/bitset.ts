/** A set of slots, by `slot.index`. It never changes: operations return new sets. */
export class Bitset {
  /** How many slots there are, in the set or not. */
  readonly size: number;
  readonly #words: Int32Array;

  private constructor(size: number, words = new Int32Array((size + 31) >>> 5)) {
    this.size = size;
    this.#words = words;
  }

  static none(size: number): Bitset {
    return new Bitset(size);
  }

  static all(size: number): Bitset {
    const bits = new Bitset(size);
    bits.#words.fill(-1);
    if (size & 31) bits.#words[size >>> 5] = ~(-1 << size);
    return bits;
  }

  static where(size: number, test: (index: number) => boolean): Bitset {
    const bits = new Bitset(size);
    for (let index = 0; index < size; index++) if (test(index)) bits.#words[index >>> 5]! |= 1 << index;
    return bits;
  }

  /** One set for each label below `labelCount`, of the places that have it. */
  static split(labels: Uint8Array, labelCount: number): Bitset[] {
    const sets = Array.from({ length: labelCount }, () => new Bitset(labels.length));
    const words = sets.map((set) => set.#words);
    for (let index = 0; index < labels.length; index++) words[labels[index]!]![index >>> 5]! |= 1 << index;
    return sets;
  }

  has(index: number): boolean {
    return (this.#words[index >>> 5]! & (1 << index)) !== 0;
  }

  and(other: Bitset): Bitset {
    const words = this.#words.slice();
    const others = other.#words;
    for (let at = 0; at < words.length; at++) words[at]! &= others[at]!;
    return new Bitset(this.size, words);
  }

  or(other: Bitset): Bitset {
    const words = this.#words.slice();
    const others = other.#words;
    for (let at = 0; at < words.length; at++) words[at]! |= others[at]!;
    return new Bitset(this.size, words);
  }

  andNot(other: Bitset): Bitset {
    const words = this.#words.slice();
    const others = other.#words;
    for (let at = 0; at < words.length; at++) words[at]! &= ~others[at]!;
    return new Bitset(this.size, words);
  }

  count(): number {
    const words = this.#words;
    let total = 0;
    for (let at = 0; at < words.length; at++) total += onesIn(words[at]!);
    return total;
  }

  /** How many groups have a member. Groups are runs of places, and `ends` holds the last place of each. */
  countGroups(ends: Bitset): number {
    const words = this.#words;
    let total = 0;
    let carry = 0;
    for (let at = 0; at < words.length; at++) {
      // Adding a member to a run of ones sends a carry up to the run's end, which may be in a later word.
      const last = ends.#words[at]!;
      const sum = (~last >>> 0) + ((words[at]! & ~last) >>> 0) + carry;
      total += onesIn((sum | words[at]!) & last);
      carry = sum > 0xffffffff ? 1 : 0;
    }
    return total;
  }

  isEmpty(): boolean {
    return this.#words.every((word) => word === 0);
  }

  *[Symbol.iterator](): IterableIterator<number> {
    for (let at = 0; at < this.#words.length; at++) {
      for (let word = this.#words[at]!; word; word &= word - 1) yield at * 32 + 31 - Math.clz32(word & -word);
    }
  }
}

function onesIn(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
