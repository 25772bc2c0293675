import { isCopied } from '../submit/arguments.ts';
import { isBatchFile } from '../submit/paths.ts';
import type { Platform } from '../submit/world.ts';

export interface Launch {
  file: string;
  args: string[];
  /** The arguments are quoted already. */
  windowsVerbatimArguments: boolean;
}

/** As a Windows program's runtime reads a word back. */
function quotedForWindows(word: string): string {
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
