import type { System } from '../../../core/builders/program-launcher.ts';
import { analysis } from '../../state/analysis.svelte.ts';

/** On which the job may run. Never empty. */
export function jobSystems(): System[] {
  return analysis.result?.systems ?? [analysis.submitter.opSys === 'WINDOWS' ? 'windows' : 'linux'];
}
