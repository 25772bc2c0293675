// Job transforms seen as an ordered list of "if the job … then …".
import type { Range } from '../../text.ts';
import type { TransformStatement } from '../transforms/transform.ts';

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
