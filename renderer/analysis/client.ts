import { createBirpc, type BirpcReturn } from 'birpc';
import type { Analysis, JobValues } from '../../core/analysis/analyze.ts';
import { PerchError } from '../../core/errors.ts';
import type { poolQueries } from '../../core/analysis/pool-queries.ts';
import type { PoolSummary } from '../../core/pool/match/summary.ts';
import type { OutcomeRow } from '../../core/policy/outcome-table.ts';
import type { Case } from '../../core/policy/simulate.ts';
import type { SiteEffects } from '../../core/pool/site/queued-job.ts';
import type { Tried, TryRequest } from '../../core/admin/routing/try.ts';
import type { Facts, Need, World } from '../../core/submit/world.ts';

export type PoolQueries = typeof poolQueries;

/** `job` is the id of a document. Whatever is asked about one is answered for its text as last analysed. */
export interface WorkerSide {
  loadPool(url: string, isSample: boolean): Promise<PoolSummary>;
  /** `diskEpoch` rises when files may have changed, and what was known of them is then forgotten. */
  analyze(job: string, request: { text: string; world: Omit<World, 'facts'>; diskEpoch: number }): Promise<Analysis>;
  forget(job: string): Promise<void>;
  jobValues(job: string, index: number): Promise<JobValues | undefined>;
  siteEffects(job: string, index: number): Promise<SiteEffects | undefined>;
  whatHappens(job: string, added: Case[]): Promise<OutcomeRow[]>;
  tryRules(job: string, request: TryRequest): Promise<Tried | undefined>;
  query(name: keyof PoolQueries, payload: unknown, job?: string): Promise<unknown>;
}

export interface WindowSide {
  findFacts(needs: Need[]): Promise<Facts>;
}

const DEADLINE_MS = 20_000;

/** The analysis worker. Past the deadline it is ended, so that no text can keep it busy for good. */
export class AnalysisWorker {
  readonly calls: BirpcReturn<WorkerSide, WindowSide>;
  readonly #worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

  constructor(services: WindowSide) {
    this.calls = createBirpc<WorkerSide, WindowSide>(services, {
      post: (message) => this.#worker.postMessage(message),
      on: (listener) => this.#worker.addEventListener('message', ({ data }) => listener(data)),
      timeout: -1,
    });
  }

  get hasEnded(): boolean {
    return this.calls.$closed;
  }

  async withinDeadline<Value>(work: Promise<Value>): Promise<Value> {
    const timer = setTimeout(() => {
      this.#worker.terminate();
      const message = `Checking this file took over ${DEADLINE_MS / 1000} seconds, so Perch stopped. It tries again when you change the text.`;
      this.calls.$close(new PerchError('too-slow', message));
    }, DEADLINE_MS);
    return work.finally(() => clearTimeout(timer));
  }
}
