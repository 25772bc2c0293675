// Job transforms seen as an ordered list of "if the job … then …".
import { PerchError } from '../../errors.ts';
import type { Settings } from '../../pool/settings.ts';
import type { TransformStatement } from '../../pool/transforms/transform.ts';
import { sameName, type Range } from '../../text.ts';

export type Mode = 'first' | 'all';

export interface Line extends Pick<TransformStatement, 'target' | 'value'> {
  verb: TransformStatement['verb'] | 'comment';
  /** As written, with its indentation. */
  text: string;
}

export interface Route {
  name: string;
  /** Its name in the text. A new rule has none. */
  savedAs?: string;
  range?: Range;
  /** What the job must meet, less the terms that only keep the rules apart. */
  clauses: string[];
  /** The rest of the transform, less its marker. */
  lines: Line[];
  /** It passes over a job that an earlier rule took. */
  yields: boolean;
  /** It keeps its jobs from the later rules that yield. */
  claims: boolean;
  /** What it sets the marker to, if that is not its own name. */
  mark?: string;
  /** Whether the text skips the cluster ad and treats the marker exactly as Perch writes them. */
  isSound?: boolean;
  /** Why the form can only move or remove it. */
  locked?: string;
}

/** A reason why the rules as written may not do what the list shows. */
export type Flaw = 'negated' | 'undefined-marker' | 'late-materialization';

export interface Routing {
  mode: Mode;
  routes: Route[];
  /** The attribute that says a job is taken. A kept one stays in the job, for others to read. */
  marker?: { name: string; isKept: boolean };
  /** The transforms that do nothing but prepare or delete the marker. */
  helpers: string[];
  flaws: Flaw[];
}

export const INDENT = '  ';

export function statementLine(verb: TransformStatement['verb'], target: string, value: string = ''): Line {
  return { verb, target, value, text: `${INDENT}${verb} ${target} ${value}`.trimEnd() };
}

/** The attributes that a rule may change, in lower case. Undefined where a pattern or a macro names them. */
export function editedBy({ lines }: Route): string[] | undefined {
  const names = lines.flatMap(({ verb, target, value }) => {
    if (verb === 'COPY') return [value];
    if (verb === 'RENAME') return [target, value];
    return ['SET', 'DEFAULT', 'EVALSET', 'DELETE'].includes(verb) ? [target] : [];
  });
  return names.every((name) => /^\w+$/.test(name)) ? names.map((name) => name.toLowerCase()) : undefined;
}

// What the form does to the list of routes.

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
