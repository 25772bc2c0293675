import { pathForJobs, type Home } from '../../../core/builders/files-location.ts';
import { perch } from '../../state/bridge.ts';
import { computer } from '../../state/computer.ts';
import { draft } from '../../state/draft.svelte.ts';
import { attempt } from '../../state/notices.svelte.ts';

type Kind = Parameters<typeof perch.choosePaths>[0]['kind'];

export const home = (): Home => ({ folder: draft.folder, platform: computer.platform });

/** Opens the system's dialog. `use` is not called if the user cancels, and what it throws is shown. */
export async function pick(title: string, kind: Kind, use: (paths: string[]) => unknown): Promise<void> {
  await attempt(async () => {
    const paths = await perch.choosePaths({ title, kind, start: draft.folder });
    if (paths.length > 0) await use(paths);
  });
}

/** An untitled draft has no folder until it is given its first file. */
export function settleBeside(path: string): void {
  draft.relative(path);
}

export function inputPath(path: string): string {
  settleBeside(path);
  return pathForJobs(draft.doc, home(), path);
}
