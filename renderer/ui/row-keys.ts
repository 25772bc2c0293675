/** Keys for rows that have none, so that a marked field stays with its row when the rows before it come and go. */
export class RowKeys {
  readonly #keys: symbol[] = [];

  at(index: number): symbol {
    return (this.#keys[index] ??= Symbol());
  }

  insert(index: number): void {
    this.#keys.splice(index, 0, Symbol());
  }

  remove(index: number): void {
    this.#keys.splice(index, 1);
  }

  swap(a: number, b: number): void {
    [this.#keys[a], this.#keys[b]] = [this.at(b), this.at(a)];
  }
}
