import type { Unreadable } from '../../../core/classad/expression-text.ts';

interface LastReadable<Value> {
  readonly value: Value;
  readonly unreadable: Unreadable | undefined;
}

/** Half-typed text does not reset a form: it goes on showing what it last could read. */
export function lastReadable<Value extends object>(read: (text?: string) => Value | Unreadable): LastReadable<Value> {
  let last = read('') as Value;
  const now = $derived(read());
  const value = $derived.by(() => {
    if (!('problem' in now)) last = now;
    return last;
  });
  return {
    get value() {
      return value;
    },
    get unreadable() {
      return 'problem' in now ? now : undefined;
    },
  };
}
