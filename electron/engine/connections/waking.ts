const TICK_MS = 2000;
const SHORTEST_SLEEP_MS = 15_000;

/** Tells when the computer has slept, which shows as a leap of the clock. Returns a function that stops it. */
export function onWaking(listener: () => void): () => void {
  let last = Date.now();
  const timer = setInterval(() => {
    const hasSlept = Date.now() - last > SHORTEST_SLEEP_MS;
    last = Date.now();
    if (hasSlept) listener();
  }, TICK_MS).unref();
  return () => clearInterval(timer);
}
