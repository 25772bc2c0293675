function mix(state: number, value: number): number {
  let mixed = Math.imul(state ^ value, 0x9e3779b1);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/** A number from 0 up to 1 that depends on nothing but its arguments, so jobs can be read in any order. */
export function randomFraction(seed: number, job: number, subject: string, draw: number): number {
  let state = mix(mix(mix(1, seed), job), draw);
  for (let index = 0; index < subject.length; index++) state = mix(state, subject.charCodeAt(index));
  return (state >>> 0) / 2 ** 32;
}
