/** `read`, remembering its last answer. */
export function rememberingLast<T>(read: (value: string) => T): (value: string) => T {
  let last: { value: string; answer: T } | undefined;
  return (value) => (last?.value === value ? last : (last = { value, answer: read(value) })).answer;
}

/** What the map has for `key`, made and added if it had nothing. */
export function remembered<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}
