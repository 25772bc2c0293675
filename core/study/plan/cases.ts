// A case is known by its folder, or else its row, or else its number. A place in the file is only where it stands today.
import { commandKey } from '../../submit/commands.ts';
import { parseDocument, type SubmitDocument } from '../../submit/document.ts';
import { jobValue } from '../../submit/job-ad/values.ts';
import { expandSubmit, type ExpandedJob, type Expansion, type JobNumbers } from '../../submit/jobs/expand.ts';
import { relative, resolve } from '../../submit/paths.ts';
import { keyCellsOf, ownColumns } from '../../submit/twins.ts';
import type { Need, World } from '../../submit/world.ts';

/** What a case is recognised by. */
export interface Identity {
  /** Unique in its file: "folder runs/LC08", "row LC08, 200" or "job 7". A repeated row has its count on a second line. */
  key: string;
  /** Its place in its file. */
  index: number;
  /** Its row's values, then what sets its queue statement apart from the file's others. */
  cells: string[];
  /** How many cases before it have the same cells. */
  repeat: number;
}

export interface Case extends Identity {
  /** Its row in words. Empty where it has none. */
  row: string;
  /** The user's own. The cases of one queue statement have the very same list, and the same `apart`. */
  columns: string[];
  values: string[];
  apart: string[];
  /** See `folderOf`. */
  folder: string;
  numbers: JobNumbers;
}

/** A submit file's text, and the outside lists that it made its jobs from. */
export interface Version {
  text: string;
  lists: [name: string, items: string[]][];
}

export interface Cases extends Version {
  doc: SubmitDocument;
  expansion: Expansion;
  /** With the facts that the text needed. */
  world: World;
  cases: Case[];
  /** No two rows start with the same value. */
  hasNames: boolean;
}

const FOLDER_KEY = 'folder ';

export const rowKey = (row: string): string => `row ${row}`;

function cellsInWords(values: readonly string[]): string {
  let words = '';
  for (const value of values) words = words && value ? `${words}, ${value}` : words || value;
  return words;
}

const counters = ['process', 'procid', 'row', 'itemindex'];

/** Commands that say where and when a job runs, and not what it works out. */
const scheduling =
  /^(?:request_|requirements$|rank$|priority$|my\.|periodic_|on_exit_|allowed_|max_|retry_|batch_name$)/;

