// What the window keeps between starts, as JSON by name.
import * as v from 'valibot';
import { perch } from './bridge.ts';
import { attempt } from './notices.svelte.ts';

const remembered: Record<string, string> = (await attempt(() => perch.recall())) ?? {};

export const allRemembered = (): Iterable<[string, string]> => Object.entries(remembered);

/** What does not fit the schema counts as never stored. */
export function recall<Value>(name: string, schema: v.GenericSchema<unknown, Value>, fallback: Value): Value {
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), remembered[name]);
  return success ? output : fallback;
}

/** For what the engine itself stores. */
export async function readAfresh(name: string): Promise<void> {
  const json = (await attempt(() => perch.recall()))?.[name];
  if (json) remembered[name] = json;
}

/** Stored at once, so that it outlives a crash. Undefined forgets it. */
export function remember(name: string, value: unknown): void {
  const json = JSON.stringify(value ?? null);
  if (remembered[name] === json) return;
  remembered[name] = json;
  void attempt(() => perch.remember({ name, json }));
}

/** State that is remembered whenever it is set. */
export class Kept<Value> {
  readonly #name: string;
  #value: Value;

  constructor(name: string, schema: v.GenericSchema<unknown, Value>, fallback: NoInfer<Value>) {
    this.#name = name;
    this.#value = $state.raw(recall(name, schema, fallback));
  }

  get value(): Value {
    return this.#value;
  }

  set value(value: Value) {
    this.#value = value;
    remember(this.#name, value);
  }
}
