import { SvelteMap } from 'svelte/reactivity';
import type { StudyPage } from '../../core/api/studies.ts';
import type { SubmissionEvents } from '../../core/api/submissions.ts';
import type { Study } from '../../core/study/study.ts';
import type { Submission } from '../../core/study/submission.ts';
import { on, perch } from './bridge.ts';
import { computer } from './computer.ts';
import { navigation } from './navigation.svelte.ts';
import { attempt } from './notices.svelte.ts';

const NEWEST = 100;
const STUDIES = 30;

type HasFile = { file: string } | undefined;

export const isSameStudy = (a: HasFile, b: HasFile): boolean =>
  !!a && !!b && (computer.platform === 'linux' ? a.file === b.file : a.file.toLowerCase() === b.file.toLowerCase());

/** A submission, or the study that has it. By number, it holds when the folder moves. */
interface Choice {
  id: number;
  isStudy: boolean;
}

/** The studies and their submissions, loaded as far as the user looks and kept live. */
class History {
  /** The submissions that are loaded, newest first: the latest, and those in view. */
  rows: Submission[] = $state.raw([]);
  total: number | undefined = $state();
  list: StudyPage = $state.raw({ total: 0, rows: [], archived: 0 });
  readonly transfers = new SvelteMap<number, SubmissionEvents['transferProgress']>();
  search: string = $state('');
  showsArchived: boolean = $state(false);
  /** In place of the selection, the pane may show the jobs that were submitted some other way, or `results`. */
  pane: 'others' | 'results' | undefined = $state();
  /** How many result files have the search as their name. */
  results: { name: string; total: number } | undefined = $state.raw();
  /** The selected study, or that of the selected submission. */
  study: Study | undefined = $state.raw();
  /** The numbers of its submissions, as far as the search leaves them. */
  unfolded: number[] = $state.raw([]);
  #chosen: Choice | undefined = $state.raw();
  /** Until the user chooses, the newest is shown. */
  #newest: Choice | undefined = $state.raw();
  readonly #choice: Choice | undefined = $derived(this.#chosen ?? this.#newest);
  /** Undefined while a study is selected. */
  readonly selected: Submission | undefined = $derived(
    this.#choice?.isStudy === false ? this.submission(this.#choice.id) : undefined,
  );
  readonly showsStudy: boolean = $derived(this.#choice?.isStudy === true);
  readonly #shownId: number | undefined = $derived(this.selected?.id);
  /** The `proc` of each job that is selected in the table. Showing another submission clears it. */
  chosenJobs: number[] = $derived.by(() => {
    void this.#shownId;
    return [];
  });
  readonly activeJobs: number = $derived(
    this.rows.reduce((sum, { state, counts }) => sum + (state === 'submitted' ? counts.idle + counts.running : 0), 0),
  );
  #limit = STUDIES;
  #inView: number[] = [];
  /** What has yet to be asked for again. Whatever comes up during one round makes one further round. */
  #stale = { rows: false, list: false, choice: false, studies: new Set<string>() };
  /** The list is to reach this one, though it be archived or far down. */
  #mustShow: Choice | undefined;
  #updating: Promise<void> | undefined;

  constructor() {
    on('submissionChanged', (submission) => this.#hear(submission));
    on('showSubmission', (id) => void this.open(id));
    on('transferProgress', (progress) => {
      if (progress.bytesDone < progress.bytes) this.transfers.set(progress.submission, progress);
      else this.transfers.delete(progress.submission);
    });
    on('transferStopped', (id) => this.transfers.delete(id));
  }

  get selectedId(): number | undefined {
    return this.#choice?.isStudy === false ? this.#choice.id : undefined;
  }

  submission(id: number): Submission | undefined {
    return this.rows.find((row) => row.id === id);
  }

  /** Those that are loaded. */
  submissionsOf(study: Study): Submission[] {
    return this.rows.filter((row) => isSameStudy(row, study));
  }

  reload(): Promise<void> {
    return this.#update('rows', 'list');
  }

  async loadMore(): Promise<void> {
    if (this.list.rows.length < this.#limit || this.#limit >= this.list.total) return;
    this.#limit *= 2;
    await this.#update('list');
  }

  async loadSubmissions(ids: number[]): Promise<void> {
    this.#inView = ids;
    await attempt(() => this.#require(ids));
  }

  find(search: string): Promise<void> {
    this.search = search;
    this.#limit = STUDIES;
    return this.#update('list');
  }

  showArchived(isShown: boolean): Promise<void> {
    this.showsArchived = isShown;
    return this.#update('list');
  }

  /** One of the list, or a submission of the one that is unfolded. */
  select(entry: Study | number): void {
    this.pane = undefined;
    if (typeof entry === 'number') this.#chosen = { id: entry, isStudy: false };
    else {
      this.#chosen = { id: entry.latest.id, isStudy: true };
      if (!isSameStudy(entry, this.study)) this.unfolded = [];
      this.study = entry;
    }
    void this.#update('choice');
  }

  /** Stays on what is shown, whatever is submitted next. */
  stay(): void {
    this.#chosen = this.#choice;
  }

  show(submission: Submission): void {
    this.#keep([this.submission(submission.id) ?? submission]);
    this.#goTo({ id: submission.id, isStudy: false });
  }

  /** Shows a submission by its number, however far down it is, with the pane of one of its jobs. */
  async reveal(id: number, proc?: number): Promise<void> {
    const [submission] = (await attempt(() => perch.describeSubmissions([id]))) ?? [];
    if (!submission) return;
    this.show(submission);
    if (proc !== undefined && this.chosenJobs.join() !== String(proc)) this.chosenJobs = [proc];
  }

  /** Shows the study that has a submission. Without `always`, only where it has a table to show; else the submission. */
  async open(id: number, always: boolean = false): Promise<void> {
    const study = await attempt(() => perch.studyOf(id));
    const isSent = study?.latest.id !== id || study.latest.clusters.length > 0;
    if (!study || !(always || (study.opensOnTable && isSent))) return this.reveal(id);
    this.select(study);
    this.#goTo({ id, isStudy: true });
  }

  #goTo(choice: Choice): void {
    this.#chosen = choice;
    this.#mustShow = choice;
    this.search = '';
    this.pane = undefined;
    navigation.screen = 'jobs';
    void this.#update('list');
  }

  #update(...parts: ('rows' | 'list' | 'choice')[]): Promise<void> {
    for (const part of parts) this.#stale[part] = true;
    const isStale = ({ studies, ...others } = this.#stale): boolean =>
      studies.size > 0 || Object.values(others).includes(true);
    const rounds = async (): Promise<void> => {
      do await attempt(() => this.#round());
      while (isStale());
      this.#updating = undefined;
    };
    return (this.#updating ??= rounds());
  }

  async #round(): Promise<void> {
    const stale = this.#stale;
    this.#stale = { rows: false, list: false, choice: false, studies: new Set() };
    if (stale.rows) await this.#loadRows();
    if (stale.list) await this.#loadList();
    for (const file of stale.list ? [] : stale.studies) {
      const study = await perch.studyOf(file);
      const rows = this.list.rows.map((row) => (isSameStudy(row, study) ? { ...study!, place: row.place } : row));
      this.list = { ...this.list, rows };
      if (isSameStudy(study, this.study)) this.study = study;
    }
    if (stale.list || stale.choice) await this.#unfold();
  }

  async #loadRows(): Promise<void> {
    const { rows, total } = await perch.listSubmissions({ offset: 0, limit: NEWEST });
    const oldest = rows.at(-1)?.id ?? Infinity;
    const wanted = new Set([...this.#inView, ...this.#relatedTo(this.#choice?.id)]);
    const older = this.rows.filter(({ id }) => id < oldest && wanted.has(id));
    [this.rows, this.total] = [[...rows, ...older], total];
    if (!older.length) return;
    const fresh = await perch.describeSubmissions(older.map(({ id }) => id));
    this.rows = this.rows.filter(({ id }) => !older.some((each) => each.id === id));
    this.#keep(fresh);
  }

  async #loadList(): Promise<void> {
    const wanted = this.#mustShow;
    this.#mustShow = undefined;
    const ask = (): Promise<StudyPage> =>
      perch.listStudies({ search: this.search, withArchived: this.showsArchived, limit: this.#limit });
    const study = this.#chosen && (await perch.studyOf(this.#chosen.id));
    if (wanted && (study?.isArchived || (!wanted.isStudy && this.submission(wanted.id)?.isArchived)))
      this.showsArchived = true;
    let list = await ask();
    const lacksIt = (): boolean => !!study && !list.rows.some((row) => isSameStudy(row, study));
    while (lacksIt() && !this.search.trim() && list.rows.length < list.total) {
      this.#limit *= 4;
      list = await ask();
    }
    this.list = list;
    await this.#findResults();
  }

  async #findResults(): Promise<void> {
    const name = this.search.trim().replace(/^"(.*)"$/, '$1');
    const total = name ? await perch.countResultsNamed(name) : 0;
    if (total && name !== this.results?.name) this.pane = 'results';
    if (!total && this.pane === 'results') this.pane = undefined;
    if (name !== this.results?.name || total !== this.results.total) this.results = total ? { name, total } : undefined;
  }

  /** Settles the selection on what the list now has. It changes nothing once the user has moved on. */
  async #unfold(): Promise<void> {
    const { search, showsArchived: withArchived } = this;
    const chosen = this.#chosen;
    if (chosen) await this.#require([chosen.id]);
    const own = chosen && this.list.rows.find((row) => isSameStudy(row, this.submission(chosen.id)));
    const study = own ?? this.list.rows[0];
    const ids = study ? await perch.submissionsOfStudy({ file: study.file, search, withArchived }) : [];
    const holds = own && (chosen!.isStudy || ids.includes(chosen!.id));
    const isStudy = !ids.length || (study!.opensOnTable && (!search.trim() || ids.length === study!.submissions));
    const first = study && { id: ids[0] ?? study.latest.id, isStudy };
    const id = holds ? chosen!.id : first?.id;
    await this.#require(id === undefined ? [] : [id]);
    await this.#require(this.#relatedTo(id));
    if (chosen !== this.#chosen || this.#mustShow) return;
    if (!holds) this.#chosen = own && first;
    this.#newest = first;
    this.study = study;
    this.unfolded = ids;
  }

  /** A submission's screen tells of its reruns, and of what it reruns. */
  #relatedTo(id: number | undefined): number[] {
    const known = id === undefined ? undefined : this.submission(id);
    return [id, known?.resubmits, ...(known?.reruns?.submissions ?? [])].filter((each) => typeof each === 'number');
  }

  async #require(ids: number[]): Promise<void> {
    const missing = ids.filter((id) => !this.submission(id));
    if (missing.length) this.#keep(await perch.describeSubmissions(missing));
  }

  #keep(submissions: Submission[]): void {
    const others = this.rows.filter(({ id }) => !submissions.some((each) => each.id === id));
    this.rows = [...submissions, ...others].sort((a, b) => b.id - a.id);
  }

  #hear(submission: Submission): void {
    if (submission.failure) this.transfers.delete(submission.id);
    const known = this.submission(submission.id);
    const isNew = submission.id > (this.rows[0]?.id ?? 0);
    if (isNew) this.total = (this.total ?? 0) + 1;
    this.#keep([submission]);
    this.#stale.studies.add(submission.file);
    // A folder that has moved takes other submissions along.
    if (known && known.file !== submission.file) void this.reload();
    else void (isNew || known?.state === 'not-sent' ? this.#update('list') : this.#update());
  }
}

export const history = new History();
