import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { ParsedKey } from 'ssh2';
import { PerchError } from '../../../../core/errors.ts';
import { passphraseName, TRIES, type Ask, type Secrets } from './secrets.ts';
import { loadSsh2 } from './ssh2.ts';

export interface KeyFile {
  /** As much as can be read without a passphrase: the key, its public half, or nothing. */
  key: ParsedKey | undefined;
  unlock(): Promise<ParsedKey>;
}

export async function readKeyFile(keyFile: string, secrets: Secrets, ask: Ask): Promise<KeyFile> {
  const unreadable = (message: string, detail?: string): PerchError =>
    new PerchError('key-unreadable', message, detail);
  const content = await readFile(keyFile).catch((error: Error) => {
    throw unreadable(`Perch can’t read the key file ${keyFile}. Choose it again, or use a password.`, error.message);
  });
  const key = loadSsh2().utils.parseKey(content);
  if (!(key instanceof Error)) {
    if (key.isPrivateKey()) return { key, unlock: async () => key };
    throw unreadable(`${keyFile} is the public half of a key. Choose the private one: the same name without “.pub”.`);
  }
  if (!key.message.includes('no passphrase given')) {
    const advice = content.includes('PuTTY-User-Key-File')
      ? 'Load it in PuTTYgen, choose Conversions, then Export OpenSSH key, and use that file.'
      : 'Choose an OpenSSH private key, such as id_ed25519 in your .ssh folder.';
    throw unreadable(`${keyFile} is not a key that Perch can read. ${advice}`, key.message);
  }
  let unlocked: Promise<ParsedKey> | undefined;
  return { key: publicHalfOf(content), unlock: () => (unlocked ??= unlock(keyFile, content, secrets, ask)) };
}

/** OpenSSH's format leaves it in the clear, after the cipher, the key derivation, its options and the count of keys. */
function publicHalfOf(content: Buffer): ParsedKey | undefined {
  const [, base64] = /BEGIN OPENSSH PRIVATE KEY-+([^-]+)/.exec(content.toString('latin1')) ?? [];
  if (!base64) return undefined;
  const bytes = Buffer.from(base64, 'base64');
  const after = (start: number): number => start + 4 + bytes.readUInt32BE(start);
  const start = after(after(after('openssh-key-v1\0'.length))) + 4;
  const key = loadSsh2().utils.parseKey(bytes.subarray(start + 4, after(start)));
  return key instanceof Error ? undefined : key;
}

async function unlock(keyFile: string, content: Buffer, secrets: Secrets, ask: Ask): Promise<ParsedKey> {
  const { parseKey } = loadSsh2().utils;
  const name = passphraseName(keyFile);
  for (let tries = 0; tries < TRIES; tries++) {
    const question = { title: `Unlock the key ${basename(keyFile)}`, label: 'Passphrase', retry: tries > 0 };
    const unlocked = parseKey(content, await secrets.obtain(name, ask, question));
    if (!(unlocked instanceof Error)) {
      await secrets.confirm(name);
      return unlocked;
    }
    await secrets.forget(name);
  }
  const message = `That passphrase does not unlock ${keyFile}. Check Caps Lock and try again, or choose another key.`;
  throw new PerchError('wrong-passphrase', message);
}
