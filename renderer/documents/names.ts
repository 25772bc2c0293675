// What a file's path says of its tab.
import { relative } from '../../core/submit/paths.ts';
import type { Platform } from '../../core/submit/world.ts';
import type { Kind } from './stored.ts';

export const isSamePath = (a: string, b: string, platform: Platform): boolean => relative(a, b, platform) === '';

/** Undefined where the name does not say. */
export function kindOfFile(path: string): Kind | undefined {
  if (/\.(?:sub|submit|condor|jdl)$/i.test(path)) return 'job';
  return /(?:\.conf(?:ig)?|(?:^|[\\/])condor_config(?:\.local)?)$/i.test(path) ? 'rules' : undefined;
}
