// What a file's path says of its tab.
import { basename, dirname, relative } from '../../core/submit/paths.ts';
import type { Platform } from '../../core/submit/world.ts';
import type { Kind } from './stored.ts';

export const isSamePath = (a: string, b: string, platform: Platform): boolean => relative(a, b, platform) === '';

/** Undefined where the name does not say. */
export function kindOfFile(path: string): Kind | undefined {
  if (/\.(?:sub|submit|condor|jdl)$/i.test(path)) return 'job';
  return /(?:\.conf(?:ig)?|(?:^|[\\/])condor_config(?:\.local)?)$/i.test(path) ? 'rules' : undefined;
}

/** The nearest folders that tell a file from the others of its name, as `wing` or `2024\…`. Empty if it has no twin. */
export function tellingFolder(path: string, all: readonly string[], platform: Platform): string {
  const separator = platform === 'win32' ? '\\' : '/';
  const nameOf = (file: string): string => basename(file, platform).toLowerCase();
  const upwards = (file: string): string[] => dirname(file, platform).split(/[\\/]/).filter(Boolean).reverse();
  const twins = all.filter((other) => other !== path && nameOf(other) === nameOf(path)).map(upwards);
  if (!twins.length) return '';
  const own = upwards(path);
  const fold = (name: string | undefined): string | undefined => (platform === 'win32' ? name?.toLowerCase() : name);
  const partings = twins.map((twin) => own.findIndex((name, depth) => fold(name) !== fold(twin[depth])));
  if (partings.includes(-1)) return dirname(path, platform);
  const nearest = Math.min(...partings);
  return [...(nearest ? ['…'] : []), ...own.slice(nearest, Math.max(...partings) + 1)].reverse().join(separator);
}
