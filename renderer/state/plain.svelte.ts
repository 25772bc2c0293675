/** A copy without Svelte's proxies, which cannot be sent to another thread or process. */
export function plain<Value>(value: Value): Value {
  return $state.snapshot(value) as Value;
}
