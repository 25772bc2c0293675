import { fittedMemoryRule } from '../../core/builders/policy/index.ts';
import { megabytesText, readMemoryRule } from '../../core/builders/policy/limits.ts';
import { analysis } from './analysis.svelte.ts';
import { draft } from './draft.svelte.ts';
import { notices } from './notices.svelte.ts';

/** The most that a machine for the draft has, in MB. Undefined without a pool, or where no machine fits. */
export async function largestMemoryNow(): Promise<number | undefined> {
  await analysis.settled();
  return analysis.pool && analysis.query('largestMemory', undefined);
}

/** For Submit. The rule may have been written for other machines, or before any were known. */
export async function fitMemoryRule(): Promise<void> {
  const largestMb = readMemoryRule(draft.doc) && (await largestMemoryNow());
  const edits = largestMb ? fittedMemoryRule(draft.doc, largestMb) : [];
  if (!edits.length) return;
  draft.edit(edits);
  notices.show(`Retries now stop at ${megabytesText(largestMb!)}, the most that a machine for this job has.`, 'info');
}
