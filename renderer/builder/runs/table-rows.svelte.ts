import { untrack } from 'svelte';
import type { RunsOf } from '../../../core/forms/runs.ts';
import { toFailure } from '../../../core/errors.ts';
import { findQueue } from '../../../core/submit/edit.ts';
import { resolve } from '../../../core/submit/paths.ts';
import { itemFileLines, readItems } from '../../../core/forms/sweep/items.ts';
import { refuseOversize, sweepLimits, type Table } from '../../../core/forms/sweep/table.ts';
import { delicateColumns, keepCellsWhole } from '../../../core/forms/runs/write-runs.ts';
import { useJob } from '../../documents/job.svelte.ts';
import { keepRows } from '../../documents/rows.ts';
import { analyst } from '../../state/analyst.svelte.ts';
import { perch } from '../../state/bridge.ts';
import { computer } from '../../state/computer.ts';
import { attempt } from '../../state/notices.svelte.ts';
import { CaseChoice } from './case-choice.svelte.ts';

type Runs = RunsOf<'table'>;

/** The rows on show, wherever they are kept: in the text, in an item file, or on their way to one. */
export class TableRows {
  readonly #draft = useJob();
  readonly #choice = new CaseChoice();
  readonly #runs: () => Runs;
  readonly #onruns: (runs: Runs) => void;
  #unwritten: Table | undefined = $state.raw();
  #read: { file: string; text?: string; table?: Table; problem?: string } | undefined = $state.raw();

  constructor(runs: () => Runs, onruns: (runs: Runs) => void) {
    this.#runs = runs;
    this.#onruns = onruns;
    const file = $derived(runs().table ? undefined : runs().file);
    // An edit in the grid would put back the rows that were mended in the file since.
    $effect(() => {
      void analyst.diskEpoch;
      if (file) untrack(() => void this.#readFile(file));
    });
  }

  get table(): Table | undefined {
    const { file, table } = this.#runs();
    return this.#unwritten ?? table ?? (this.#read?.file === file ? this.#read?.table : undefined);
  }

  get problem(): string | undefined {
    return this.table ? undefined : this.#read?.problem;
  }

  /** The columns whose cells would split or break an argument, as the text stands. */
  get bare(): string[] {
    return this.table
      ? delicateColumns(this.table).filter((name) => keepCellsWhole(this.#draft.doc, [name]).length > 0)
      : [];
  }

  /** `hasFolders` turns the cases' folders on or off. */
  set(rows: Table, change: Pick<Runs, 'renamed' | 'leftBare' | 'decks' | 'notes'> = {}, hasFolders?: boolean): void {
    const runs = { mode: 'table', count: this.#runs().count, table: rows, ...change } as const;
    const settled = this.#choice.settle(runs, this.table, hasFolders);
    const { table } = settled;
    const write = (file?: string): void => this.#onruns({ ...settled, file });
    if (table.rows.length <= sweepLimits.inlineRows && !this.#unwritten) return write();
    this.#unwritten = table;
    this.#draft.writeInTurn(async () => {
      await attempt(async () => write(await keepRows(table)));
      if (this.#unwritten === table) this.#unwritten = undefined;
    });
  }

  async #readFile(file: string): Promise<void> {
    const { doc, folder } = this.#draft;
    const variables = findQueue(doc)?.variables ?? [];
    try {
      const { text } = await perch.readTextFile(resolve(folder, file, computer.platform));
      if (this.#read?.file === file && this.#read.text === text) return;
      const lines = itemFileLines(text);
      refuseOversize(lines.length, variables.length);
      const table = readItems(variables.length ? variables : ['Item'], lines, doc);
      const problem = `${file} has macros, or empty or short rows, so the grid can't show it as HTCondor reads it.`;
      if (file === this.#runs().file) this.#read = { file, text, table, problem };
    } catch (error) {
      if (file === this.#runs().file) this.#read = { file, problem: toFailure(error).message };
    }
  }
}
