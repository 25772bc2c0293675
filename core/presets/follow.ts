import type { Connection, Mapping } from '../api/connections.ts';

type Fields = Record<string, unknown>;

/** They make one choice, so they change together. */
const LOGIN = ['keyFile', 'passwordOnly', 'systemSsh'];
const GROUPS = [['host'], ['port'], ['user'], ['jump'], ['condorFolder'], ['scheduler'], LOGIN];

const isSameMapping = (a: Mapping, b: Mapping): boolean =>
  a.local === b.local && a.remote === b.remote && Boolean(a.inPlace) === Boolean(b.inPlace);

function followMappings(saved: Mapping[] = [], before: Mapping[] = [], now: Mapping[] = []): Mapping[] {
  const isIn = (list: Mapping[], mapping: Mapping): boolean => list.some((other) => isSameMapping(other, mapping));
  const kept = saved.filter((mapping) => !isIn(before, mapping) || isIn(now, mapping));
  const added = now.filter((mapping) => !isIn(before, mapping) && !kept.some(({ local }) => local === mapping.local));
  return [...kept, ...added];
}

/** A saved connection after the site has changed its own from `before` to `now`. What the user has changed stays. */
export function followSite(saved: Connection, before: Connection, now: Connection): Connection {
  if (saved.kind !== before.kind) return saved;
  if (saved.kind !== now.kind) return { ...now, name: saved.name };
  const next: Fields = { ...saved };
  for (const group of GROUPS) {
    if (group.some((field) => next[field] !== (before as Fields)[field])) continue;
    for (const field of group) next[field] = (now as Fields)[field];
  }
  if (saved.kind === 'ssh' && before.kind === 'ssh' && now.kind === 'ssh') {
    const mappings = followMappings(saved.mappings, before.mappings, now.mappings);
    next.mappings = mappings.length ? mappings : undefined;
  }
  return next as Connection;
}
