import { fittedMemoryRule } from '../../core/builders/policy/index.ts';
import { megabytesText, readMemoryRule } from '../../core/builders/policy/limits.ts';
import { analysis } from './analysis.svelte.ts';
import { draft } from './draft.svelte.ts';
import { notices } from './notices.svelte.ts';

/** For Submit. The rule may have been written for other machines, or before any were known. */
export async function fitMemoryRule(): Promise<void> {
  if (!readMemoryRule(draft.doc)) return;
  await analysis.settled();
  const largestMb = analysis.pool && (await analysis.query('largestMemory', undefined));
  const edits = largestMb ? fittedMemoryRule(draft.doc, largestMb) : [];
  if (!edits.length) return;
  draft.edit(edits);
  notices.show(`Retries now stop at ${megabytesText(largestMb!)}, the most that a machine for this job has.`, 'info');
}
