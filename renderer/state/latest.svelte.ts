import { attempt } from './notices.svelte.ts';

/**
 * The answer to `ask`, asked for again when anything changes that it reads before it waits. The old one stands
 * meanwhile, and one that a later question has overtaken is dropped.
 */
export function latestAnswer<Value>(ask: () => Value | Promise<Value>): { readonly value: Value | undefined } {
  let answer: Value | undefined = $state.raw();
  $effect(() => {
    let isLatest = true;
    void attempt(ask).then((value) => isLatest && (answer = value));
    return () => (isLatest = false);
  });
  return {
    get value() {
      return answer;
    },
  };
}
