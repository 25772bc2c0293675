import type { Analysis, JobValues } from '../../core/analysis/analyze.ts';
import { unreadable } from '../../core/analysis/unreadable.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { toFailure } from '../../core/errors.ts';
import { noMachinesIn } from '../../core/match/pool-file.ts';
import type { PoolSummary } from '../../core/match/summary.ts';
import type { OutcomeRow } from '../../core/policy/outcome-table.ts';
import type { Case } from '../../core/policy/simulate.ts';
import type { SiteEffects } from '../../core/site/effects.ts';
import type { Tried, TryRequest } from '../../core/site/routing/try.ts';
import { defaultSubmitter } from '../../core/submit/submitter.ts';
import type { Submitter } from '../../core/submit/world.ts';
import samplePool from '../../resources/sample-pool.ads?url';
import { Analyst } from '../analysis/analyst.ts';
import type { PoolQueries, WorkerSide } from '../analysis/protocol.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { connection } from './connection.svelte.ts';
import { draft } from './draft.svelte.ts';
import { attempt } from './notices.svelte.ts';
import { plain } from './plain.svelte.ts';
import { poolFile } from './pool-file.svelte.ts';
import { rulesFile } from './rules-file.svelte.ts';

type Request = Parameters<WorkerSide['analyze']>[0];

/** What the worker makes of the draft and the pool. It may lag the text by a moment; typing never waits for it. */
class LiveAnalysis {
  result: Analysis | undefined = $state.raw();
  /** Undefined while a connection's machines are not known yet. */
  pool: PoolSummary | undefined = $state.raw();
  isLoadingPool: boolean = $state(false);
  /** Rises whenever the user's files may have changed. */
  diskEpoch: number = $state(0);
  #analysedText: string | undefined = $state();

  readonly isSample: boolean = $derived(!connection.current);
  readonly submitter: Submitter = $derived({
    ...(connection.snapshot?.submitter ?? defaultSubmitter(computer.platform, computer.arch, computer.user)),
    ...(rulesFile.current && { siteRules: rulesFile.current.text }),
  });
  /** Whether the result's ranges and fixes apply to the text as it stands. */
  readonly isCurrent: boolean = $derived(this.#analysedText === draft.text);
  readonly diagnostics: Diagnostic[] = $derived(this.result?.diagnostics ?? []);
  readonly #poolUrl: string | undefined = $derived.by(() => {
    const saved = poolFile.current ?? connection.snapshot;
    return saved ? `/pools/${saved.file}` : this.isSample ? samplePool : undefined;
  });

  #analyst: Analyst | undefined;
  #poolLoading: Promise<unknown> = Promise.resolve();
  #isFollowing = false;
  #waiting: Request | undefined;
  #working: Promise<void> | undefined;

  /** Keeps the result up to date from now on. */
  follow(): void {
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    $effect.root(() => this.#follow());
  }

  #follow(): void {
    $effect(() => this.#loadPool(this.#poolUrl, poolFile.name));
    $effect(() => {
      void this.pool;
      this.#waiting = { text: draft.text, world: this.world(), diskEpoch: this.diskEpoch };
      this.#working ??= this.#work();
    });
  }

  /** The draft's world, with nothing looked up. */
  world(): Request['world'] {
    const { folder, name: fileName } = draft;
    const now = Math.floor(Date.now() / 1000);
    const submitter = plain(this.submitter);
    return { platform: computer.platform, folder, fileName, submitter, fileChecks: true, now, seed: 1 };
  }

  lookAtDiskAgain(): void {
    this.diskEpoch++;
    void rulesFile.reread();
  }

  /** The result for the text and the disk as they are now. */
  async settled(): Promise<Analysis | undefined> {
    this.follow();
    this.lookAtDiskAgain();
    // Lets the effect above ask.
    await new Promise((resolve) => setTimeout(resolve));
    await this.#working;
    return this.result;
  }

  query<Name extends keyof PoolQueries>(
    name: Name,
    payload: Parameters<PoolQueries[Name]>[1],
  ): Promise<ReturnType<PoolQueries[Name]>> {
    return this.#live().calls.query(name, plain(payload)) as Promise<ReturnType<PoolQueries[Name]>>;
  }

  jobValues(index: number): Promise<JobValues | undefined> {
    return this.#live().calls.jobValues(index);
  }

  siteEffects(index: number): Promise<SiteEffects | undefined> {
    return this.#live().calls.siteEffects(index);
  }

  whatHappens(added: Case[]): Promise<OutcomeRow[]> {
    return this.#live().calls.whatHappens(plain(added));
  }

  tryRules(request: TryRequest): Promise<Tried | undefined> {
    const analyst = this.#live();
    return analyst.withinDeadline(analyst.calls.tryRules(plain(request)));
  }

  #live(): Analyst {
    this.#analyst ??= new Analyst({ findFacts: perch.findFacts });
    if (this.#analyst.hasEnded) {
      const { calls } = (this.#analyst = new Analyst({ findFacts: perch.findFacts }));
      const url = this.#poolUrl;
      if (url) this.#poolLoading = attempt(() => calls.loadPool(url, url === samplePool));
    }
    return this.#analyst;
  }

  #loadPool(url: string | undefined, fileName: string | undefined): void {
    const loading = attempt(async () => {
      const pool = url ? await this.#live().calls.loadPool(url, url === samplePool) : undefined;
      if (fileName && !pool?.machines) throw noMachinesIn(fileName);
      return pool;
    });
    this.isLoadingPool = true;
    this.#poolLoading = loading;
    void loading.then((pool) => {
      if (this.#poolLoading !== loading) return;
      this.pool = pool;
      this.isLoadingPool = false;
      poolFile.settle(pool !== undefined);
    });
  }

  /** One request at a time. Those that pile up meanwhile give way to the newest. */
  async #work(): Promise<void> {
    for (let request = this.#waiting; request; request = this.#waiting) {
      this.#waiting = undefined;
      const analyst = this.#live();
      await this.#poolLoading;
      const result = await analyst
        .withinDeadline(analyst.calls.analyze(request))
        .catch((error: unknown) => unreadable(toFailure(error)));
      this.result = this.pool ? result : { ...result, verdict: undefined };
      this.#analysedText = request.text;
    }
    this.#working = undefined;
  }
}

export const analysis = new LiveAnalysis();
