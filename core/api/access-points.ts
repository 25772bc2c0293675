import * as v from 'valibot';
import { connectionSchema, type Connection } from './connections.ts';
import type { Payloads } from './payloads.ts';

export interface Scheduler {
  name: string;
  machine: string;
}

export interface AccessPointCalls {
  /** The schedulers that the pool's central manager knows. The settings need not be saved. */
  listSchedulers(connection: Connection): Promise<Scheduler[]>;
  /** Asks for the user's Windows password, and hands it to the scheduler that this submission was meant for. */
  storeCredential(submission: number): Promise<void>;
}

export const accessPointPayloads: Payloads<AccessPointCalls> = {
  listSchedulers: connectionSchema,
  storeCredential: v.number(),
};
