import type { Preference } from '../../../core/match/preference.ts';
import type { Submitter } from '../../../core/submit/world.ts';
import { analysis } from '../../state/analysis.svelte.ts';
import { liveAnswer } from '../../state/live-answer.svelte.ts';
import { poolFile } from '../../state/pool-file.svelte.ts';

/** The settings of the pool on show. A saved file may be of any pool. */
export const poolConfig = (): Submitter['config'] => (poolFile.current ? {} : analysis.submitter.config);

/** How the draft and the pool's machines rank each other. Call it from a component. */
export function livePreference(): { readonly value: Preference | undefined } {
  const answer = liveAnswer(() => analysis.query('preference', { config: poolConfig() }));
  return {
    get value() {
      return analysis.result?.verdict && answer.value;
    },
  };
}
