import type { Analysis, JobValues } from '../../core/analysis/analyze.ts';
import type { poolQueries } from '../../core/match/queries.ts';
import type { PoolSummary } from '../../core/match/summary.ts';
import type { OutcomeRow } from '../../core/policy/outcome-table.ts';
import type { Case } from '../../core/policy/simulate.ts';
import type { SiteEffects } from '../../core/site/effects.ts';
import type { Tried, TryRequest } from '../../core/site/routing/try.ts';
import type { Facts, Need, World } from '../../core/submit/world.ts';

export type PoolQueries = typeof poolQueries;

export interface WorkerSide {
  loadPool(url: string, isSample: boolean): Promise<PoolSummary>;
  /** `diskEpoch` rises when files may have changed, and what was known of them is then forgotten. */
  analyze(request: { text: string; world: Omit<World, 'facts'>; diskEpoch: number }): Promise<Analysis>;
  /** Of the text last analysed. */
  jobValues(index: number): Promise<JobValues | undefined>;
  siteEffects(index: number): Promise<SiteEffects | undefined>;
  whatHappens(added: Case[]): Promise<OutcomeRow[]>;
  tryRules(request: TryRequest): Promise<Tried | undefined>;
  query(name: keyof PoolQueries, payload: unknown): Promise<unknown>;
}

export interface WindowSide {
  findFacts(needs: Need[]): Promise<Facts>;
}
