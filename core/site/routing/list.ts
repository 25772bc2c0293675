// What the form does to the list of routes.
import { PerchError } from '../../errors.ts';
import { sameName } from '../../text.ts';
import type { Settings } from '../settings.ts';
import { statementLine, type Mode, type Route, type Routing } from './routing.ts';

const isUsed = (settings: Settings, routes: readonly Route[], name: string): boolean =>
  sameName(name, 'NAMES') ||
  settings.get(`JOB_TRANSFORM_${name}`) !== undefined ||
  routes.some((route) => sameName(route.name, name));

/** Nor is it one of the `taken` names of other texts, whose rule it would replace. */
export function freeName(
  settings: Settings,
  routes: readonly Route[],
  taken: readonly string[],
  stem: string,
  first: number | '' = '',
): string {
  let suffix = first;
  const isFree = (name: string): boolean =>
    !isUsed(settings, routes, name) && !taken.some((each) => sameName(each, name));
  while (!isFree(stem + suffix)) suffix = (suffix || 1) + 1;
  return stem + suffix;
}

export function newRoute(settings: Settings, { routes, mode }: Routing, taken: readonly string[]): Route {
  const name = freeName(settings, routes, taken, 'Rule', routes.length + 1);
  // Where the site marks with `true`, its last rule may look for just that.
  const mark = routes.find((route) => route.mark?.startsWith('"') === false)?.mark;
  return { name, mark, clauses: [], lines: [], yields: mode === 'first', claims: mode === 'first' };
}

/** The name as a setting can have it. Spaces become underscores. */
export function checkedName(settings: Settings, { routes }: Routing, route: Route, typed: string): string {
  const name = typed.trim().replace(/[\s-]+/g, '_');
  if (!/^\w+$/.test(name)) {
    throw new PerchError('rule-name', 'Name the rule with the letters A to Z, digits and _, such as Small_jobs.');
  }
  if (!sameName(name, route.name) && isUsed(settings, routes, name)) {
    throw new PerchError('rule-name', `The name ${name} is taken. Choose another.`);
  }
  return name;
}

export function withMode(routing: Routing, mode: Mode): Routing {
  const { marker, routes } = routing;
  const texts = routes.flatMap(({ clauses, lines }) => [
    ...clauses,
    ...lines.flatMap(({ target, value }) => [target, value]),
  ]);
  // A marker that something else reads becomes an ordinary setting.
  const isRead = marker && (marker.isKept || texts.some((text) => new RegExp(`\\b${marker.name}\\b`, 'i').test(text)));
  const convert = (route: Route): Route => {
    const keepsMark = mode === 'all' && isRead && route.claims;
    const mark = keepsMark ? [statementLine('SET', marker.name, route.mark ?? `"${route.name}"`)] : [];
    return { ...route, yields: mode === 'first', claims: mode === 'first', lines: [...mark, ...route.lines] };
  };
  return { ...routing, mode, routes: routes.map((route) => (route.locked ? route : convert(route))) };
}

export function moved<Item>(items: readonly Item[], from: number, to: number): Item[] {
  return items.toSpliced(from, 1).toSpliced(to, 0, items[from]!);
}
