import type { Preference } from '../../../core/pool/match/preference.ts';
import type { Submitter } from '../../../core/submit/world.ts';
import { useJob } from '../../documents/job.svelte.ts';
import { analyst, liveAnswer } from '../../state/analyst.svelte.ts';
import { poolFile } from '../../state/pool-file.svelte.ts';

/** The settings of the pool on show. A saved file may be of any pool. */
export const poolConfig = (): Submitter['config'] => (poolFile.current ? {} : analyst.submitter.config);

/** How the draft and the pool's machines rank each other. Call it from a component. */
export function livePreference(): { readonly value: Preference | undefined } {
  const draft = useJob();
  const answer = liveAnswer(() => draft.analysis.query('preference', { config: poolConfig() }));
  return {
    get value() {
      return draft.analysis.result?.verdict && answer.value;
    },
  };
}
