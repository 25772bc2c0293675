// Holds today's cases against what their latest runs were made from.
import { setImmediate } from 'node:timers/promises';
import { remembered } from '../../../../core/remember.ts';
import type { Case, Cases } from '../../../../core/study/plan/cases.ts';
import { joinRuns, numbersFor, type LatestRun } from '../../../../core/study/provenance/joining.ts';
import * as made from '../../../../core/study/provenance/made-from.ts';
import { Recipes, type Use } from '../../../../core/study/provenance/recipe.ts';
import type { Change } from '../../../../core/study/standing.ts';
import type { JobNumbers } from '../../../../core/submit/jobs/expand.ts';
import { basisDigest } from './recording.ts';
import { bystanders, contentsNow, findSources, type Looking } from './sources.ts';

export const UNCHANGED: Change[] = [];

/** The files that some runs were given, and those that their cases name today. Most cases share a few of these. */
interface Pairing {
  run: LatestRun;
  groups: number[];
  uses: Use[];
}

/** What the text says has changed for a case, and the files that remain to be looked at. */
interface InText {
  changes: Change[];
  pairings: Pairing[];
}

const CASES_AT_ONCE = 500;

const areSame = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((each, place) => each === b[place]);

/** All that follows from the text and the records alone is worked out once. The disk is looked at on each `look`. */
export class Comparison {
  readonly today: Cases;
  readonly runs: readonly LatestRun[];
  /** For each case. */
  readonly joined: (LatestRun | undefined)[];
  readonly #commandsOf: (submission: number) => made.Commands;
  readonly #pairings = new Map<string, Pairing>();
  readonly #usesKeys = new Map<Use[], number>();
  readonly #names = new Map<string, number>();
  #recipes: Recipes | undefined;
  #numbers: JobNumbers[] | undefined;
  #inText: Promise<InText[]> | undefined;
  #last: { findings: string; changes: Change[][] } | undefined;

  constructor(today: Cases, runs: readonly LatestRun[], commandsOf: (submission: number) => made.Commands) {
    this.today = today;
    this.runs = runs;
    this.joined = joinRuns(runs, today.cases);
    this.#commandsOf = commandsOf;
  }

