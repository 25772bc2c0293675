import type { Connection } from '../../core/connection.ts';
import type { TestResult } from '../../core/api/connections.ts';
import { toOutcome, type Outcome } from '../../core/api/outcome.ts';
import { perch } from '../state/bridge.ts';

/** One press of Test. A result that comes after the settings have changed is dropped. */
export class Trial {
  tested: Connection | undefined = $state.raw();
  outcome: Outcome<TestResult> | undefined = $state.raw();
  readonly isRunning: boolean = $derived(this.tested !== undefined && !this.outcome);

  async run(connection: Connection): Promise<void> {
    const tested = { ...connection };
    this.tested = tested;
    this.outcome = undefined;
    const outcome = await toOutcome(() => perch.testConnection(tested));
    if (this.tested !== tested) return;
    if (!outcome.ok && outcome.failure.code === 'cancelled') this.clear();
    else this.outcome = outcome;
  }

  clear(): void {
    this.tested = undefined;
    this.outcome = undefined;
  }
}
