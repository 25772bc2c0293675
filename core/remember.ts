/** `read`, remembering its last answer. */
export function rememberingLast<T>(read: (value: string) => T): (value: string) => T {
  let last: { value: string; answer: T } | undefined;
  return (value) => (last?.value === value ? last : (last = { value, answer: read(value) })).answer;
}
