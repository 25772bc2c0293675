import { toFailure, type Failure } from '../../../core/errors.ts';
import { tableViewSchema, type TableSummary, type TableView } from '../../../core/study/table/table.ts';
import { perch } from '../../state/bridge.ts';
import { latestAnswer } from '../../state/latest.svelte.ts';
import { Kept } from '../../state/memory.svelte.ts';
import { navigation } from '../../state/navigation.svelte.ts';
import { unsavedJob } from './run.ts';

const TYPING_PAUSE_MS = 300;
const LOOK_EVERY_MS = 2000;
/** A large study is looked at less often, to leave the engine free for this many times as long as a look takes. */
const REST = 10;

/** A study's table while it is on show. Make it while a component starts. */
export class StudyTable {
  readonly file: string;
  summary: TableSummary | undefined = $state.raw();
  /** Why the study can't be read. There is then no table, since the last one may no longer be true. */
  failure: Failure | undefined = $state.raw();
  /** Rows' ids. */
  selected: number[] = $state.raw([]);
  readonly #view: Kept<TableView>;
  readonly unsavedText: string | undefined = $derived.by(() => unsavedJob(this.file)?.text);
  /** As it was when typing last paused. */
  #filter: string | undefined = $state();
  readonly #state = $derived.by(() => this.view.state);
  readonly #shown = latestAnswer(() => this.summary && perch.countTableRows(this.viewed));
  readonly #chosen = latestAnswer(async () => {
    const ids = this.selected;
    return this.summary && ids.length ? { ids, ...(await perch.chosenRows({ ...this.viewed, ids })) } : undefined;
  });
  #looks = $state(0);
  #isReading = false;
  #isStale = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** It is read again when anything changes that `news` reads. Other programs' changes are found by looking. */
  constructor(file: string, news: () => unknown) {
    this.file = file;
    this.#view = new Kept(`table ${file}`, tableViewSchema, {});
    this.#filter = this.view.filter;
    $effect(() => {
      const { filter } = this.view;
      const timer = setTimeout(() => (this.#filter = filter), TYPING_PAUSE_MS);
      return () => clearTimeout(timer);
    });
    $effect(() => {
      if (navigation.screen !== 'jobs') return;
      void [news(), this.unsavedText, this.#looks];
      void this.#read();
      return () => clearTimeout(this.#timer);
    });
  }

  get view(): TableView {
    return this.#view.value;
  }

  get viewed(): { file: string; view: TableView } {
    return { file: this.file, view: this.view };
  }

  /** For the plot, which neither a sort nor each key redraws. */
  get filtered(): { file: string; view: TableView } {
    return { file: this.file, view: { filter: this.#filter, state: this.#state } };
  }

  get shown(): Awaited<ReturnType<typeof perch.countTableRows>> | undefined {
    return this.#shown.value;
  }

  /** The selected rows that are in view, so that no action reaches one that a filter hides. */
  get chosen(): (Awaited<ReturnType<typeof perch.chosenRows>> & { ids: number[] }) | undefined {
    return this.#chosen.value;
  }

  change(change: TableView): void {
    this.#view.value = { ...this.view, ...change };
  }

  /** After ascending and descending comes the file's order. */
  sortBy(sort: TableView['sort']): void {
    const last = this.view.sort;
    this.change({ sort: last?.descending && last.column === sort?.column ? undefined : sort });
  }

  look(): void {
    this.#looks++;
  }

  async #read(): Promise<void> {
    this.#isStale = this.#isReading;
    if (this.#isReading) return;
    this.#isReading = true;
    const start = performance.now();
    const found = await perch.readTable({ file: this.file, text: this.unsavedText }).catch(toFailure);
    this.#isReading = false;
    if ('code' in found) [this.summary, this.failure] = [undefined, found];
    else if (found.version !== this.summary?.version) [this.summary, this.failure] = [found, undefined];
    const took = performance.now() - start;
    const pause =
      this.#isStale || this.summary?.isReading ? Math.min(took, LOOK_EVERY_MS) : Math.max(LOOK_EVERY_MS, took * REST);
    this.#timer = setTimeout(() => this.look(), pause);
  }
}
