// What a run was made from, and how two such records differ.
import type { JobNumbers } from '../../submit/jobs/expand.ts';
import type { Submitter } from '../../submit/world.ts';
import { shortened } from '../../words.ts';
import type { Change } from '../standing.ts';
import type { Recipe, Use } from './recipe.ts';

/** One file of a source, by its path within it: empty where the source is the file itself. */
export type Content = [within: string, bytes: number, digest: string];

/** The digest of a file that changed while it was being sent. Nothing equals it. */
export const UNKNOWN = 'unknown';

/** A file or folder as it was sent. */
export interface Source {
  /** As in `Use`. */
  path: string;
  contents: Content[];
}

/**
 * What the runs of one submission were made from. What they share is there once, and its paths start at the submit
 * file's folder, so it holds wherever that folder is taken.
 */
export interface Provenance {
  /** So that the file can be read as it was then, without a connection. */
  submitter: Submitter;
  /** The digest of `basisOf`. */
  basis?: string;
  /** The names that stand in its templates, in lower case. */
  deckMacros: string[];
  sources: Source[];
  groups: (Omit<Use, 'path'> & { source: number })[][];
  statements: { columns: string[]; apart: string[]; isFile: boolean }[];
  /** By `proc`. Null for a run of an earlier release whose row can no longer be told. */
  runs: (RunRecord | null)[];
  /** For those too: what may have changed since, though nothing says what it was. */
  doubt?: Change;
}

export type RunRecord = [
  key: string,
  index: number,
  repeat: number,
  numbers: JobNumbers,
  statement: number,
  row: string,
  groups: number[],
];

/** A row as one text, which is read from JSON several times sooner than a list of short ones. */
export const packRow = (values: readonly string[]): string => values.join('\0');
export const unpackRow = (row: string, columns: readonly string[]): string[] => (columns.length ? row.split('\0') : []);

/** Whether `values` pack into `row`, found without making a text. */
export function isRow(row: string, values: readonly string[]): boolean {
  let at = 0;
  for (const value of values) {
    if (!row.startsWith(value, at) || row.charCodeAt(at + value.length)) return false;
    at += value.length + 1;
  }
  return Math.max(at - 1, 0) === row.length;
}

/** The rest of a submission's record, which is read only once the text has changed. By `proc`, beside what all share. */
export interface Commands {
  common: Record<string, string>;
  runs: (Pick<Recipe, 'command' | 'macros'> | null)[];
}

export interface InputUsed {
  kind: Use['kind'];
  /** In the job's folder. */
  name: string;
  /** From the submit file's folder. For a deck, its template. */
  path: string;
  /** Below zero where it is not known. */
  bytes: number;
  digest: string;
}

/** What one run was made from. */
export interface MadeFrom extends Pick<Recipe, 'command' | 'macros'> {
  columns: string[];
  cells: string[];
  files: InputUsed[];
}

export type Row = Pick<MadeFrom, 'columns' | 'cells'>;

const joined = (folder: string, name: string): string => (folder && name ? `${folder}/${name}` : folder || name);

export const filesOf = ({ kind, name, path }: Use, contents: readonly Content[]): InputUsed[] =>
  contents.map(([within, bytes, digest]) => {
    return { kind, name: joined(name, within), path: joined(path, within), bytes, digest };
  });

function inWords(name: string, was: string | undefined, now: string | undefined): string {
  const shown = (value: string): string =>
    !value ? 'nothing' : /\s/.test(value) ? `“${shortened(value)}”` : shortened(value);
  if (was === undefined) return `${name} was added, as ${shown(now!)}`;
  return now === undefined ? `${name} was removed` : `${name} changed from ${shown(was)} to ${shown(now)}`;
}

/** For each of the columns `now`, its place among those that there were, or -1. One that was renamed keeps its place. */
export function columnPlaces(was: readonly string[], now: readonly string[]): number[] {
  const [before, after] = [was, now].map((names) => names.map((name) => name.toLowerCase())) as [string[], string[]];
  const isRenamed = (place: number): boolean => place < before.length && !after.includes(before[place]!);
  return after.map((name, place) => (before.includes(name) ? before.indexOf(name) : isRenamed(place) ? place : -1));
}

export function rowChanges(was: Row, now: Row, ignored?: ReadonlySet<string>): Change[] {
  const places = columnPlaces(was.columns, now.columns);
  const cells = [
    ...now.columns.map((name, place) => [name, was.cells[places[place]!], now.cells[place]] as const),
    ...was.columns.flatMap((name, place) =>
      places.includes(place) ? [] : [[name, was.cells[place], undefined] as const],
    ),
  ];
  return cells
    .filter(([name, before = '', after = '']) => before !== after && !ignored?.has(name.toLowerCase()))
    .map(([name, before, after]) => ({ kind: 'row', words: inWords(name, before, after) }));
}

