// First match wins, written by repeating each earlier condition negated.
import { joinParts } from '../../classad/expression-text.ts';
import { normalForm } from './clauses.ts';
import type { Route } from './routing.ts';

/** The clause of `later` that says "not what `earlier` takes", given what the two have in common. */
function negationIn(later: Route, earlier: Route, earlierAsWritten: Route): string | undefined {
  const forms = later.clauses.map((clause) => normalForm(clause));
  const unshared = earlier.clauses.filter((clause) => !forms.includes(normalForm(clause)));
  const wanted = [earlier.clauses, earlierAsWritten.clauses, unshared]
    .filter((clauses) => clauses.length)
    .map((clauses) => normalForm(joinParts(clauses, '&&'), { negated: true }));
  return later.clauses.find((_, index) => wanted.includes(forms[index]!));
}

/** The routes without those negations. Undefined unless each rule that takes part negates all such rules before it. */
export function withoutNegations(written: readonly Route[]): Route[] | undefined {
  const routes: Route[] = [];
  const members = new Set<number>();
  const negated = written.map((route, index) => {
    const found = routes.map((earlier, place) => negationIn(route, earlier, written[place]!));
    const places = found.flatMap((clause, place) => (clause === undefined ? [] : [place]));
    for (const place of places) members.add(place).add(index);
    routes.push({ ...route, clauses: route.clauses.filter((clause) => !found.includes(clause)) });
    return places;
  });
  const isChain = [...members].every((a) => [...members].every((b) => b >= a || negated[a]!.includes(b)));
  if (!members.size || !isChain) return undefined;
  return routes.map((route, index) =>
    members.has(index) ? { ...route, yields: true, claims: true, isSound: false } : route,
  );
}
