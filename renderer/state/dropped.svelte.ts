import type { Identified } from '../../core/study/origin.ts';
import { perch } from './bridge.ts';
import { notices } from './notices.svelte.ts';

const SLOW_MS = 1000;

/** Files that were dropped on the window to learn where they came from. A dialog shows the first. */
class Dropped {
  files: { path: string; identity: Identified }[] = $state.raw([]);

  /** Where the screen has a use of its own for files, `otherwise` gets those that are no results. */
  async take(paths: string[], otherwise?: (paths: string[]) => unknown): Promise<void> {
    const slow = setTimeout(() => notices.show('Comparing with the results on disk…', 'info'), SLOW_MS);
    const [files, others]: [Dropped['files'], string[]] = [[], []];
    for (const path of paths) {
      const identity = await perch
        .identifyFile(path)
        .catch((error: unknown) => void (otherwise || notices.fail(error)));
      if (identity && (identity.total || !otherwise)) files.push({ path, identity });
      else others.push(path);
    }
    clearTimeout(slow);
    this.files = files;
    if (others.length) await otherwise?.(others);
  }
}

export const dropped = new Dropped();
