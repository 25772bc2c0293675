// Reads a study's table, and keeps the last one so that its pages, orders and plots cost no further reading.
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { keepRecent, remembered, rememberingLast } from '../../../core/remember.ts';
import { causeOf } from '../../../core/study/holds/cause.ts';
import { exitInWords } from '../../../core/study/log/exit-words.ts';
import { caseStates, type CaseStanding, type StudyStanding } from '../../../core/study/standing.ts';
import { columnsOf, whyNoValues, type Column } from '../../../core/study/table/columns.ts';
import { rowSelector } from '../../../core/study/table/rows.ts';
import type { TableSummary } from '../../../core/study/table/table.ts';
import { readValueRules } from '../../../core/study/values/rules.ts';
import { lacking, type Reading, type ValueRule } from '../../../core/study/values/value.ts';
import { parseDocument } from '../../../core/submit/document.ts';
import type { Standings } from '../lifecycle/standings/standings.ts';
import { keyOf } from '../store/ledger.ts';
import { unlessUnreadable } from '../store/store.ts';
import type { JobStore } from '../store/submission-jobs.ts';
import type { Values } from '../values/values.ts';

export interface Table {
  file: string;
  standing: StudyStanding;
  rules: ValueRule[];
  /** For each case, by rule. */
  readings: Reading[][];
  columns: Column[];
  /** For each case. */
  ids: Uint32Array;
  select: ReturnType<typeof rowSelector>;
  summary: TableSummary;
}

interface Kept {
  ids: Map<string, number>;
  unsavedText?: string;
  table?: Table;
  reading?: Promise<Table>;
}

const STUDIES_KEPT = 2;
/** After this the cases are shown, and their values follow. */
const PATIENCE_MS = 500;

const rulesIn = rememberingLast((text) => readValueRules(parseDocument(text)));

export class Tables {
  readonly #standings: Standings;
  readonly #values: Values;
  readonly #jobs: JobStore;
  readonly #kept = new Map<string, Kept>();
  /** From the clock, since the window outlives an engine that is restarted. */
  #version = Date.now();

  constructor(standings: Standings, values: Values, jobs: JobStore) {
    this.#standings = standings;
    this.#values = values;
    this.#jobs = jobs;
  }

  /** With `onSlow`, it is given a table without values if new ones take long to read. */
  read(file: string, unsavedText?: string, onSlow?: (table: Table) => void): Promise<Table> {
    const kept = this.#keptFor(file);
    kept.unsavedText = unsavedText;
    // In turn, so that an older table never replaces a newer one.
    const read = (): Promise<Table> => this.#read(resolve(file), unsavedText, kept, onSlow);
    return (kept.reading = kept.reading?.then(read, read) ?? read());
  }

  readAgain(file: string): Promise<Table> {
    return this.read(file, this.#keptFor(file).unsavedText);
  }

  async last(file: string): Promise<Table> {
    return this.#keptFor(file).table ?? this.readAgain(file);
  }

  /** Why the case's run failed, or is held. */
  troubleOf({ run }: CaseStanding): string {
    const job = run && unlessUnreadable(() => this.#jobs.at(run.submission, run.proc)?.progress);
    if (job?.state === 'removed') return 'Removed';
    if (job?.state === 'held') return causeOf(job).title;
    return job?.state === 'failed' ? (job.failedBecause ?? exitInWords(job)?.title ?? '') : '';
  }

  #keptFor(file: string): Kept {
    const key = keyOf(resolve(file));
    return keepRecent(this.#kept, key, this.#kept.get(key) ?? { ids: new Map() }, STUDIES_KEPT);
  }

  async #read(file: string, text: string | undefined, kept: Kept, onSlow?: (table: Table) => void): Promise<Table> {
    const standing = await this.#standings.of(file, text);
    const rules = rulesIn(standing.text);
    const old = kept.table;
    const hasSameRules = isDeepStrictEqual(old?.rules, rules);
    const lacks = new Map<string, Reading[]>();
    const lackingAll = (why: string): Reading[] => remembered(lacks, why, () => rules.map(() => lacking(why)));

    // A case that stands as it did has the values that it had, unless one could not be read just then.
    const known = standing.cases.map((each, row) => {
      const before =
        hasSameRules && old!.standing.cases[row] === each && !old!.summary.isReading && old!.readings[row]!;
      if (before && !before.some((reading) => 'isPassing' in reading)) return before;
      const why = whyNoValues(each);
      return why ? lackingAll(why) : undefined;
    });
    const reading = this.#values.read(
      rules,
      standing.cases.filter((_, row) => !known[row]).map(({ run }) => run!),
    );

    const keep = (found: Reading[][] | undefined): Table => {
      let next = 0;
      const readings = known.map((own) => own ?? found?.[next++] ?? lackingAll('It is being read'));
      const isSame =
        hasSameRules &&
        old!.standing === standing &&
        readings.every((own, row) => own === old!.readings[row] || isDeepStrictEqual(own, old!.readings[row]));
      return (kept.table = isSame ? old! : this.#made({ file, standing, rules, readings }, kept.ids, !found));
    };
    const isSlow = async (): Promise<boolean> => !(await Promise.race([reading, sleep(PATIENCE_MS)]));
    if (onSlow && !hasSameRules && (await isSlow())) onSlow(keep(undefined));
    return keep(await reading);
  }

  #made(parts: Pick<Table, 'file' | 'standing' | 'rules' | 'readings'>, ids: Kept['ids'], isReading: boolean): Table {
    const { cases } = parts.standing;
    const columns = columnsOf({ ...parts, troubleOf: (each) => this.troubleOf(each) });
    const counts = Object.fromEntries(caseStates.map((state) => [state, 0])) as TableSummary['counts'];
    const submissions = new Set<number>();
    for (const { state, run } of cases) {
      counts[state]++;
      if (run) submissions.add(run.submission);
    }
    return {
      ...parts,
      columns,
      ids: new Uint32Array(cases.map(({ key }) => remembered(ids, key, () => ids.size))),
      select: rowSelector(cases, columns),
      summary: {
        version: ++this.#version,
        columns: columns.map(({ at: _at, show: _show, ...column }) => column),
        rules: parts.rules,
        cases: cases.length,
        counts,
        submissions: [...submissions].sort((a, b) => b - a),
        problem: parts.standing.problem,
        isReading,
      },
    };
  }
}
