import { rewindWithFields } from './field-scope.svelte.ts';
import { problemOf } from './typing.svelte.ts';

/** Fields that can only be written together, such as attribute, comparison and value. */
export class RowEntry<Row extends object> {
  readonly #written: () => Row;
  readonly #write: (row: Row) => boolean;
  /** It lapses when the written row is no longer the one that it was entered `over`. */
  #entered: { parts: Partial<Row>; over: string; problem?: string } | undefined = $state.raw();

  /** `write` gives false for a new row that still lacks a part, and throws for one that is wrong. */
  constructor(written: () => Row, write: (row: Row) => boolean) {
    this.#written = written;
    this.#write = write;
    rewindWithFields({ get: () => this.#entered, put: (kept) => (this.#entered = kept) });
  }

  get #over(): string {
    return JSON.stringify(this.#written(), (_, value: unknown) => (typeof value === 'bigint' ? `${value}` : value));
  }

  get #unwritten(): { parts: Partial<Row>; problem?: string } | undefined {
    return this.#entered?.over === this.#over ? this.#entered : undefined;
  }

  get shown(): Row {
    return { ...this.#written(), ...this.#unwritten?.parts };
  }

  /** Why the value does not suit what has been chosen since. */
  get problem(): string | undefined {
    return this.#unwritten?.problem;
  }

  /** For the value's field, which is marked by what this throws. */
  type(part: Partial<Row>): void {
    const entered = { parts: { ...this.#unwritten?.parts, ...part }, over: this.#over };
    this.#entered = this.#write({ ...this.shown, ...part }) ? undefined : entered;
  }

  /** For the other parts. The choice stands, and it is the value that must follow. */
  choose(part: Partial<Row>): void {
    const problem = problemOf(() => this.type(part));
    if (problem) this.#entered = { parts: { ...this.#unwritten?.parts, ...part }, over: this.#over, problem };
  }

  /** Escape in a field that holds nothing typed takes back the choice that marked it. */
  readonly onkeydown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape' && !event.defaultPrevented && this.problem) this.#entered = undefined;
  };
}
