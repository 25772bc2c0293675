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

/** Sets an entry, and drops the one that was set longest ago if there are then more than `most`. */
export function keepRecent<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, most: number): Value {
  map.delete(key);
  if (map.set(key, value).size > most) map.delete(map.keys().next().value!);
  return value;
}

/** `work`, done once for each object, and for each list of texts that goes with it. The answers go when the object does. */
export function oncePer<Key extends object, Texts extends string[], Answer>(
  work: (key: Key, ...texts: Texts) => Answer,
): (key: Key, ...texts: Texts) => Answer {
  const answers = new WeakMap<Key, Map<string, Answer>>();
  return (key, ...texts) => {
    const known = remembered(answers, key, () => new Map<string, Answer>());
    const name = texts.join('\n');
    if (!known.has(name)) known.set(name, work(key, ...texts));
    return known.get(name)!;
  };
}
