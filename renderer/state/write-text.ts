import type { TextFile } from '../../core/api/workspace.ts';
import { toFailure } from '../../core/errors.ts';
import { perch } from './bridge.ts';
import { questions } from './question.svelte.ts';

/** Saves a file in its own encoding, or in UTF-8 if the user agrees to that for a letter it lacks. Undefined is Cancel. */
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
