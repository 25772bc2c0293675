import { PerchError } from '../../errors.ts';
import type { FileStat } from '../../submit/world.ts';
import { columnNames } from './names.ts';
import { refuseOversize, refuseUnspellable, type Table } from './table.ts';

export type Entry = Pick<FileStat, 'kind' | 'path'> & { name: string };

export const endingOf = (name: string): string => /(?<=.)\.[^.]+$/.exec(name)?.[0].toLowerCase() ?? '';

/** Hidden files, Office's lock files and Explorer's own are nobody's cases. */
export const isVisible = ({ name }: Entry): boolean => !/^(?:\.|~\$|thumbs\.db$|desktop\.ini$)/i.test(name);

/** A row for each entry, in Explorer's order: its path as `spell` gives it, and its bare name. */
export function folderTable(entries: readonly Entry[], spell: (path: string) => string, taken: string[]): Table {
  if (!entries[0]) throw new PerchError('sweep-empty', 'This folder has none of those.');
  refuseOversize(entries.length, 2);
  const { compare } = new Intl.Collator('en', { numeric: true });
  const rows = entries
    .toSorted((a, b) => compare(a.name, b.name))
    .map(({ kind, name, path }) => [
      spell(path),
      kind === 'file' ? name.slice(0, name.length - endingOf(name).length) : name,
    ]);
  const table = { columns: columnNames([entries[0].kind, 'name'], taken), rows };
  refuseUnspellable(table);
  return table;
}
