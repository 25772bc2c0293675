import type { Database } from 'better-sqlite3';
import { jobIdOf } from '../../../../core/study/clusters.ts';
import { together, type Outlook } from '../../../../core/study/progress/outlook.ts';
import { isOpen, type Job, type JobState, type Submission } from '../../../../core/study/submission.ts';
import { PerchError } from '../../../../core/errors.ts';
import type { Host } from '../../connections/host.ts';
import { Outlooks } from '../../store/outlooks.ts';
import { RerunStore } from '../../store/rerun-store.ts';
import { JobStore } from '../../store/submission-jobs.ts';
import { SubmissionStore, type SubmissionRecord } from '../../store/submission-store.ts';

/** The stored submissions, as the window and the command see them. */
export class History {
  readonly submissions: SubmissionStore;
  readonly jobs: JobStore;
  readonly reruns: RerunStore;
  readonly outlooks: Outlooks;
  readonly #host: Host;
  readonly #asOf: (record: SubmissionRecord) => number | null;
  /** What the host last heard of each submission that can still change. */
  readonly #announced = new Map<number, string>();

  constructor(database: Database, host: Host, asOf: (record: SubmissionRecord) => number | null) {
    this.#asOf = asOf;
    this.submissions = new SubmissionStore(database);
    this.jobs = new JobStore(database);
    this.reruns = new RerunStore(database);
    this.outlooks = new Outlooks(database);
    this.#host = host;
  }

  record(id: number): SubmissionRecord {
    const record = this.submissions.find(id);
    if (record && !record.deleted) return record;
    if (record) throw new PerchError('unknown-submission', `Submission ${id} has been deleted from the history.`);
    throw new PerchError('unknown-submission', `There is no submission ${id}. Look up its number in the history.`);
  }

  submission(id: number): Submission {
    return this.describe(this.record(id));
  }

  describe(record: SubmissionRecord): Submission {
    const { id, file, connection, createdAt, state, cluster, clusters, resubmits, failure, setAside, stuck } = record;
    const own = this.jobs.tally(id);
    const tally = { ...own, reruns: this.reruns.summary(id, own.counts) };
    // Its jobs are shown as their latest runs stand.
    const shown = [record, ...(tally.reruns?.submissions ?? []).map((later) => this.record(later))];
    const staleSince = shown.flatMap((each) => this.#asOf(each) ?? []);
    return {
      id,
      file,
      connection: connection.name,
      createdAt,
      state,
      cluster,
      clusters,
      ...tally,
      fetchPaused: record.fetchPaused === 1,
      // A run of what changed only takes its inputs as that one did.
      resubmits: record.choices.due ? null : resubmits,
      isImported: record.choices.isImported,
      casesGone: record.choices.casesGone,
      failure,
      setAside,
      asOf: staleSince.length ? Math.min(...staleSince) : null,
      stuck,
      outlook: this.outlookOf(shown, (each) => (each === record ? own : this.jobs.tally(each.id)).counts),
      name: record.name,
      note: record.note,
      isArchived: record.archived === 1,
    };
  }

  /** Of those that are under way, as one. */
  outlookOf(
    records: SubmissionRecord[],
    countsOf = ({ id }: SubmissionRecord): Submission['counts'] => this.jobs.tally(id).counts,
  ): Outlook | undefined {
    const open = records.filter(({ state }) => state === 'submitted');
    return together(open.flatMap((each) => this.outlooks.of(each, countsOf(each), this.#asOf(each)) ?? []));
  }

  listJobs(id: number, offset: number, limit: number, state?: JobState): Job[] {
    const { clusters } = this.record(id);
    const page = this.jobs.page(id, offset, limit, state);
    const reruns = this.reruns.latest(id, page[0]?.proc ?? 0, page.at(-1)?.proc ?? 0);
    return page.map(({ proc, plan, progress }) => ({
      ...progress,
      index: plan.index,
      proc,
      id: jobIdOf(clusters, proc),
      label: plan.label,
      resultsFolder: plan.folder,
      rerun: reruns.get(proc),
    }));
  }

  /** Tells the host, if it has changed. */
  announce(id: number): Submission {
    const record = this.record(id);
    const submission = this.describe(record);
    // The offset covers changes to single jobs that leave the counts as they were.
    const news = JSON.stringify([submission, record.logOffset]);
    if (this.#announced.get(id) !== news) {
      this.#host.emit('submissionChanged', submission);
      for (const earlier of record.resubmits === null ? [] : this.reruns.earlierThan(id)) {
        if (this.#isKept(earlier)) this.#host.emit('submissionChanged', this.submission(earlier));
      }
    }
    if (isOpen(record.state)) this.#announced.set(id, news);
    else this.#announced.delete(id);
    return submission;
  }

  /** Covers what another process has done to the same database. */
  announceAll(): void {
    const ids = this.submissions.unfinished().map(({ id }) => id);
    for (const id of new Set([...ids, ...this.#announced.keys()])) {
      if (this.#isKept(id)) this.announce(id);
      else this.#announced.delete(id);
    }
  }

  #isKept(id: number): boolean {
    return this.submissions.find(id)?.deleted === 0;
  }
}
