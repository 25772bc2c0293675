import { perch } from './bridge.ts';
import { attempt } from './notices.svelte.ts';

const remembered = new Map(Object.entries((await attempt(() => perch.recall())) ?? {}));

export function recall<Value>(name: string, fallback: Value): Value {
  return JSON.parse(remembered.get(name) ?? 'null') ?? fallback;
}

/** For what the engine itself stores. */
export async function recallAfresh<Value>(name: string): Promise<Value | undefined> {
  const json = (await attempt(() => perch.recall()))?.[name];
  if (json) remembered.set(name, json);
  return recall<Value | undefined>(name, undefined);
}

/** Stored at once, so that it outlives a crash. */
export function remember(name: string, value: unknown): void {
  const json = JSON.stringify(value ?? null);
  if (remembered.get(name) === json) return;
  remembered.set(name, json);
  void attempt(() => perch.remember({ name, json }));
}
