import type { Database } from 'better-sqlite3';
import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import * as v from 'valibot';
import type { AnsiFile, TextFile } from '../../../core/api/workspace.ts';
import { codePageNames, codePageNumbered, isCodePage, type CodePage } from '../../../core/code-pages.ts';
import { keyOf } from '../store/ledger.ts';
import { Remembered } from '../store/remembered.ts';
import { decode } from './encodings.ts';
import { firstAnsiLine, readTextFile, writeTextFile } from './text-file.ts';

const LAST_CHOSEN = 'codePage';
const nameFor = (path: string): string => `codePage:${keyOf(resolve(path))}`;

/** From what `reg query` prints of the ACP value. */
export const codePageIn = (printed: string): CodePage | undefined =>
  codePageNumbered(Number(/ACP\s+REG_SZ\s+(\d+)/.exec(printed)?.[1]));

async function computersCodePage(): Promise<CodePage | undefined> {
  if (process.platform !== 'win32') return undefined;
  const query = ['query', 'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Nls\\CodePage', '/v', 'ACP'];
  const reg = `${process.env.SystemRoot}\\System32\\reg.exe`;
  const answer = await promisify(execFile)(reg, query, { windowsHide: true }).catch(() => undefined);
  return answer && codePageIn(answer.stdout);
}

/** The user's text files. Each "ANSI" one is read in the code page that they named for it. */
export class UserFiles {
  readonly #remembered: Remembered;
  readonly #named: CodePage | undefined;

  /** `named` is for every such file, as the command's --encoding is. */
  constructor(database: Database, named?: CodePage) {
    this.#remembered = new Remembered(database);
    this.#named = named;
  }

  readonly read = async (path: string): Promise<TextFile> => {
    const known = this.#recall(nameFor(path));
    const file = await readTextFile(path, this.#named ?? known);
    this.#note(file, known);
    return file;
  };

  async write(file: TextFile): Promise<void> {
    await writeTextFile(file);
    this.#note(file, this.#recall(nameFor(file.path)));
  }

  async describeAnsi(path: string): Promise<AnsiFile> {
    const { line, bytes } = await firstAnsiLine(path);
    const readings = await Promise.all(codePageNames.map(async (name) => [name, await decode(bytes, name)]));
    const likeliest = this.#recall(LAST_CHOSEN) ?? (await computersCodePage()) ?? 'windows-1252';
    return { line, readings: Object.fromEntries(readings), likeliest };
  }

  async readAs(path: string, codePage: CodePage): Promise<TextFile> {
    const file = await readTextFile(path, codePage);
    this.#note(file, undefined);
    this.#remembered.set(LAST_CHOSEN, JSON.stringify(codePage));
    return file;
  }

  #recall(name: string): CodePage | undefined {
    return this.#remembered.get(name, v.picklist(codePageNames));
  }

  #note({ path, encoding }: TextFile, known: CodePage | undefined): void {
    const codePage = isCodePage(encoding) ? encoding : undefined;
    if (codePage !== known) this.#remembered.set(nameFor(path), JSON.stringify(codePage ?? null));
  }
}
