import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

export const MOST_LOG_BYTES = 512 * 1024;
const MOST_ENTRY_CHARACTERS = 4000;
/** Shorter answers are choices from a menu, and hiding every "1" would ruin the log. */
const SHORTEST_SECRET = 3;
const HIDDEN = '[hidden]';

/** Secrets that Perch was never handed, but that a message may quote from the user's file. */
const SECRET_SHAPES: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g, HIDDEN],
  [/\beyJ[\w-]+\.[\w-]+\.[\w-]+/g, HIDDEN],
  [/(:\/\/[^\s:/@]+:)[^\s/]+@/g, `$1${HIDDEN}@`],
  [/((?:passw(?:or)?d|passphrase|secret|token|api_?key)\w{0,20} ?= ?)(?:"[^"\n]*"|'[^'\n]*'|\S+)/gi, `$1${HIDDEN}`],
];

/** What went wrong lately. A full file becomes the old one, so there are two at most. */
export class Log {
  readonly file: string;
  readonly #oldFile: string;
  #lastText = '';
  readonly #secrets = new Set<string>();

  constructor(home: string) {
    this.file = join(home, 'logs', 'perch.log');
    this.#oldFile = join(home, 'logs', 'perch.old.log');
  }

  /** Keeps a secret out of all later entries, even if a server repeats it. */
  hide(secret: string | undefined): void {
    if (secret && secret.length >= SHORTEST_SECRET) this.#secrets.add(secret);
  }

  /** Written at once, so that it outlives a crash. */
  write(text: string): void {
    // A call that is retried every few seconds would push out all else.
    if (text === this.#lastText) return;
    this.#lastText = text;
    // Further lines are indented, so that no text can pass for an entry of its own.
    const lines = this.#withoutSecrets(text)
      .slice(0, MOST_ENTRY_CHARACTERS)
      .trim()
      .split(/[\r\n]+/);
    const entry = `${new Date().toISOString()} ${lines.join('\n    ').replace(/[^\P{Cc}\n]/gu, ' ')}\n`;
    try {
      mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
      const size = statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
      if (size + Buffer.byteLength(entry) > MOST_LOG_BYTES) renameSync(this.file, this.#oldFile);
      appendFileSync(this.file, entry, { mode: 0o600 });
    } catch {
      // A full disk must not stop the work that was being logged.
    }
  }

  async lastLines(count: number): Promise<string[]> {
    const texts = await Promise.all([this.#oldFile, this.file].map((file) => readFile(file, 'utf8').catch(() => '')));
    return texts.join('').split('\n').filter(Boolean).slice(-count);
  }

  #withoutSecrets(text: string): string {
    // Longest first, since one may be part of another.
    for (const secret of [...this.#secrets].sort((a, b) => b.length - a.length)) text = text.replaceAll(secret, HIDDEN);
    return SECRET_SHAPES.reduce((clean, [shape, mask]) => clean.replace(shape, mask), text);
  }
}
