import type { FileStat } from '../../submit/world.ts';

export type Neighbour = Pick<FileStat, 'kind' | 'path'> & { name: string };

export interface Clues {
  failed: boolean;
  stderr: string;
  stdout: string;
  /** Its arguments, and the text of its script. */
  instructions: string;
}

/** A folder counts only as part of a path, since its name is often a plain word. */
function mentions(text: string, { name, kind }: Neighbour): boolean {
  if (!text.includes(name.toLowerCase())) return false;
  const escaped = name.toLowerCase().replace(/[^\w\s]/g, '\\$&');
  const after = kind === 'folder' ? String.raw`[\\/]` : String.raw`(?![\w-]|\.\w)`;
  return new RegExp(String.raw`(?:(?<![\w.-])|(?<=%~dp0))${escaped}${after}`).test(text);
}

/** Those of the files that were not sent which the run seems to want. The most telling clue that names any decides. */
export function wantedAmong(
  unsent: readonly Neighbour[],
  { failed, stderr, stdout, instructions }: Clues,
): Neighbour[] {
  for (const text of failed ? [stderr, stdout, instructions] : [stderr]) {
    const lowered = text.toLowerCase();
    const wanted = unsent.filter((neighbour) => mentions(lowered, neighbour));
    if (wanted.length) return wanted;
  }
  return [];
}

/** The name that gives each job of a sweep its own file. `spellings` pairs what this job got with how it is written. */
export function nameForEveryJob(name: string, spellings: readonly [got: string, written: string][]): string {
  for (const [got, written] of spellings) {
    if (got && (name === got || name.startsWith(`${got}.`))) return written + name.slice(got.length);
  }
  return name;
}
