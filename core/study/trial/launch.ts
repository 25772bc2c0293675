// The working folder, command line and variables that a job would get, for trying it on this computer.
import type { JobInput, Plan, Upload } from '../plan/plan.ts';
import { below } from '../plan/results.ts';
import { isCopied } from '../../submit/arguments.ts';
import { isBatchFile } from '../../submit/paths.ts';
import type { Platform } from '../../submit/world.ts';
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

export interface Launch {
  file: string;
  args: string[];
  /** The arguments are quoted already. */
  windowsVerbatimArguments: boolean;
}

/** As a Windows program's runtime reads a word back: backslashes count only before a quote. */
export function quotedForWindows(word: string): string {
  if (word && !/[\s"]/.test(word)) return word;
  return `"${word.replace(/(\\*)"/g, '$1$1\\"').replace(/(\\+)$/, '$1$1')}"`;
}

/** No shell, except that a batch file goes through cmd.exe with HTCondor's switches and no more quoting than it adds. */
export function launchOf(program: string, args: string[], platform: Platform): Launch {
  if (platform !== 'win32' || !isBatchFile(program)) return { file: program, args, windowsVerbatimArguments: false };
  const words = ['/Q', '/C', `"${program}"`, ...args.map(quotedForWindows)];
  return { file: 'cmd.exe', args: words, windowsVerbatimArguments: true };
}

/** What every Windows process has, a job included. */
const windowsBasics = /^(?:system(?:root|drive)|windir|comspec|path|pathext|program(?:files.*|data|w6432)|os)$/i;

/** A job gets its own variables and what `getenv` names, not the user's. */
export function environmentOf(
  job: { environment: Record<string, string>; getenv: string },
  scratch: string,
  inherited: Record<string, string | undefined>,
  platform: Platform,
): Record<string, string | undefined> {
  const kept = Object.entries(inherited).filter(
    ([name]) => isCopied(name, job.getenv) || (platform === 'win32' && windowsBasics.test(name)),
  );
  const places = { _CONDOR_SCRATCH_DIR: scratch, TMPDIR: scratch, TEMP: scratch, TMP: scratch };
  const all = [...kept, ...Object.entries(places), ...Object.entries(job.environment)];
  return Object.fromEntries(all.map(([name, value]) => [platform === 'win32' ? name.toUpperCase() : name, value]));
}
