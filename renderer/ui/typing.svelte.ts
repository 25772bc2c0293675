import { flushSync, tick, untrack } from 'svelte';
import { PerchError } from '../../core/errors.ts';
import { busyFields, scopesAround, type FieldScope, type Keeper } from './field-scope.svelte.ts';

export type TextBox = HTMLInputElement | HTMLTextAreaElement;

interface Source {
  id: string;
  element: TextBox | undefined;
  value: string;
  /** Throws a PerchError for text that it can't read. */
  write(text: string): void;
  /** The text is written on Enter or on leaving, and not at each key. */
  waits: boolean;
  /** A fault that only the form can see. */
  problem?: string;
}

/** What the keepers held before the first key, and after the latest. */
interface Start {
  time: number;
  value: string;
  states: { keeper: Keeper; before: unknown; after: unknown }[];
}

/** The message of the PerchError that some work throws. */
export function problemOf(work: () => unknown): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof PerchError) return error.message;
    throw error;
  }
}

/** A written expression may become the fields of a condition, whose value is where it ended. */
function carryOnIn(row: Element): void {
  const last = [...row.querySelectorAll<HTMLInputElement>('input[type=text]')].at(-1);
  last?.focus();
  last?.setSelectionRange(last.value.length, last.value.length);
}

/**
 * How every field behaves. Typed text stands until the field is left. Text that can't be read changes nothing: what
 * its beginning wrote is taken back, and it stays, marked, until it is corrected or dropped.
 */
export class Typing {
  readonly scopes: readonly FieldScope[] = scopesAround();
  readonly messageScope: FieldScope | undefined = this.scopes.findLast(({ options }) => options.showsMessages);
  readonly #read: () => Source;
  /**
   * `over` is the value that it stands over. Any other comes from elsewhere, such as the editor, and ends it.
   * It is absent while the text is being written.
   */
  #typed: { text: string; over?: string; problem?: string; isWritten?: boolean } | undefined = $state.raw();
  #start: Start | undefined;
  /** From the first key until the field is left. */
  #isEntered = $state(false);

  constructor(read: () => Source) {
    this.#read = read;
    $effect.pre(() => {
      const over = this.#typed?.over;
      if (over !== undefined && over !== read().value) untrack(() => this.end());
    });
    $effect(() => busyFields.set(this, this.#typed !== undefined || read().problem !== undefined));
    $effect(() => () => busyFields.set(this, false));
  }

  get #source(): Source {
    return this.#read();
  }

  get element(): TextBox | undefined {
    return this.#source.element;
  }

  /** A change from elsewhere, such as a dropped file, interrupts it: forms must show that, or the next key undoes it. */
  get isTyping(): boolean {
    return this.#isEntered && (this.#typed?.over === undefined || this.#isUndisturbed());
  }

  get typed(): string | undefined {
    return this.#typed?.text;
  }

  get text(): string {
    return this.typed ?? this.#source.value;
  }

  get problem(): string | undefined {
    return this.#typed?.problem ?? this.#source.problem;
  }

  get messageId(): string {
    return `${this.#source.id}-problem`;
  }

  get attributes(): { 'aria-invalid'?: true; 'aria-describedby'?: string } {
    return this.problem ? { 'aria-invalid': true, 'aria-describedby': this.messageId } : {};
  }

  /** When the entry began. Edits that carry this time are one thing to undo, however slowly they are typed. */
  get startedAt(): number | undefined {
    return this.#start?.time;
  }

  /** Whether it shows text that its form does not have. */
  get isUnwritten(): boolean {
    return this.#typed !== undefined && !this.#typed.isWritten;
  }

  type(text: string): void {
    this.#isEntered = true;
    this.#begin();
    const { value, waits } = this.#source;
    this.#typed = { text, over: value, problem: waits ? undefined : this.#typed?.problem };
    busyFields.set(this, true);
    if (!waits) this.#write(text);
  }

  /** Writes text that was waiting, or that was refused and may suit the form as it is now. */
  commit(write?: () => void): void {
    if (!write && !this.isUnwritten) return;
    this.#write(this.text, write);
    if (!this.#typed?.problem && (this.#source.waits || !this.#isEntered)) this.end();
  }

  leave(): void {
    // Going to another program, to look something up, is not leaving.
    if (document.activeElement === this.element) return;
    // Focus also goes when the field is taken away, and state can't change during that.
    queueMicrotask(() => {
      if (!this.element?.isConnected || document.activeElement === this.element) return;
      this.commit();
      if (!this.#typed?.problem) this.end();
      this.#isEntered = false;
      this.#start = undefined;
    });
  }

  /** Takes back all that was typed since the field was entered. False if there was nothing. */
  drop(): boolean {
    if (!this.#typed) return false;
    const start = this.#start && this.#begin();
    this.end();
    if (start) this.#rewind(start);
    return true;
  }

  /** In a dialog, Escape goes on to cancel it, unless there is a mark to clear first. */
  escape(event: KeyboardEvent): void {
    if (this.element?.closest('dialog') && !this.#typed?.problem) return;
    if (this.drop()) event.preventDefault();
  }

  /** Shows the value again, and leaves whatever was written. */
  end(): void {
    this.#typed = this.#start = undefined;
    this.#isEntered = false;
  }

  async show(): Promise<void> {
    for (const { options } of this.scopes) options.page?.show();
    await tick();
    const folded = this.element?.closest('details');
    if (folded) folded.open = true;
    this.element?.focus();
    this.element?.scrollIntoView({ block: 'center' });
  }

  #write(text: string, write: () => void = () => this.#source.write(text)): void {
    const start = this.#begin();
    this.#typed = { text, problem: this.#typed?.problem };
    const focusedRow = document.activeElement === this.element ? this.element.closest('li') : null;
    let problem: string | undefined;
    try {
      problem = problemOf(write);
    } catch (error) {
      reportError(error);
      problem = 'Perch failed to write this. Press Esc, and make the change in the text.';
    }
    if (problem) this.#rewind(start);
    // Inside an each block, the value follows only once the page has been redrawn.
    flushSync();
    for (const state of start.states) state.after = state.keeper.get();
    if (this.element?.isConnected) this.#typed = { text, over: this.#source.value, problem, isWritten: !problem };
    else if (focusedRow) carryOnIn(focusedRow);
  }

  #isUndisturbed(): boolean {
    return this.#start?.states.every(({ keeper, after }) => (keeper.isSame ?? Object.is)(keeper.get(), after)) ?? false;
  }

  /** What something else has changed since the last key is not this field's to take back. */
  #begin(): Start {
    if (this.#isUndisturbed()) return this.#start!;
    const keepers = this.scopes.flatMap(({ options }) => options.keeper ?? []);
    const states = keepers.map((keeper) => ({ keeper, before: keeper.get(), after: keeper.get() }));
    return (this.#start = { time: Date.now(), value: this.#start?.value ?? this.#source.value, states });
  }

  #rewind({ states, value }: Start): void {
    for (const { keeper, before } of states) keeper.put(before);
    flushSync();
    // A value that no keeper holds, such as a dialog's, is written back.
    if (this.#source.value !== value) problemOf(() => this.#source.write(value));
  }
}
