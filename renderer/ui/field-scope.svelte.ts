// What the parts of a form know of the fields inside them. A scope reaches the fields through Svelte's context.
import { getContext, setContext } from 'svelte';
import type { Typing } from './typing.svelte.ts';

/** Something that typing changes, and that must go back when the typing turns out unreadable. */
export interface Keeper<State = unknown> {
  get(): State;
  put(state: State): void;
  isSame?(a: State, b: State): boolean;
}

interface Options {
  /** The fields inside are no concern of the scopes around, as those of a dialog. */
  isApart?: boolean;
  showsMessages?: boolean;
  keeper?: Keeper;
  /** Brings the fields into view. */
  page?: { readonly name: string; show(): void };
}

const KEY = Symbol('field scope');

/** The fields that are being typed in or are marked. */
class BusyFields {
  all: readonly Typing[] = $state.raw([]);
  /** A field that is being destroyed would read the state as it was before. */
  #present: readonly Typing[] = [];

  set(field: Typing, isBusy: boolean): void {
    if (this.#present.includes(field) === isBusy) return;
    this.all = this.#present = isBusy ? [...this.#present, field] : this.#present.filter((each) => each !== field);
  }
}

export const busyFields = new BusyFields();

/** Outermost first. */
export const scopesAround = (): FieldScope[] => getContext<FieldScope[] | undefined>(KEY) ?? [];

/** Made while a component starts, it holds every field inside that component. */
export class FieldScope {
  readonly options: Options;
  readonly fields: readonly Typing[] = $derived(busyFields.all.filter(({ scopes }) => scopes.includes(this)));
  readonly marked: readonly Typing[] = $derived(this.fields.filter(({ problem }) => problem));

  constructor(options: Options = {}) {
    this.options = options;
    setContext(KEY, [...(options.isApart ? [] : scopesAround()), this]);
  }
}

/** For a component whose own state, or text, the fields inside it change. */
export function rewindWithFields<State>(keeper: Keeper<State>): void {
  new FieldScope({ keeper });
}

/** Holds a value still while a field in this component is typed in, for one that decides which fields there are. */
export function steady<Value>(read: () => Value): { readonly value: Value } {
  const scope = new FieldScope();
  let last: { value: Value } | undefined;
  const value = $derived.by(() => {
    if (!last || !scope.fields.some(({ isTyping }) => isTyping)) last = { value: read() };
    return last.value;
  });
  // It must be up to date when the typing starts, whether or not anything reads it.
  $effect.pre(() => void value);
  return {
    get value() {
      return value;
    },
  };
}

/** The busy fields of a page, which is named by the `KeptPage`s around it, outermost first. */
export function fieldsOn(...names: string[]): Typing[] {
  return busyFields.all.filter(({ scopes }) => {
    const pages = scopes.flatMap(({ options }) => options.page?.name ?? []);
    return names.every((name, depth) => pages[depth] === name);
  });
}

export const hasMarkedField = (...names: string[]): boolean => fieldsOn(...names).some(({ problem }) => problem);

/** Writes what these fields still hold back. If one stays marked, it takes the user there and gives that field. */
export function showFirstMarked(fields: readonly Typing[]): Typing | undefined {
  for (const field of fields) field.commit();
  const marked = fields.find(({ problem }) => problem);
  void marked?.show();
  return marked;
}

/** The field with the focus, if it holds anything typed. */
export const fieldInUse = (): Typing | undefined =>
  busyFields.all.find(({ element }) => element === document.activeElement);
