import * as v from 'valibot';
import { mappingSchema, type Mapping } from './connections.ts';
import type { Payloads } from './payloads.ts';

/** What Perch keeps on an access point, in bytes. */
export interface Space {
  /** Submissions that have yet to finish. */
  active: number;
  /** Finished ones with results that have not been fetched. */
  waiting: { submission: number; file: string; bytes: number }[];
  /** Inputs kept so that they need not be sent again, and folders whose results are all home. */
  removable: number;
  /** What this history does not know, such as submissions from another computer. */
  unknown: number;
  /** On that disk, where it can be told. A quota may allow less. */
  free?: number;
}

export interface StorageCalls {
  spaceUsed(connection: string): Promise<Space>;
  /** Removes what is `removable`, and gives what is left. */
  cleanUp(connection: string): Promise<Space>;
  /** Why the two folders do not seem to be the same one. Undefined where they do. */
  testMapping(request: { connection: string; mapping: Mapping }): Promise<string | undefined>;
}

export const storagePayloads: Payloads<StorageCalls> = {
  spaceUsed: v.string(),
  cleanUp: v.string(),
  testMapping: v.object({ connection: v.string(), mapping: mappingSchema }),
};
