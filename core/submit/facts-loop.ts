import { addFacts, type Facts, type Need, type World } from './world.ts';

/** Repeats `work` until it lacks nothing that `find` can supply. No need is asked for twice. */
export async function withFacts<T extends { needs: Need[] }>(
  world: World,
  work: (world: World) => T,
  find: (needs: Need[]) => Promise<Facts>,
): Promise<T> {
  const asked = new Set<string>();
  const isNew = ({ kind, name }: Need): boolean => asked.size < asked.add(`${kind} ${name}`).size;
  let facts = world.facts;
  for (;;) {
    const result = work({ ...world, facts });
    const needs = result.needs.filter(isNew);
    if (!needs.length) return result;
    facts = addFacts(facts, await find(needs));
  }
}
