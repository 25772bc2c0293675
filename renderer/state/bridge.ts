import type { MenuCommand } from '../../core/api/menu.ts';
import { fromOutcome, type Outcome } from '../../core/api/outcome.ts';
import type { WindowCalls, WindowEvents } from '../../core/api/window.ts';
import { plain } from './plain.svelte.ts';

interface Preload {
  calls: Record<string, (payload: unknown) => Promise<Outcome>>;
  onEvent(listener: (name: string, payload: unknown) => void): void;
  pathOf(file: File): string;
}

const preload = (window as unknown as { perch: Preload }).perch;

/** The engine and the desktop. A call that fails throws a `PerchError`. */
export const perch = Object.fromEntries(
  Object.entries(preload.calls).map(([name, call]) => [
    name,
    async (payload: unknown) => fromOutcome(await call(plain(payload))),
  ]),
) as unknown as WindowCalls;

const events = new EventTarget();
preload.onEvent((name, detail) => events.dispatchEvent(new CustomEvent(name, { detail })));

/** Returns the function that stops listening. */
export function on<Name extends keyof WindowEvents>(
  name: Name,
  listener: (payload: WindowEvents[Name]) => void,
): () => void {
  const handle = (event: Event): void => listener((event as CustomEvent).detail);
  events.addEventListener(name, handle);
  return () => events.removeEventListener(name, handle);
}

/** Asks the shell to carry out a command, just as the menu does. */
export function run(command: MenuCommand): void {
  events.dispatchEvent(new CustomEvent('command', { detail: command }));
}

/** Where a dropped file is on disk. */
export const pathOf = preload.pathOf;
