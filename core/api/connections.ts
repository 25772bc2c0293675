import * as v from 'valibot';
import {
  addressSchema,
  connectionSchema,
  mappingSchema,
  type Address,
  type Connection,
  type HostKey,
  type Mapping,
  type SavedConnection,
} from '../connection.ts';
import type { ErrorCode, Failure } from '../errors.ts';
import type { Submitter } from '../submit/world.ts';
import type { Payloads } from './payloads.ts';

/** A host of `~/.ssh/config`, with what the file says of it. */
export interface ConfiguredHost {
  alias: string;
  hostName: string;
  port?: number;
  user?: string;
  jump?: string;
}

export interface TestResult {
  submitter: Submitter;
  machines: number;
}

export type ConnectionState =
  | { status: 'disconnected' }
  | { status: 'connecting' }
  | { status: 'connected'; submitter: Submitter }
  | { status: 'lost'; failure: Failure };

const NEEDS_USER = new Set<ErrorCode>([
  'login-needed',
  'login-unsupported',
  'wrong-password',
  'wrong-code',
  'password-expired',
  'key-refused',
  'host-key-changed',
  'host-key-revoked',
  'known-host-changed',
  'site-host-key-changed',
]);

/** Trying again would not help and could lock the account, so such a login waits for the user to connect. */
export function waitsForUser({ code }: Failure): boolean {
  return NEEDS_USER.has(code);
}

export type Prompt =
  | { kind: 'host-key'; host: string; algorithm: string; fingerprint: string }
  | {
      kind: 'secret';
      title: string;
      label: string;
      retry: boolean;
      canRemember: boolean;
      /** The server's own words. */
      instructions?: string;
      /** The answer may be shown as it is typed. */
      visible?: boolean;
    };

/** Undefined stands for Cancel. A host key is accepted by any answer. */
export type PromptAnswer = { text: string; remember: boolean } | undefined;

/** A saved `condor_status` reply. The analysis worker streams it from `perch://app/pools/<file>`. */
export interface PoolSnapshot {
  file: string;
  /** Milliseconds since 1970. */
  takenAt: number;
  submitter: Submitter;
}

export interface ConnectionCalls {
  listConnections(): Promise<SavedConnection[]>;
  saveConnection(request: { connection: Connection; replaces?: string }): Promise<void>;
  removeConnection(name: string): Promise<void>;
  /** Logs in with settings that need not be saved, and asks the scheduler and the pool for a sign of life. */
  testConnection(connection: Connection): Promise<TestResult>;
  connect(name: string): Promise<Submitter>;
  refreshPool(name: string): Promise<PoolSnapshot>;
  /** Fails with the code `login-needed` rather than ask the user anything. */
  refreshPoolQuietly(name: string): Promise<PoolSnapshot>;
  /** The last snapshot taken, without connecting. */
  lastPool(name: string): Promise<PoolSnapshot | undefined>;
  configuredHosts(): Promise<ConfiguredHost[]>;
  /** Its jump hosts and then the access point, under their real names. */
  serversOf(connection: Connection): Promise<Address[]>;
  trustedHostKey(address: Address): Promise<HostKey | undefined>;
  forgetHostKey(address: Address): Promise<void>;
  answerPrompt(reply: { id: number; answer?: PromptAnswer }): Promise<void>;
}

export interface ConnectionEvents {
  connectionChanged: { name: string; state: ConnectionState };
  prompt: { id: number; prompt: Prompt };
}

export const connectionPayloads: Payloads<ConnectionCalls> = {
  listConnections: v.undefined(),
  saveConnection: v.object({ connection: connectionSchema, replaces: v.optional(v.string()) }),
  removeConnection: v.string(),
  testConnection: connectionSchema,
  connect: v.string(),
  refreshPool: v.string(),
  refreshPoolQuietly: v.string(),
  lastPool: v.string(),
  configuredHosts: v.undefined(),
  serversOf: connectionSchema,
  trustedHostKey: addressSchema,
  forgetHostKey: addressSchema,
  answerPrompt: v.object({
    id: v.number(),
    answer: v.optional(v.object({ text: v.string(), remember: v.boolean() })),
  }),
};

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