  /** For each case, those with which it would run. */
  get numbers(): JobNumbers[] {
    return (this.#numbers ??= numbersFor(this.today.cases, this.runs, this.joined));
  }

  /** For each case, what has changed since its run. While the files stay as they are, it is the very same list. */
  async look(tools: Omit<Looking, 'isBystander'>): Promise<Change[][]> {
    const inText = await (this.#inText ??= this.#compareTexts());
    const pairings = [...this.#pairings.values()];
    const looking = { ...tools, isBystander: bystanders(this.today) };
    const paths = new Set(pairings.flatMap(({ uses }) => uses.map(({ path }) => path)));
    const onDisk = await findSources(paths, this.today.world);
    const contents = new Map<unknown, Promise<made.Content[]>>();

    async function changesIn({ run: { provenance, submission }, groups, uses }: Pairing): Promise<Change[]> {
      const sources = groups.flatMap((group) =>
        provenance.groups[group]!.map(({ source }) => provenance.sources[source]!),
      );
      const byPath = new Map(sources.map((source) => [source.path, source]));
      const now = uses.map(async (use) => {
        const sent = byPath.get(use.path);
        const read = (): Promise<made.Content[]> =>
          contentsNow(looking, onDisk.get(use.path)!, sent?.contents ?? [], submission);
        return made.filesOf(use, await remembered(contents, sent ?? use.path, read));
      });
      return made.fileChanges(
        groups.flatMap((group) => made.filesIn(provenance, group)),
        (await Promise.all(now)).flat(),
      );
    }
    const found = await Promise.all(pairings.map(changesIn));
    tools.digests.save();

    const findings = JSON.stringify(found);
    if (this.#last?.findings === findings) return this.#last.changes;
    const inFiles = new Map(
      pairings.flatMap((pairing, place) => (found[place]!.length ? [[pairing, found[place]!]] : [])),
    );
    const changes = inText.map(({ changes, pairings }) =>
      inFiles.size && pairings.some((each) => inFiles.has(each))
        ? [...changes, ...pairings.flatMap((each) => inFiles.get(each) ?? [])]
        : changes,
    );
    return (this.#last = { findings, changes }).changes;
  }

  async #compareTexts(): Promise<InText[]> {
    const recorded = new Map<made.Provenance, Pairing[]>();
    const bases = new Map<made.Provenance, boolean>();
    const ignored = new Map<string[], Map<made.Provenance, Set<string>>>();
    const recipes = (): Recipes => (this.#recipes ??= new Recipes(this.today));
    /** A group of files against itself as it is today. */
    const asRecorded = (run: LatestRun, group: number): Pairing =>
      (remembered(recorded, run.provenance, () => [])[group] ??= this.#pair(
        run,
        [group],
        [made.usesIn(run.provenance, group)],
      ));

    const hasSameBasis = (provenance: made.Provenance): boolean =>
      remembered(
        bases,
        provenance,
        () => !!provenance.basis && provenance.basis === basisDigest(this.today, provenance.deckMacros),
      );

    const rowChanges = (each: Case, run: LatestRun): Change[] => {
      const placing = remembered(
        remembered(ignored, each.columns, () => new Map()),
        run.provenance,
        () => recipes().placingColumns(each.index, run.provenance.deckMacros),
      );
      return made.rowChanges(
        { columns: run.statement.columns, cells: run.values },
        { columns: each.columns, cells: each.values },
        placing,
      );
    };

    // Neighbours mostly come from the same queue statement, then and now, and have the same files.
    let alike: { statement: unknown; columns: string[]; hasSameCommands: boolean; hasSameColumns: boolean } | undefined;
    let last: { run: LatestRun; found: InText } | undefined;
    const compare = (each: Case): InText => {
      const run = this.joined[each.index];
      if (!run) return { changes: UNCHANGED, pairings: [] };
      const { provenance, statement } = run;
      if (alike?.statement !== statement || alike.columns !== each.columns) {
        const hasSameCommands = hasSameBasis(provenance) && areSame(statement.apart, each.apart);
        alike = {
          statement,
          columns: each.columns,
          hasSameCommands,
          hasSameColumns: areSame(statement.columns, each.columns),
        };
      }
      const hasSameCells = made.isRow(run.row, each.values);
      const inRow = hasSameCells && alike.hasSameColumns ? UNCHANGED : rowChanges(each, run);
      // The same commands give the same row the same job, and what a changed row does to them needs no telling.
      if ((hasSameCells || inRow.length) && alike.hasSameCommands && run.repeat === each.repeat) {
        if (last?.run.provenance !== provenance || !areSame(last.run.groups, run.groups)) {
          last = { run, found: { changes: UNCHANGED, pairings: run.groups.map((group) => asRecorded(run, group)) } };
        }
        return inRow.length ? { ...last.found, changes: inRow } : last.found;
      }
      const recipe = recipes().of(each.index, run.numbers, provenance.deckMacros);
      const places = inRow.length ? made.columnPlaces(statement.columns, each.columns) : [];
      const cells = places
        .map((from, to) => [run.values[from] ?? '', each.values[to]!] as const)
        .filter(([was, now]) => was && was !== now);
      const inCommand = made.commandChanges(made.commandOf(this.#commandsOf(run.submission), run.proc), recipe, cells);
      // The groups at either end that name the same files as before are shared with other cases.
      const [was, now] = [[...run.groups], [...recipe.uses]];
      const pairings: Pairing[] = [];
      for (const end of [0, -1]) {
        while (
          was.length &&
          now.length &&
          this.#nameOf(asRecorded(run, was.at(end)!).uses) === this.#nameOf(now.at(end)!)
        ) {
          pairings.push(asRecorded(run, was.splice(end, 1)[0]!));
          now.splice(end, 1);
        }
      }
      if (was.length || now.length) pairings.push(this.#pair(run, was, now));
      return { changes: [...inRow, ...inCommand, ...(provenance.doubt ? [provenance.doubt] : [])], pairings };
    };
    const found: InText[] = [];
    for (const each of this.today.cases) {
      // Working out each job's command again takes long enough to hold up the engine's other calls.
      if (found.push(compare(each)) % CASES_AT_ONCE === 0 && this.#recipes) await setImmediate();
    }
    return found;
  }

  /** Equal for groups that name the same files. */
  #nameOf(uses: Use[]): number {
    return remembered(this.#usesKeys, uses, () =>
      remembered(this.#names, JSON.stringify(uses), () => this.#names.size),
    );
  }

  #pair(run: LatestRun, groups: number[], uses: Use[][]): Pairing {
    const key = `${run.submission} ${groups} ${uses.map((each) => this.#nameOf(each))}`;
    return remembered(this.#pairings, key, () => ({ run, groups, uses: uses.length === 1 ? uses[0]! : uses.flat() }));
  }
}
