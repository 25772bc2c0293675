/**
 * A map from text to a whole number that keeps a 64-bit fingerprint in place of the text. For the few hundred thousand
 * names of a sweep it is several times quicker than a Map, and the odds that two of them are confused are 1 in 10^8.
 */
export class Fingerprints {
  /** Three numbers for each entry: the halves of the fingerprint, and the value plus one, so that 0 is free. */
  #cells: Int32Array;
  #size = 0;
  #low = 0;
  #high = 0;

  /** It grows past the number `expected`, at some cost. */
  constructor(expected = 0) {
    this.#cells = new Int32Array(3 * 2 ** Math.ceil(Math.log2(2 * expected + 1024)));
  }

  get(text: string): number | undefined {
    const stored = this.#cells[this.#find(text) + 2]!;
    return stored ? stored - 1 : undefined;
  }

  /** Keeps the first value given for a text. Returns it if this is not the first. */
  claim(text: string, value: number): number | undefined {
    const at = this.#find(text);
    const stored = this.#cells[at + 2]!;
    if (stored) return stored - 1;
    this.#put(at, this.#low, this.#high, value + 1);
    if (++this.#size * 6 > this.#cells.length) this.#grow();
    return undefined;
  }

  #find(text: string): number {
    let low = 0x811c9dc5 | 0;
    let high = text.length;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      low = Math.imul(low ^ code, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high ^ code, 0x5bd1e995);
      high ^= high >>> 13;
    }
    return this.#probe((this.#low = low), (this.#high = high));
  }

  #probe(low: number, high: number): number {
    const cells = this.#cells;
    const mask = cells.length / 3 - 1;
    for (let entry = low & mask; ; entry = (entry + 1) & mask) {
      const at = entry * 3;
      if (!cells[at + 2] || (cells[at] === low && cells[at + 1] === high)) return at;
    }
  }

  #put(at: number, low: number, high: number, stored: number): void {
    this.#cells[at] = low;
    this.#cells[at + 1] = high;
    this.#cells[at + 2] = stored;
  }

  #grow(): void {
    const old = this.#cells;
    this.#cells = new Int32Array(old.length * 4);
    for (let at = 0; at < old.length; at += 3) {
      if (old[at + 2]) this.#put(this.#probe(old[at]!, old[at + 1]!), old[at]!, old[at + 1]!, old[at + 2]!);
    }
  }
}