/** The macros that a command is made from, in lower case. */
export function macrosIn(job: ExpandedJob, name: string, found: Set<string> = new Set()): Set<string> {
  for (const [, written] of job.source(name)?.value.matchAll(/\$\w*\(([\w.]+)/g) ?? []) {
    const macro = written!.toLowerCase();
    if (found.size < found.add(macro).size) macrosIn(job, macro, found);
  }
  return found;
}

/** Where there are rows, `run$(Process)` goes to whichever row stands there, so it names no case. */
function foldersNameCases(job: ExpandedJob): boolean {
  const variables = Object.keys(job.row).map((name) => name.toLowerCase());
  const used = macrosIn(job, 'initialdir', new Set(['initialdir']));
  const isNumbered = counters.some((counter) => used.has(counter) && !variables.includes(counter));
  return !variables.length || (variables.some((name) => used.has(name)) && !isNumbered);
}

/** For the first job of each queue statement, the values that differ between statements, as written. */
function statementCells(firsts: ExpandedJob[]): string[][] {
  const written = (job: ExpandedJob, name: string): string => job.source(name)?.value ?? '';
  const names = new Set(['output', 'arguments', ...firsts.at(-1)!.names().map(commandKey)]);
  const telling = [...names].filter(
    (name) => !scheduling.test(name) && firsts.some((job) => written(job, name) !== written(firsts[0]!, name)),
  );
  return firsts.map((job) => telling.flatMap((name) => written(job, name).split(/\s+/)).filter(Boolean));
}

/** What tells a case from the others. A single value may be a whole command line, but a file's name is one thing. */
export function cellsFrom(values: string[], apart: string[], isFile = false): string[] {
  const own = values.length === 1 && !isFile ? values[0]!.split(/[\s,]+/) : values;
  return apart.length ? [...own, ...apart] : own;
}

/** Names that need no more than joining to the submit file's folder. */
const plainPath = /^(?:[\w-][\w.-]*\/)*[\w-][\w.-]*$/;

/** A job's folder from the submit file's, with forward slashes. */
export function folderOf(job: ExpandedJob, { folder, platform }: World): string {
  const written = jobValue(job, 'initialdir') ?? '';
  if (!written || plainPath.test(written)) return written;
  return relative(folder, resolve(folder, written, platform), platform).replaceAll('\\', '/');
}

/** The case of each job that a text makes. Call it through `withFacts`. */
export function casesOf(text: string, world: World): Cases & { needs: Need[] } {
  const doc = parseDocument(text);
  const expansion = expandSubmit(doc, world);
  const jobs: ExpandedJob[] = [];
  for (let index = 0; index < expansion.known; index++) jobs.push(expansion.job(index));
  const firsts = jobs.filter((job, index) => job.queue !== jobs[index - 1]?.queue);
  const differing = firsts.length > 1 ? statementCells(firsts) : [];
  const statements = new Map(
    firsts.map((job, place) => {
      const variables = Object.keys(job.row);
      const columns = ownColumns(variables);
      const keyed = keyCellsOf(Object.fromEntries(variables.map((name) => [name, name])));
      return [job.queue, { apart: differing[place] ?? [], hasFolders: foldersNameCases(job), columns, keyed }];
    }),
  );
  const asOnDisk = (path: string): string => (world.platform === 'linux' ? path : path.toLowerCase());
  const folders = jobs.map((job) => folderOf(job, world));
  const countIn = (counts: Map<string, number>, name: string): number => {
    const count = counts.get(name) ?? 0;
    counts.set(name, count + 1);
    return count;
  };
  const [names, rows] = [new Map<string, number>(), new Map<string, number>()];
  const [seen, shared] = [new Set<string>(), new Set<string>()];
  for (const folder of folders) if (seen.size === seen.add(asOnDisk(folder)).size) shared.add(asOnDisk(folder));

  const allValues = jobs.map((job) => statements.get(job.queue)!.columns.map((name) => job.value(name)!));
  const hasNames = new Set(allValues.map((values) => values[0])).size === jobs.length;

  const cases = jobs.map((job, index): Case => {
    const { apart, hasFolders, columns, keyed } = statements.get(job.queue)!;
    const values = allValues[index]!;
    const row = cellsInWords(values);
    const folder = folders[index]!;
    let key = FOLDER_KEY + asOnDisk(folder);
    if (!folder || !hasFolders || (shared.size && shared.has(asOnDisk(folder)))) {
      const name = row
        ? rowKey(keyed.length > columns.length ? cellsInWords(keyed.map((each) => job.value(each)!)) : row)
        : `job ${index}`;
      const namesakes = countIn(names, name);
      key = namesakes ? `${name}\n${namesakes}` : name;
    }
    const isFile = job.queue.source.kind === 'matching';
    const cells = cellsFrom(isFile ? values.map(asOnDisk) : values, apart, isFile);
    const repeat = hasNames && values.length > 1 ? 0 : countIn(rows, wholeRow({ cells }));
    return { key, index, row, columns, values, apart, cells, repeat, folder, numbers: [job.process, job.item] };
  });
  return { text, lists: [...expansion.lists], doc, expansion, world, cases, hasNames, needs: expansion.needs };
}

/** By place in the earlier list, places in today's. */
export interface Matches {
  same: Map<number, number>;
  /** For a case that has gone, the new one in its very place. That may be its correction, or something else. */
  standIns: Map<number, number>;
}

export const hasFolder = ({ key }: Pick<Identity, 'key'>): boolean => key.startsWith(FOLDER_KEY);
const isWord = (cell: string): boolean => !/^[-+]?[\d.,]+(?:[ed][-+]?\d+)?$/i.test(cell);
const wholeRow = ({ cells }: Pick<Identity, 'cells'>): string => cells.join('\n');

/** Each stretch of cases that have gone, where as many new ones stand between the same neighbours. */
function standInsFor(same: Map<number, number>, before: number, after: number): Map<number, number> {
  const taken = new Set(same.values());
  const standIns = new Map<number, number>();
  for (let start = 0, end = 0; start < before; start = ++end) {
    while (end < before && !same.has(end)) end++;
    const first = (same.get(start - 1) ?? -1) + 1;
    const places = Array.from({ length: end - start }, (_, step) => first + step);
    if (first + places.length !== (same.get(end) ?? after) || places.some((place) => taken.has(place))) continue;
    for (const place of places) standIns.set(start + place - first, place);
  }
  return standIns;
}

/**
 * Finds a file's earlier cases among today's. A row that was mended is the same case only if it has kept its name:
 * its words, or its first values, where no other row has or had them. Of two that fit, the first in `was` is taken.
 */
export function matchCases(was: readonly Identity[], now: readonly Identity[]): Matches {
  const same = new Map<number, number>();
  const taken = new Set<number>();

  /** Each repeat of a row pairs with the same repeat. */
  function pairBy(
    nameOf: (each: Identity) => string | undefined,
    isMend: boolean,
    fits?: (from: number, to: number) => boolean,
  ): void {
    if (same.size === Math.min(was.length, now.length)) return;
    const today = Map.groupBy(now.keys(), (place) => nameOf(now[place]!));
    for (const [name, earlier] of Map.groupBy(was.keys(), (place) => nameOf(was[place]!))) {
      const later = name === undefined ? undefined : today.get(name);
      if (!later) continue;
      const isOneRow = (places: number[], cases: readonly Identity[]): boolean =>
        places.every((place) => wholeRow(cases[place]!) === wholeRow(cases[places[0]!]!));
      if (isMend && !(name && isOneRow(earlier, was) && isOneRow(later, now))) continue;
      for (const from of earlier) {
        const to = later[name === was[from]!.key ? 0 : was[from]!.repeat];
        if (to === undefined) continue;
        // Another folder is another case, unless the same row is in it.
        const isElsewhere = hasFolder(was[from]!) && hasFolder(now[to]!) && was[from]!.key !== now[to]!.key;
        if (same.has(from) || taken.has(to) || (isElsewhere && (isMend || !name))) continue;
        if (fits && !fits(from, to)) continue;
        same.set(from, to);
        taken.add(to);
      }
    }
  }

  // Most cases are where they were, so the folders are listed only once one is not.
  let byKey: Map<string, number> | undefined;
  was.forEach((each, from) => {
    if (!hasFolder(each)) return;
    const to =
      now[each.index]?.key === each.key
        ? each.index
        : (byKey ??= new Map(now.map(({ key }, place) => [key, place]))).get(each.key);
    if (to !== undefined && taken.size < taken.add(to).size) same.set(from, to);
  });
  pairBy(wholeRow, false);
  if (same.size === Math.min(was.length, now.length)) return { same, standIns: new Map() };
  // A first value that no row had, in another place, is a new row, whatever words follow it.
  const starts = new Set(was.map(({ cells }) => cells[0]));
  const isNoNewRow = (from: number, to: number): boolean => was[from]!.index === to || starts.has(now[to]!.cells[0]);
  pairBy(({ cells }) => cells.filter(isWord).join('\n'), true, isNoNewRow);
  const widest = was.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  for (let width = 1; width <= widest; width++) pairBy(({ cells }) => cells.slice(0, width).join('\n'), true);
  // A file's only queue statement has nothing to set it apart, until it gets a second.
  const isAlone = (from: number, to: number): boolean => !was[from]!.cells.length || !now[to]!.cells.length;
  pairBy(({ key }) => key, false, isAlone);
  return { same, standIns: standInsFor(same, was.length, now.length) };
}
