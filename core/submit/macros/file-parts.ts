export interface PathStyle {
  /** Whether a backslash separates, as it does on Windows. */
  backslashes: boolean;
  /** Where a relative path starts, for the letter f. */
  folder: () => string;
}

/** Where the last `count` folders of a path start. */
function foldersStart(path: string, count: number): number {
  const starts = [...path.matchAll(/[\\/]/g)].map((separator) => separator.index + 1);
  return starts[starts.length - 1 - count] ?? 0;
}

/** `$F` with its lower-case letters: p path, d last folder, n name, x extension, and f b w u q a, which restyle them. */
export function fileParts(letters: string, value: string, { backslashes, folder }: PathStyle): string {
  const has = (letter: string): boolean => letters.includes(letter);
  let path = /^(["']).*\1$/s.test(value) ? value.slice(1, -1) : value;
  if (has('f') && !(backslashes ? /^(?:[\\/]|.:)/ : /^\//).test(path)) {
    path = `${folder().replace(/[\\/]$/, '')}/${path.replace(/^\.\/(?=.)/, '')}`;
  }
  const slash = letters.match(/[wu]/g)?.at(-1);
  if (slash) path = path.replace(/[\\/]/g, slash === 'w' ? '\\' : '/');

  const name = Math.max(path.lastIndexOf('/'), backslashes ? path.lastIndexOf('\\') : -1) + 1;
  const dot = path.lastIndexOf('.');
  const extension = dot > name ? dot : path.length;
  const bare = has('b') ? 1 : 0;
  const folders = letters.split('d').length - 1;
  const wantsFile = has('n') || has('x');
  const wantsFolder = (has('p') || folders > 0) && (name > 0 || !wantsFile);

  let from = 0;
  let to = has('n') && !has('x') ? extension : path.length;
  if (wantsFolder) {
    if (folders) from = foldersStart(path, folders);
    if (!wantsFile) to = Math.max(0, name - bare);
  } else if (wantsFile) from = has('n') ? name : extension + bare;
  const quote = has('q') ? (has('a') ? "'" : '"') : '';
  return quote + path.slice(from, to) + quote;
}
