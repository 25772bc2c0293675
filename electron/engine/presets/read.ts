import { stat } from 'node:fs/promises';
import { posix, win32 } from 'node:path';
import type { SiteFile } from '../../../core/api/presets.ts';
import { toFailure } from '../../../core/errors.ts';
import { noPresets } from '../../../core/presets/presets.ts';
import { sizeInWords } from '../../../core/words.ts';
import { fileError } from '../workspace/file-errors.ts';
import { readTextFile } from '../workspace/text-file.ts';

/** It is read at every start. */
export const MOST_BYTES = 512 * 1024;

/** Never throws: whatever is wrong with the file is one of its problems. */
export async function readSiteFile(path: string): Promise<SiteFile> {
  const unused = (message: string): SiteFile => ({
    path,
    exists: true,
    presets: noPresets,
    problems: [{ severity: 'error', message }],
  });
  try {
    const { size } = await stat(path);
    if (size > MOST_BYTES) {
      return unused(`It is ${sizeInWords(size)}, and a site file may be ${sizeInWords(MOST_BYTES)}. Shorten it.`);
    }
    const [{ text }, { parseSiteFile }] = await Promise.all([readTextFile(path), import('./parse.ts')]);
    return { path, exists: true, ...parseSiteFile(text) };
  } catch (error) {
    const { code, message } = toFailure(fileError(error, path, 'read'));
    if (code === 'file-encoding') return unused('It is saved as “ANSI”. Save it as UTF-8.');
    return code === 'file-missing' ? { path, exists: false, presets: noPresets, problems: [] } : unused(message);
  }
}

export function siteFilePath(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string {
  if (env.PERCH_SITE_FILE) return (platform === 'win32' ? win32 : posix).resolve(env.PERCH_SITE_FILE);
  if (platform !== 'win32') return '/etc/perch/site.yaml';
  return win32.join(env.ProgramData ?? 'C:\\ProgramData', 'Perch', 'site.yaml');
}
