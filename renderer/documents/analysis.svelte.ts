import { tick, untrack } from 'svelte';
import type { Analysis, JobValues } from '../../core/analysis/analyze.ts';
import { unreadable } from '../../core/analysis/unreadable.ts';
import type { System } from '../../core/forms/program/launcher.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { toFailure } from '../../core/errors.ts';
import { inputLimitOf } from '../../core/presets/staging.ts';
import type { OutcomeRow } from '../../core/policy/outcome-table.ts';
import type { Case } from '../../core/policy/simulate.ts';
import type { SiteEffects } from '../../core/pool/site/queued-job.ts';
import type { Tried, TryRequest } from '../../core/admin/routing/try.ts';
import type { World } from '../../core/submit/world.ts';
import { analyst } from '../state/analyst.svelte.ts';
import { plain } from '../state/plain.svelte.ts';
import { computer } from '../state/computer.ts';
import { connection } from '../state/connection.svelte.ts';
import type { Document } from './document.svelte.ts';

/** What the worker makes of one job and the pool. It may lag the text by a moment; typing never waits for it. */
export class JobAnalysis {
  result: Analysis | undefined = $state.raw();
  readonly #job: Document;
  #analysedText: string | undefined = $state();
  #answered: object | undefined;
  #queued: Promise<void> | undefined;
  /** How many want the result. With none, as for a tab that was only passed on the way, the worker is spared. */
  #demand = 0;

  /** Whether the result's ranges and fixes apply to the text as it stands. */
  readonly isCurrent: boolean = $derived.by(() => this.#analysedText === this.#job.text);
  readonly diagnostics: Diagnostic[] = $derived(this.result?.diagnostics ?? []);
  /** On which the job may run. Never empty. */
  readonly systems: System[] = $derived(
    this.result?.systems ?? [analyst.submitter.opSys === 'WINDOWS' ? 'windows' : 'linux'],
  );
  /** A new object whenever the result may have changed. */
  readonly #question = $derived.by(() => [this.#job.text, this.world(), analyst.diskEpoch, analyst.pool]);

  constructor(job: Document) {
    this.#job = job;
  }

  /** Keeps the result up to date, for as long as the effect that calls this stands. */
  follow(): void {
    $effect(() => {
      this.#demand++;
      this.#answered = undefined;
      return () => this.#demand--;
    });
    $effect(() => {
      void this.#question;
      untrack(() => void this.#update());
    });
  }

  /** The job's world, with nothing looked up. */
  world(): Omit<World, 'facts'> {
    const { folder, name: fileName } = this.#job;
    const now = Math.floor(Date.now() / 1000);
    const submitter = plain(analyst.submitter);
    const inputLimit = inputLimitOf(connection.current);
    return { platform: computer.platform, folder, fileName, submitter, inputLimit, fileChecks: true, now, seed: 1 };
  }

  /** The result for the text and the disk as they are now, whether or not the job is on show. */
  async settled(): Promise<Analysis | undefined> {
    analyst.lookAtDiskAgain();
    this.#demand++;
    // Lets a pool that has just been chosen begin to load.
    await tick();
    await this.#update();
    this.#demand--;
    return this.result;
  }

  readonly query: typeof analyst.query = (name, payload) => analyst.query(name, payload, this.#asked());

  jobValues(index: number): Promise<JobValues | undefined> {
    return analyst.worker.calls.jobValues(this.#asked(), index);
  }

  siteEffects(index: number): Promise<SiteEffects | undefined> {
    return analyst.worker.calls.siteEffects(this.#asked(), index);
  }

  whatHappens(added: Case[]): Promise<OutcomeRow[]> {
    return analyst.worker.calls.whatHappens(this.#asked(), plain(added));
  }

  tryRules(request: TryRequest): Promise<Tried | undefined> {
    const { worker } = analyst;
    return worker.withinDeadline(worker.calls.tryRules(this.#asked(), plain(request)));
  }

  end(): void {
    if (this.result) void analyst.worker.calls.forget(this.#job.id);
  }

  /** The worker answers for the job as it last analysed it, so an effect that asks runs again at each new result. */
  #asked(): string {
    void this.result;
    return this.#job.id;
  }

  /** Changes that come while the worker is busy make one request between them. */
  #update(): Promise<void> {
    return (this.#queued ??= analyst.inTurn(async (worker) => {
      // A template that is being brought in step would look wrong meanwhile.
      await this.#job.editsWritten();
      this.#queued = undefined;
      const question = this.#question;
      if (!this.#demand || question === this.#answered) return;
      const { id, text } = this.#job;
      const result = await worker
        .withinDeadline(worker.calls.analyze(id, { text, world: this.world(), diskEpoch: analyst.diskEpoch }))
        .catch((error: unknown) => unreadable(toFailure(error)));
      this.result = analyst.pool ? result : { ...result, verdict: undefined };
      this.#analysedText = text;
      this.#answered = question;
    }));
  }
}
