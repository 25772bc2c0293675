import { createReadStream } from 'node:fs';
import type { Connection } from '../../core/connection.ts';
import { noMachinesIn, readSnapshot, type Snapshot } from '../../core/pool/match/snapshot.ts';
import type { Submitter } from '../../core/submit/world.ts';
import { readMachines } from '../engine/condor/session.ts';
import { fileError } from '../engine/workspace/file-errors.ts';
import { decoded } from '../engine/workspace/encodings.ts';
import { connectionFor, withEngine } from './with-engine.ts';

const READ_BYTES = 512 * 1024;

export async function readPoolFile(path: string): Promise<Snapshot> {
  const snapshot = await readSnapshot(decoded(createReadStream(path, { highWaterMark: READ_BYTES }))).catch((error) => {
    throw fileError(error, path, 'read');
  });
  if (snapshot.machines.length) return snapshot;
  throw noMachinesIn(path);
}

/** The pool as it is now, and the access point that leads to it. */
export function livePool(
  chosen: Connection | string,
  acceptHostKey: boolean | undefined,
): Promise<{ submitter: Submitter; snapshot: Snapshot }> {
  return withEngine({ acceptHostKey }, async (engine) => {
    const session = await engine.sessions.open(connectionFor(engine, chosen));
    return { submitter: session.submitter, snapshot: await readMachines(session) };
  });
}
