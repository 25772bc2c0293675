import type { Mapping } from '../../connection.ts';
import { isAbsolute, isInside, relative } from '../../submit/paths.ts';
import type { Platform } from '../../submit/world.ts';

/** Windows also spells `\\server\share` as `\\?\UNC\server\share`. */
const plain = (path: string): string => path.replace(/^\\\\\?\\UNC\\/i, '\\\\').replace(/^\\\\\?\\/, '');

/** What the access point calls a path of the user's computer, by the deepest folder that holds it. */
export function mapped(path: string, mappings: readonly Mapping[], platform: Platform): Mapping | undefined {
  const [nearest] = mappings
    .filter(({ local }) => isInside(plain(local), plain(path), platform))
    .map((mapping) => ({ mapping, way: relative(plain(mapping.local), plain(path), platform) }))
    .sort((a, b) => a.way.length - b.way.length);
  if (!nearest) return undefined;
  const { mapping, way } = nearest;
  const remote = [mapping.remote.replace(/[\\/]+$/, ''), way].filter((part, place) => part || !place).join('/');
  return { ...mapping, local: path, remote: remote.replaceAll('\\', '/') || '/' };
}

/** Explorer's "Copy as path" adds quotes, and a bare drive letter means its root. */
export function tidyFolder(typed: string): string {
  return typed
    .trim()
    .replace(/^"(.*)"$/, '$1')
    .replace(/^[a-z]:$/i, '$&\\');
}

export function mappingProblem({ local, remote }: Mapping, platform: Platform): string | undefined {
  const isWhole = platform === 'win32' ? /^(?:[a-z]:[\\/]|[\\/]{2}[^\\/]+[\\/][^\\/])/i : /^\//;
  const example = platform === 'win32' ? String.raw`S:\ or \\server\share` : '/mnt/projects';
  if (!isWhole.test(local)) return `Give this computer’s folder in full, such as ${example}.`;
  return isAbsolute(remote) ? undefined : 'Give the access point’s folder in full, such as /shared/projects.';
}
