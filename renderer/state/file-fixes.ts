import type { FileFix } from '../../core/diagnostic.ts';
import { analysis } from './analysis.svelte.ts';
import { convertScript } from './convert-script.ts';
import { listAsTable } from './list-as-table.svelte.ts';
import { readText } from './read-text.ts';

async function chooseEncoding(path: string): Promise<void> {
  if (await readText(path)) analysis.lookAtDiskAgain();
}

export const fileFixes: Record<FileFix['kind'], { label: string; run: (path: string) => Promise<unknown> }> = {
  'convert-script': { label: 'Convert it for Linux', run: convertScript },
  'choose-encoding': { label: 'Choose its encoding…', run: chooseEncoding },
  'read-as-table': { label: 'Read it as a table', run: (path) => listAsTable.read(path) },
};
