import { PassThrough } from 'node:stream';
import { readSnapshot, type Snapshot } from '../../../core/match/snapshot.ts';
import type { Session } from '../connections/sessions.ts';

/** The pool as it is now. */
export async function readMachines({ condor }: Session): Promise<Snapshot> {
  const stdout = new PassThrough({ encoding: 'utf8' });
  const asking = condor('condor_status', ['-long'], { stdout }).finally(() => stdout.end());
  const [snapshot] = await Promise.all([readSnapshot(stdout), asking]);
  return snapshot;
}
