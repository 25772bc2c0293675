import * as v from 'valibot';
import type { ErrorCode, Failure } from '../errors.ts';
import { addressInWords, addressSchema, type Address } from '../ssh-address.ts';
import type { Submitter } from '../submit/world.ts';
import type { Payloads } from './payloads.ts';

const word = v.pipe(v.string(), v.trim(), v.nonEmpty());

/** One folder of shared storage, by its two names. With `inPlace`, inputs are read from there as each job starts. */
export const mappingSchema = v.object({ local: word, remote: word, inPlace: v.optional(v.boolean()) });
export type Mapping = v.InferOutput<typeof mappingSchema>;

export const connectionSchema = v.variant('kind', [
  v.object({ kind: v.literal('local'), name: word, condorFolder: v.optional(word), scheduler: v.optional(word) }),
  v.object({
    kind: v.literal('ssh'),
    name: word,
    ...addressSchema.entries,
    user: word,
    keyFile: v.optional(word),
    /** With neither this nor a key file, the agent's keys and the usual key files are tried before a password. */
    passwordOnly: v.optional(v.boolean()),
    /** As ProxyJump takes it. Without it, the SSH config decides. */
    jump: v.optional(word),
    condorFolder: v.optional(word),
    /** One of the pool's schedulers by name, in place of the access point's own. */
    scheduler: v.optional(word),
    /** Leaves the login to the system's `ssh`, which has Kerberos. */
    systemSsh: v.optional(v.boolean()),
    mappings: v.optional(v.array(mappingSchema)),
  }),
]);

/** How to reach an access point. It never holds a secret. `condorFolder` is for tools that aren't found unaided. */
export type Connection = v.InferOutput<typeof connectionSchema>;
/** One that came from the site file says what it is called there. */
export type SavedConnection = Connection & { siteName?: string };
export type SshConnection = Extract<Connection, { kind: 'ssh' }>;

/** A host of `~/.ssh/config`, with what the file says of it. */
export interface ConfiguredHost {
  alias: string;
  hostName: string;
  port?: number;
  user?: string;
  jump?: string;
}

/** The same for two connections that lead to the same account and the same HTCondor. */
export function accessPointKey(connection: Connection): string {
  const account = connection.kind === 'ssh' && `${connection.user}@${addressInWords(connection).toLowerCase()}`;
  return JSON.stringify([account, connection.scheduler, connection.condorFolder]);
}

export interface HostKey {
  algorithm: string;
  /** As `ssh-keygen -l` prints it. */
  fingerprint: string;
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
