import { fittedMemoryRule } from '../../builders/policy/index.ts';
import { megabytesText, readMemoryRule } from '../../builders/policy/limits.ts';
import { largestMemory } from '../../match/largest-memory.ts';
import { findCommand } from '../../submit/edit.ts';
import type { Rule } from '../rule.ts';

export const memoryBeyondPool: Rule = {
  id: 'memory-beyond-pool',
  severity: 'warning',
  step: 'failure',
  description: 'An "out of memory" rule that could ask for more than any machine for the job has',
  fix: 'Stop at the largest',
  *check({ doc, matcher }) {
    const largestMb = matcher && readMemoryRule(doc) && largestMemory(matcher);
    const edits = largestMb ? fittedMemoryRule(doc, largestMb) : [];
    if (!largestMb || !edits.length) return;
    const largest = megabytesText(largestMb);
    yield {
      at: findCommand(doc, 'request_memory')!,
      message: `A retry could ask for more than ${largest}, the most that a machine for this job has, and wait for ever.`,
      fixes: [{ label: `Stop at ${largest}`, edits }],
    };
  },
};
