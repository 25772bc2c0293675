// The files beside a script that it can't run without.
import { join } from '../../submit/paths.ts';
import type { Lookup, Platform } from '../../submit/world.ts';
import { extensionOf, stemOf } from './interpreters.ts';

const MOST_FILES_READ = 300;

/** Of the names in a script's folder, those that its text asks for. */
type Finder = (text: string, names: readonly string[]) => string[];

/** What `import name` would load. */
const pythonModules = (wanted: readonly string[], names: readonly string[]): string[] =>
  names.filter((name) => wanted.includes(name.replace(/\.py$|(?:\.[\w-]+)?\.(?:pyd|so)$/, '')));

const python: Finder = (text, names) => {
  const code = text.replace(/"""[^]*?"""|'''[^]*?'''|#.*/g, '').replace(/\\\r?\n/g, ' ');
  const imports = code.matchAll(
    /(?:^|[;:])[ \t]*(?:from[ \t]+(\p{L}[\p{L}\w]*|_\w*)[\w.]*[ \t]+import\b|import[ \t]+([^;\r\n]+))|import_module\(['"](\w+)/gmu,
  );
  const wanted = [...imports].flatMap(([, from, list, loaded]) =>
    (from ?? list ?? loaded)!.split(',').map((each) => each.trim().split(/[.\s]/)[0]!),
  );
  return pythonModules(wanted, names);
};

/** MATLAB finds a function by its file's name. */
const matlab: Finder = (text, names) => {
  const used = new Set(text.replace(/^[ \t]*%.*/gm, '').match(/[A-Za-z]\w*/g));
  return names.filter((name) => /^[+@]|\.(?:m|p|mex\w+)$/.test(name) && used.has(stemOf(name).replace(/^[+@]/, '')));
};

/** `source("lib/fit.R")`, `include("fit.jl")` and their like. */
const byPath =
  (extension: string): Finder =>
  (text, names) => {
    const paths = text.replace(/^[ \t]*#.*/gm, '').match(/"[^"\n]*"|'[^'\n]*'|[\w.\\/-]+/g) ?? [];
    const starts = paths
      .map((path) => path.replace(/^["']|["']$/g, '').replace(/^(?:\.|\$PSScriptRoot)[\\/]/i, ''))
      .filter((path) => extensionOf(path) === extension)
      .map((path) => path.split(/[\\/]/)[0]);
    return names.filter((name) => starts.includes(name));
  };

/** An Abaqus deck's `*INCLUDE, INPUT=mesh.inp`. A line that starts with `**` is a comment. */
const deck: Finder = (text, names) => {
  const lines = text.matchAll(/^\*(?!\*).*?\binput *= *"?(?:\.[\\/])?([^,"\\/\r\n]+)/gim);
  const wanted = [...lines].map(([, name]) => name!.trim().toLowerCase());
  return names.filter((name) => wanted.includes(name.toLowerCase()));
};

const finders = new Map<string, Finder>([
  ['py', python],
  ['m', matlab],
  ['inp', deck],
  ...['r', 'jl', 'pl', 'rb', 'js', 'tcl', 'ps1'].map((extension): [string, Finder] => [extension, byPath(extension)]),
]);

/** The files and folders in `folder` that `start`, which is one of them, imports, directly or not. */
export function modulesOf(
  start: string,
  folder: string,
  { disk, platform }: { disk: Lookup; platform: Platform },
  extension: string = extensionOf(start),
): string[] {
  const finder = finders.get(extension);
  const names = finder && disk.names(folder);
  if (!finder || !names) return [];
  const found = new Set([start]);
  const waiting = [join(folder, start, platform)];
  for (let index = 0; index < waiting.length && index < MOST_FILES_READ; index++) {
    const path = waiting[index]!;
    if (extensionOf(path) !== extension) {
      const inside = disk.names(path)?.filter((name) => extensionOf(name) === extension || /^[^.]+$/.test(name));
      waiting.push(
        ...(inside ?? []).filter((name) => name !== '__pycache__').map((name) => join(path, name, platform)),
      );
      continue;
    }
    // The start of a file in an unknown encoding still shows its imports.
    const text = disk.text(path);
    for (const name of finder((text === null ? disk.head(path) : text) ?? '', names)) {
      const module = join(folder, name, platform);
      // `import data` may mean an installed package, though a folder of results has that name.
      const isCode = name.includes('.') || disk.names(module)?.some((each) => extensionOf(each) === extension);
      if (found.has(name) || !isCode) continue;
      found.add(name);
      waiting.push(module);
    }
  }
  return [...found].slice(1);
}
