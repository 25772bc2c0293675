import { noMachinesIn } from '../../core/pool/match/snapshot.ts';
import type { PoolSummary } from '../../core/pool/match/summary.ts';
import { defaultSubmitter, type Submitter } from '../../core/submit/world.ts';
import samplePool from '../../resources/sample-pool.ads?url';
import { AnalysisWorker, type PoolQueries } from '../analysis/client.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { connection } from './connection.svelte.ts';
import { attempt } from './notices.svelte.ts';
import { plain } from './plain.svelte.ts';
import { poolFile } from './pool-file.svelte.ts';
import { rulesFile } from './rules-file.svelte.ts';

/** The worker that all documents share, and the pool that it holds them against. */
class Analyst {
  /** Undefined while a connection's machines are not known yet. */
  pool: PoolSummary | undefined = $state.raw();
  isLoadingPool: boolean = $state(false);
  /** Rises whenever the user's files may have changed. */
  diskEpoch: number = $state(0);

  readonly isSample: boolean = $derived(!connection.current);
  readonly submitter: Submitter = $derived({
    ...(connection.snapshot?.submitter ?? defaultSubmitter(computer.platform, computer.arch, computer.user)),
    ...(rulesFile.current && { siteRules: rulesFile.current.text, rulesUnread: undefined }),
  });
  readonly #poolUrl: string | undefined = $derived.by(() => {
    const saved = poolFile.current ?? connection.snapshot;
    return saved ? `/pools/${saved.file}` : this.isSample ? samplePool : undefined;
  });

  #worker: AnalysisWorker | undefined;
  #poolLoading: Promise<unknown> = Promise.resolve();
  #isStarted = false;
  #turn: Promise<void> = Promise.resolve();

  /** Keeps the pool up to date from now on. */
  start(): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    $effect.root(() => {
      $effect.pre(() => this.#loadPool(this.#poolUrl, poolFile.name));
    });
  }

  /** A new one takes the place of one that was ended for being too slow. */
  get worker(): AnalysisWorker {
    this.#worker ??= new AnalysisWorker({ findFacts: perch.findFacts });
    if (this.#worker.hasEnded) {
      const { calls } = (this.#worker = new AnalysisWorker({ findFacts: perch.findFacts }));
      const url = this.#poolUrl;
      if (url) this.#poolLoading = attempt(() => calls.loadPool(url, url === samplePool));
    }
    return this.#worker;
  }

  lookAtDiskAgain(): void {
    this.diskEpoch++;
    void rulesFile.reread();
  }

  /** One piece of work at a time, each once the pool is read, so that none spends its deadline waiting. */
  inTurn(work: (worker: AnalysisWorker) => Promise<void>): Promise<void> {
    return (this.#turn = this.#turn.then(() =>
      attempt(async () => {
        this.start();
        const { worker } = this;
        await this.#poolLoading;
        await work(worker);
      }),
    ));
  }

  /** A question about the pool. One that is about a job too is asked through that job's `analysis`. */
  query<Name extends keyof PoolQueries>(
    name: Name,
    payload: Parameters<PoolQueries[Name]>[1],
    job?: string,
  ): Promise<ReturnType<PoolQueries[Name]>> {
    return this.worker.calls.query(name, plain(payload), job) as Promise<ReturnType<PoolQueries[Name]>>;
  }

  #loadPool(url: string | undefined, fileName: string | undefined): void {
    // A newer list deletes the file of this one, and is loaded next.
    const unlessReplaced = (error: unknown): undefined => {
      if (fileName || (url === this.#poolUrl && !connection.refreshing)) throw error;
    };
    const loading = attempt(async () => {
      const pool = url ? await this.worker.calls.loadPool(url, url === samplePool).catch(unlessReplaced) : undefined;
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
}

export const analyst = new Analyst();

/**
 * The worker's answer, asked for again when the pool changes, or anything that `ask` reads before it waits. The old one
 * stands meanwhile, and changes that come while the worker is busy make one question between them.
 */
export function liveAnswer<Value>(ask: () => Promise<Value>): { readonly value: Value | undefined } {
  let answer: Value | undefined = $state.raw();
  let retries = $state(0);
  let isAsking = false;
  let isOutdated = false;
  $effect(() => {
    void retries;
    if (!analyst.pool || analyst.isLoadingPool) return;
    isOutdated = isAsking;
    if (isAsking) return;
    isAsking = true;
    void attempt(ask).then((value) => {
      answer = value;
      isAsking = false;
      if (isOutdated) retries++;
    });
  });
  return {
    get value() {
      return answer;
    },
  };
}
