import picomatch from 'picomatch';
import { resolve } from '../paths.ts';
import type { Lookup, World } from '../world.ts';

function matcher(pattern: string, world: World): (name: string) => boolean {
  // Only *, ? and [] are special to HTCondor, and none of them matches a leading dot.
  const plain = pattern.replace(/[()|+@"{}]/g, '\\$&').replace(/\*+/g, '*');
  const options = {
    nonegate: true,
    posix: true,
    literalBrackets: false,
    dot: true,
    nocase: world.platform === 'win32',
  };
  const expression = picomatch.makeRe(plain, { ...options, windows: false, fastpaths: false });
  return (name) => (pattern.startsWith('.') || !name.startsWith('.')) && expression.test(name);
}

/** The paths that match, sorted, with a final slash on folders. Undefined until every listing is in. */
export function glob(pattern: string, world: World, lookup: Lookup): string[] | undefined {
  const absolute = (path: string): string => resolve(world.folder, path, world.platform);
  let isComplete = true;
  let paths = [''];
  // Each step is a name with the separators after it; only the first can be separators alone.
  for (const [, name = '', written = ''] of pattern.matchAll(/(?=.)([^\\/]*)([\\/]*)/g)) {
    const separator = world.submitter.opSys === 'WINDOWS' ? written : written.replaceAll('\\', '/');
    const isWild = /[*?[]/.test(name);
    const matches = isWild ? matcher(name, world) : undefined;
    paths = paths.flatMap((folder) => {
      const found = matches
        ? lookup.listing(absolute(folder))
        : separator
          ? null
          : lookup.stat(absolute(folder + name));
      if (found === undefined) isComplete = false;
      if (!matches && separator) return folder + name + separator;
      const entries = Array.isArray(found)
        ? found.filter((entry) => matches!(entry.name))
        : found
          ? [{ ...found, name }]
          : [];
      return entries
        .filter((entry) => !separator || entry.kind === 'folder')
        .map((entry) => folder + entry.name + (separator || (entry.kind === 'folder' ? '/' : '')));
    });
  }
  // A pattern that ends in a plain folder name has not been looked for yet.
  if (/(?:^|[\\/])[^*?[\\/]+[\\/]+$/.test(pattern)) {
    const stats = paths.map((path) => lookup.stat(absolute(path)));
    isComplete &&= !stats.includes(undefined);
    paths = paths.filter((_, index) => stats[index]?.kind === 'folder');
  }
  return isComplete ? paths.sort() : undefined;
}
