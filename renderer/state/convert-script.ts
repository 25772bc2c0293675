import { basename } from '../../core/submit/paths.ts';
import { analysis } from './analysis.svelte.ts';
import { perch } from './bridge.ts';
import { computer } from './computer.ts';
import { attempt, notices } from './notices.svelte.ts';
import { readText } from './read-text.ts';

/** Saves the user's script again as Linux needs it. A file that is not plain text is refused by the reading. */
export function convertScript(path: string): Promise<unknown> {
  return attempt(async () => {
    const file = await readText(path);
    if (!file) return;
    await perch.writeTextFile({ path, text: file.text.replaceAll('\r\n', '\n'), encoding: 'utf-8' });
    notices.show(`Saved ${basename(path, computer.platform)} as UTF-8 with Linux line ends.`);
    analysis.lookAtDiskAgain();
  });
}
