import type { TextFile } from '../../core/api/workspace.ts';
import { toFailure } from '../../core/errors.ts';
import { perch } from './bridge.ts';
import { codePageQuestion } from './code-page.svelte.ts';

/** Reads a file that the user has picked, asking which code page an "ANSI" one is in. Undefined stands for Cancel. */
export async function readText(path: string): Promise<TextFile | undefined> {
  try {
    return await perch.readTextFile(path);
  } catch (error) {
    if (toFailure(error).code !== 'file-encoding') throw error;
    return codePageQuestion.ask(path);
  }
}
