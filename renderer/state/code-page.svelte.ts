import type { AnsiFile, TextFile } from '../../core/api/workspace.ts';
import type { CodePage } from '../../core/code-pages.ts';
import { perch } from './bridge.ts';

export interface CodePageWanted extends AnsiFile {
  path: string;
  reply(codePage: CodePage | undefined): void;
}

/** The "ANSI" file whose code page the window is asking for. */
class CodePageQuestion {
  open: CodePageWanted | undefined = $state.raw();

  /** The engine remembers the answer for that file. Undefined stands for Cancel. */
  async ask(path: string): Promise<TextFile | undefined> {
    const file = await perch.describeAnsiFile(path);
    this.open?.reply(undefined);
    const codePage = await new Promise<CodePage | undefined>((resolve) => {
      const reply = (answer: CodePage | undefined): void => {
        this.open = undefined;
        resolve(answer);
      };
      this.open = { ...file, path, reply };
    });
    return codePage && perch.readTextFileAs({ path, codePage });
  }
}

export const codePageQuestion = new CodePageQuestion();
