import type { Prompt, PromptAnswer } from '../../../../core/api/connections.ts';
import { cancelled } from '../failures.ts';

export interface Keychain {
  /** False where the system has none; secrets then last as long as the process. */
  available(): Promise<boolean>;
  get(name: string): Promise<string | undefined>;
  /** Undefined forgets it. */
  set(name: string, secret: string | undefined): Promise<void>;
}

export type Ask = (prompt: Prompt) => Promise<PromptAnswer>;

/** Passwords and passphrases: in memory for as long as Perch runs, and in the keychain if the user says so. */
export class Secrets {
  readonly #keychain: Keychain;
  readonly #typed = new Map<string, NonNullable<PromptAnswer>>();

  constructor(keychain: Keychain) {
    this.#keychain = keychain;
  }

  async known(name: string): Promise<string | undefined> {
    return this.#typed.get(name)?.text ?? (await this.#keychain.get(name));
  }

  async obtain(name: string, ask: Ask, question: { title: string; label: string; retry: boolean }): Promise<string> {
    const known = await this.known(name);
    if (known !== undefined) return known;
    const answer = await ask({ kind: 'secret', ...question, canRemember: await this.#keychain.available() });
    if (!answer) throw cancelled(`No ${question.label.toLowerCase()} was given, so Perch did not connect.`);
    this.#typed.set(name, answer);
    return answer.text;
  }

  /** It worked. Only now may it reach the keychain. */
  async confirm(name: string): Promise<void> {
    const answer = this.#typed.get(name);
    if (!answer?.remember) return;
    this.#typed.set(name, { ...answer, remember: false });
    await this.#keychain.set(name, answer.text);
  }

  async forget(name: string): Promise<void> {
    this.#typed.delete(name);
    await this.#keychain.set(name, undefined);
  }
}

export const TRIES = 3;

export function passwordName({ user, host, port }: { user: string; host: string; port: number }): string {
  return `password:${user}@${host.toLowerCase()}:${port}`;
}

export function passphraseName(keyFile: string): string {
  return `passphrase:${keyFile}`;
}
