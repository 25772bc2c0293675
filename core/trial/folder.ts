import type { JobInput, Plan, Upload } from '../plan/plan.ts';
import { below } from '../plan/results.ts';
import type { FolderEntry } from './result.ts';

export interface Arrived extends FolderEntry {
  upload?: Upload;
}

function inTreeOrder(a: FolderEntry, b: FolderEntry): number {
  const [left, right] = [a.path.split('/'), b.path.split('/')];
  const fork = left.findIndex((name, depth) => name !== right[depth]);
  if (fork < 0 || fork >= right.length) return left.length - right.length;
  return left[fork]!.localeCompare(right[fork]!, 'en', { numeric: true });
}

/** What the plan puts in a job's working folder, parents first. A folder's size is that of all it holds. */
export function workingFolder({ folders, uploads }: Plan, inputs: readonly JobInput[]): Arrived[] {
  const staged = [
    ...folders.map(([to]) => ({ to, upload: undefined })),
    ...uploads.map((upload) => ({ to: upload.to, upload })),
  ];
  const entries = new Map<string, Arrived>();
  // Of two with one name, the job gets the later.
  for (const input of inputs.toReversed()) {
    for (const { to, upload } of staged) {
      const rest = below(input.staged, to);
      const path = [input.name, rest].filter(Boolean).join('/');
      if (rest === undefined || !path || entries.has(path)) continue;
      const bytes = upload?.bytes ?? 0;
      entries.set(path, { path, kind: upload ? 'file' : 'folder', bytes, upload });
      for (const { index } of path.matchAll(/\//g)) {
        const parent = path.slice(0, index);
        entries.set(parent, { path: parent, kind: 'folder', bytes: (entries.get(parent)?.bytes ?? 0) + bytes });
      }
    }
  }
  return [...entries.values()].sort(inTreeOrder);
}
