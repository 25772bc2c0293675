import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { ParsedKey, SigningRequestOptions } from 'ssh2';
import { readKeyFile, type KeyFile } from './private-key.ts';
import type { Hop } from './route.ts';
import { passphraseName, type Ask, type Secrets } from './secrets.ts';
import type { SshSetup } from './setup.ts';
import { loadSsh2 } from './ssh2.ts';

/** A key to offer, in a file or in an agent. Nothing is unlocked until a server says that it would take it. */
export interface Identity {
  name: string;
  /** The name of the secret that unlocks it. */
  passphrase?: string;
  publicKey(): Promise<ParsedKey>;
  /** Undefined where an agent declines. */
  sign(data: Buffer, options: SigningRequestOptions): Promise<Buffer | undefined>;
}

type AgentIdentity = Identity & { key: ParsedKey };

const AGENT_LIMIT_MS = 3000;

/** The files' keys, then the agents' others. An agent that holds a file's key signs for it, to spare the passphrase. */
export async function identitiesFor(hop: Hop, setup: SshSetup, secrets: Secrets, ask: Ask): Promise<Identity[]> {
  const held = (await Promise.all((hop.agents ?? (await setup.agents())).map(keysInAgent))).flat();
  const heldAs = (key: ParsedKey | undefined): Identity | undefined =>
    key && held.find((identity) => identity.key.getPublicSSH().equals(key.getPublicSSH()));

  async function fromPath(path: string): Promise<Identity> {
    // Naming the public half is a way to choose among an agent's keys.
    const chosen = path.endsWith('.pub') && heldAs(await publicKeyIn(path));
    if (chosen) return chosen;
    const file = await readKeyFile(path, secrets, ask);
    const key = file.key ?? (await publicKeyIn(`${path}.pub`));
    return (!file.key?.isPrivateKey() && heldAs(key)) || fileIdentity(path, file, key);
  }

  if (hop.keyFile) return [await fromPath(hop.keyFile)];
  const read = await Promise.allSettled([...new Set(hop.identityFiles)].filter(existsSync).map(fromPath));
  const fromFiles = read.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  return [...new Set([...fromFiles, ...(hop.identitiesOnly ? [] : held)])];
}

function fileIdentity(name: string, file: KeyFile, key: ParsedKey | undefined): Identity {
  return {
    name,
    passphrase: file.key?.isPrivateKey() ? undefined : passphraseName(name),
    publicKey: async () => key ?? file.unlock(),
    sign: async (data, { hash }) => (await file.unlock()).sign(data, hash),
  };
}

async function publicKeyIn(path: string): Promise<ParsedKey | undefined> {
  const key = loadSsh2().utils.parseKey(await readFile(path).catch(() => ''));
  return key instanceof Error ? undefined : key;
}

/** An agent that is not running, or does not answer, holds none. */
async function keysInAgent(socket: string): Promise<AgentIdentity[]> {
  const agent = new (loadSsh2().OpenSSHAgent)(socket);
  const keys = await new Promise<ParsedKey[]>((resolve) => {
    setTimeout(resolve, AGENT_LIMIT_MS, []).unref();
    agent.getIdentities((_error, found) => resolve((found ?? []) as ParsedKey[]));
  });
  return keys.map((key) => ({
    key,
    name: `${key.comment || key.type} (in the agent)`,
    publicKey: async () => key,
    sign: (data, options) =>
      new Promise((resolve) => agent.sign(key, data, options, (_error, signed) => resolve(signed))),
  }));
}
