import { PerchError } from '../../../../core/errors.ts';
import { remembered } from '../../../../core/remember.ts';
import { LatestRun } from '../../../../core/study/provenance/joining.ts';
import {
  madeFrom,
  rowOf,
  type Commands,
  type MadeFrom,
  type Provenance,
  type Row,
} from '../../../../core/study/provenance/made-from.ts';
import type { Run } from '../../../../core/study/standing.ts';
import { ProvenanceStore, type Counted, type Recorded } from '../../store/provenance-store.ts';
import { unlessUnreadable } from '../../store/store.ts';
import type { Tracker } from '../step/tracker.ts';
import type { Digests } from './digests.ts';
import { reconstruct } from './recording.ts';

interface Loaded {
  provenance: Provenance;
  commands(): Commands;
}

/** Of all the records that are kept in memory. */
const RUNS_KEPT = 300_000;

/** What submissions were made from, as stored or, for those of earlier releases, as far as it can be told. */
export class Records {
  readonly store: ProvenanceStore;
  readonly #tracker: Tracker;
  readonly #digests: Digests;
  readonly #loaded = new Map<string, Promise<Loaded>>();
  #runsKept = 0;

  constructor(tracker: Tracker, digests: Digests) {
    this.#digests = digests;
    this.#tracker = tracker;
    this.store = new ProvenanceStore(tracker.database);
  }

  /** A submission's whole record, which `store.save` takes into any history. */
  async of(submission: number): Promise<Recorded> {
    const { provenance, commands } = await this.#load(this.#counted(submission));
    for (const content of provenance.sources.flatMap(({ contents }) => contents))
      content[2] = this.#digests.resolved(content[2]);
    return { provenance, commands: commands() };
  }

  /** Undefined for a run of an earlier release whose row can no longer be told. */
  async madeFrom({ submission, proc }: Run): Promise<MadeFrom | undefined> {
    const { provenance, commands } = await this.of(submission);
    return madeFrom(provenance, commands, proc);
  }

  /** By `proc`, each job's row as it was sent. */
  async rowsOf(submission: number): Promise<(Row | undefined)[]> {
    const { provenance } = await this.#load(this.#counted(submission));
    return provenance.runs.map((run) => (run ? rowOf(provenance, run) : undefined));
  }

  /** The latest run of every case that these submissions have had, newest first. */
  async latestRuns(submissions: Counted[]): Promise<{ runs: LatestRun[]; commandsOf(submission: number): Commands }> {
    const seen = new Set<number>();
    const runs: LatestRun[] = [];
    const records = new Map<number, Loaded>();
    for (const submission of submissions) {
      const ids = submissions.length > 1 ? this.store.caseIds(submission.id) : [];
      if (ids.length && ids.every((id) => seen.has(id))) continue;
      const loaded = await this.#load(submission);
      records.set(submission.id, loaded);
      loaded.provenance.runs.forEach((record, proc) => {
        if (record && !seen.has(ids[proc]!)) runs.push(new LatestRun(submission.id, proc, loaded.provenance, record));
      });
      for (const id of ids) seen.add(id);
    }
    return { runs, commandsOf: (submission) => records.get(submission)!.commands() };
  }

  #counted(id: number): Counted {
    const found = this.store.submission(id);
    if (found) return found;
    throw new PerchError('unknown-submission', `There is no submission ${id}.`);
  }

  #load({ id, version }: Counted): Promise<Loaded> {
    if (this.#runsKept > RUNS_KEPT) {
      this.#loaded.clear();
      this.#runsKept = 0;
    }
    const key = `${id} ${version}`;
    return remembered(this.#loaded, key, async () => {
      const loaded = await this.#read(id).catch((error: unknown) => {
        this.#loaded.delete(key);
        throw error;
      });
      this.#runsKept += loaded.provenance.runs.length + 100;
      return loaded;
    });
  }

  async #read(id: number): Promise<Loaded> {
    const provenance = unlessUnreadable(() => this.store.provenance(id));
    let commands: Commands | undefined;
    if (provenance) return { provenance, commands: () => (commands ??= this.store.commands(id)) };
    const { history, parts } = this.#tracker;
    const recorded = await reconstruct(history, parts.files, history.submissions.find(id)!);
    return { provenance: recorded.provenance, commands: () => recorded.commands };
  }
}
