import { createSubscriber } from 'svelte/reactivity';

const subscribe = createSubscriber((update) => {
  const timer = setInterval(update, 1000);
  return () => clearInterval(timer);
});

/** The time, for what must be drawn again as it passes. */
export function now(): number {
  subscribe();
  return Date.now();
}
