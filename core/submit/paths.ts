import type { Platform } from './world.ts';

// The user's backslashes separate on every platform, so that a file written on Windows reads the same anywhere.

/** A path's root and the rest. A drive is a root everywhere: `C:\a` is never a file beside the submit file. */
function splitRoot(path: string): [root: string, rest: string] {
  const root = /^(?:[a-z]:[\\/]|\\\\[^\\/]+[\\/][^\\/]+[\\/]?|[\\/])/i.exec(path)?.[0] ?? '';
  return [root, path.slice(root.length)];
}

function parse(path: string, platform: Platform): { root: string; names: string[] } {
  const [written, rest] = splitRoot(platform === 'win32' ? path.replaceAll('/', '\\') : path);
  const separator = separatorOf(platform);
  const root = written && (/[\\/]$/.test(written) ? written.slice(0, -1) : written) + separator;
  const names: string[] = [];
  for (const name of rest.split(/[\\/]/)) {
    if (name === '..' && names.length && names.at(-1) !== '..') names.pop();
    else if (name && name !== '.' && !(name === '..' && root)) names.push(name);
  }
  return { root, names };
}

function separatorOf(platform: Platform): string {
  return platform === 'win32' ? '\\' : '/';
}

export function isAbsolute(path: string, _platform?: Platform): boolean {
  return splitRoot(path)[0] !== '';
}

export function isUrl(path: string): boolean {
  return /^[a-z][a-z\d+.-]*:\/\/./i.test(path) && !/^[a-z]:/i.test(path);
}

/** With the platform's separators, and no `.`, `..` or final separator. */
export function normalize(path: string, platform: Platform): string {
  const { root, names } = parse(path, platform);
  return root + names.join(separatorOf(platform)) || '.';
}

export function join(folder: string, path: string, platform: Platform): string {
  return normalize(folder ? `${folder}/${path}` : path, platform);
}

/** Where `path` leads from `folder`. */
export function resolve(folder: string, path: string, platform: Platform): string {
  if (!isAbsolute(path)) return join(folder, path, platform);
  const lacksDrive = platform === 'win32' && /^[\\/](?![\\/])/.test(path);
  return normalize(lacksDrive ? parse(folder, platform).root.slice(0, -1) + path : path, platform);
}

export function dirname(path: string, platform: Platform): string {
  const { root, names } = parse(path, platform);
  return root + names.slice(0, -1).join(separatorOf(platform)) || '.';
}

export function basename(path: string, platform: Platform): string {
  return parse(path, platform).names.at(-1) ?? '';
}

/** Whether `path` is `folder` or lies in it. */
export function isInside(folder: string, path: string, platform: Platform): boolean {
  const way = relative(folder, path, platform);
  return !isAbsolute(way) && !/^\.\.(?:[\\/]|$)/.test(way);
}

/** The way from `folder` to `path`: empty where they are the same, and the whole path where it is on another drive. */
export function relative(folder: string, path: string, platform: Platform): string {
  const from = parse(folder, platform);
  const to = parse(resolve(folder, path, platform), platform);
  const same = (a: string, b: string | undefined): boolean =>
    platform === 'win32' ? a.toLowerCase() === b?.toLowerCase() : a === b;
  if (!same(from.root, to.root)) return to.root + to.names.join(separatorOf(platform));
  let shared = 0;
  while (shared < from.names.length && same(from.names[shared]!, to.names[shared])) shared++;
  return [...from.names.slice(shared).map(() => '..'), ...to.names.slice(shared)].join(separatorOf(platform));
}

export const isBatchFile = (name: string | undefined): boolean => /\.(?:bat|cmd)$/i.test(name ?? '');

export const withSlashes = (path: string): string => path.replaceAll('\\', '/');

/** One name of a path, changed wherever Windows would refuse it, or take it for a device or another file's stream. */
export const windowsName = (name: string): string =>
  name
    .replace(/[<>:"|?*\p{Cc}]|[. ]$/gu, '_')
    .replace(/^(con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *\.|$)/i, '$1_');

export const isWindowsName = (name: string): boolean => windowsName(name) === name;
