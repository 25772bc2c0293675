import { analysis } from './analysis.svelte.ts';
import { attempt } from './notices.svelte.ts';

/**
 * The worker's answer, asked for again when the pool, the job or the question changes. The old one stands meanwhile,
 * and changes that come while the worker is busy make one question between them.
 */
export function liveAnswer<Value>(ask: () => Promise<Value>): { readonly value: Value | undefined } {
  let answer: Value | undefined = $state.raw();
  let retries = $state(0);
  let isAsking = false;
  let isOutdated = false;
  $effect(() => {
    void [analysis.result, retries];
    if (!analysis.pool || analysis.isLoadingPool) return;
    isOutdated = isAsking;
    if (isAsking) return;
    isAsking = true;
    void attempt(ask).then((value) => {
      answer = value;
      isAsking = false;
      if (isOutdated) retries++;
    });
  });
  return {
    get value() {
      return answer;
    },
  };
}