const commandWords: Record<string, string> = {
  executable: 'the program',
  arguments: 'the arguments',
  environment: 'the environment',
  initialdir: 'the folder',
};

/** What follows from one of the changed `cells` alone goes unsaid, since the row's own change says it. */
export function commandChanges(
  was: Omit<Recipe, 'uses'>,
  now: Omit<Recipe, 'uses'>,
  cells: readonly (readonly [before: string, after: string])[] = [],
): Change[] {
  const mended = (value = ''): string =>
    cells.reduce((text, [before, after]) => text.replaceAll(before, () => after), value);
  const differing = (a: Record<string, string>, b: Record<string, string>): string[] =>
    Object.keys({ ...a, ...b }).filter((name) => a[name] !== b[name] && mended(a[name]) !== b[name]);
  return [
    ...differing(was.macros, now.macros).map((name): Change => {
      return { kind: 'deck', words: `in the deck, ${inWords(name, was.macros[name] ?? '', now.macros[name] ?? '')}` };
    }),
    ...differing(was.command, now.command).map((name): Change => {
      const words = inWords(commandWords[name] ?? name, was.command[name] ?? '', now.command[name] ?? '');
      return { kind: name === 'executable' ? 'program' : 'command', words };
    }),
  ];
}

/** Files count as the job sees them: by name and content, wherever they came from. A later one replaces an earlier. */
export function fileChanges(was: readonly InputUsed[], now: readonly InputUsed[]): Change[] {
  const byName = (files: readonly InputUsed[]): Map<string, InputUsed> =>
    new Map(files.map((file) => [file.kind === 'input' ? `/${file.name}` : `${file.kind} ${file.name}`, file]));
  const [before, after] = [byName(was), byName(now)];
  const changes = new Map<string, Change>();
  for (const [name, { kind, path }] of new Map([...before, ...after])) {
    const [old, today] = [before.get(name), after.get(name)];
    if (old && old.digest === today?.digest && old.digest !== UNKNOWN) continue;
    // The command already says that it is another program.
    if (kind === 'program' && !(old && today) && [was, now].every((all) => all.some((each) => each.kind === kind)))
      continue;
    const words = `${path} ${!old ? 'was added' : !today ? 'was removed' : 'changed'}`;
    if (!changes.has(words)) changes.set(words, { kind, words });
  }
  return [...changes.values()];
}

export const differences = (was: MadeFrom, now: MadeFrom): Change[] => [
  ...rowChanges(was, now),
  ...commandChanges(was, now),
  ...fileChanges(was.files, now.files),
];

export const usesIn = ({ groups, sources }: Provenance, group: number): Use[] =>
  groups[group]!.map(({ kind, name, source }) => ({ kind, name, path: sources[source]!.path }));

export const filesIn = ({ groups, sources }: Provenance, group: number): InputUsed[] =>
  groups[group]!.flatMap((use) => filesOf({ ...use, path: sources[use.source]!.path }, sources[use.source]!.contents));

export function commandOf({ common, runs }: Commands, proc: number): Omit<Recipe, 'uses'> {
  return { command: { ...common, ...runs[proc]?.command }, macros: runs[proc]?.macros ?? {} };
}

export function rowOf({ statements }: Provenance, [, , , , statement, row]: RunRecord): Row {
  const { columns } = statements[statement]!;
  return { columns, cells: unpackRow(row, columns) };
}

export function madeFrom(provenance: Provenance, commands: Commands, proc: number): MadeFrom | undefined {
  const run = provenance.runs[proc];
  if (!run) return undefined;
  const files = run[6].flatMap((group) => filesIn(provenance, group));
  return { ...rowOf(provenance, run), ...commandOf(commands, proc), files };
}

/** Gives some of a submission's runs the inputs of a later recording, which has just those runs. */
export function withInputs(whole: Provenance, procs: number[], { sources, groups, runs }: Provenance): Provenance {
  const moved = groups.map((uses) => uses.map((use) => ({ ...use, source: use.source + whole.sources.length })));
  const all = [...whole.runs];
  for (const [place, proc] of procs.entries()) {
    const own = runs[place]?.[6].map((group) => group + whole.groups.length);
    if (all[proc] && own) all[proc] = all[proc].with(6, own) as RunRecord;
  }
  return { ...whole, sources: [...whole.sources, ...sources], groups: [...whole.groups, ...moved], runs: all };
}
