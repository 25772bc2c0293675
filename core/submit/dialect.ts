import type { World } from './world.ts';

/** Whether the submitter reads files as version 25 does. Any older one is read as 23. */
export function readsAs25({ submitter }: World): boolean {
  return parseInt(submitter.version, 10) >= 25;
}
