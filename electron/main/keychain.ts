import { safeStorage } from 'electron';
import { createHash } from 'node:crypto';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Keychain } from '../engine/transport/ssh/secrets.ts';

/** Secrets encrypted by the system for this user, a file each. */
export function systemKeychain(home: string): Keychain {
  const folder = join(home, 'secrets');
  const fileFor = (name: string): string => join(folder, createHash('sha256').update(name).digest('hex'));
  // Without a desktop keychain, Linux "encrypts" with a key that everyone knows.
  const available = async (): Promise<boolean> =>
    safeStorage.isEncryptionAvailable() &&
    (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text');

  return {
    available,
    async get(name) {
      try {
        return safeStorage.decryptString(await readFile(fileFor(name)));
      } catch {
        // Never stored, or stored under a key that is gone: either way the user is asked.
        return undefined;
      }
    },
    async set(name, secret) {
      if (secret === undefined) return rm(fileFor(name), { force: true });
      if (!(await available())) return;
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(fileFor(name), safeStorage.encryptString(secret), { mode: 0o600 });
    },
  };
}
