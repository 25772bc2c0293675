// The user's own files, read and written with a question where their encoding needs one. Undefined stands for Cancel.
import type { AnsiFile, TextFile } from '../../core/api/workspace.ts';
import type { CodePage } from '../../core/code-pages.ts';
import { toFailure } from '../../core/errors.ts';
import { perch } from './bridge.ts';
import { Asking, questions } from './question.svelte.ts';

/** The "ANSI" file whose code page the window is asking for. */
export const codePageQuestion = new Asking<AnsiFile & { path: string }, CodePage>();

/** The engine remembers the answer for that file. */
export async function askForCodePage(path: string): Promise<TextFile | undefined> {
  const codePage = await codePageQuestion.ask({ ...(await perch.describeAnsiFile(path)), path });
  return codePage && perch.readTextFileAs({ path, codePage });
}

export async function readText(path: string): Promise<TextFile | undefined> {
  try {
    return await perch.readTextFile(path);
  } catch (error) {
    if (toFailure(error).code !== 'file-encoding') throw error;
    return askForCodePage(path);
  }
}

/** Saves a file in its own encoding, or in UTF-8 if the user agrees to that for a letter it lacks. */
export async function writeText(file: TextFile): Promise<TextFile | undefined> {
  try {
    await perch.writeTextFile(file);
    return file;
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code !== 'letter-not-in-encoding') throw error;
    const answer = await questions.ask({ title: 'A letter can’t be saved', text: message, answers: ['Save as UTF-8'] });
    return answer && writeText({ ...file, encoding: 'utf-8' });
  }
}
