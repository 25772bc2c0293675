import { join, sep } from 'node:path';
import type { Database } from 'better-sqlite3';
import { keyOf } from './ledger.ts';

const UPDATES = [
  `UPDATE submissions SET file = moved(file), study = key_of(moved(file)), set_aside = moved(set_aside),
     root = replace(moved(root), '${sep}', '/')
   WHERE moved(file) != file`,
  'UPDATE OR REPLACE studies SET study = key_of(moved(study)) WHERE moved(study) != study',
  `UPDATE OR REPLACE files SET home = moved(home), path = moved(path), original = moved(original),
     home_key = key_of(moved(home)), path_key = key_of(moved(path))
   WHERE moved(home) != home OR moved(path) != path OR moved(original) != original`,
  'UPDATE moves SET home = moved(home), path = moved(path), original = moved(original), source = moved(source)',
  ...[
    ['plans', 'plan_json'],
    ['jobs', 'plan_json'],
    ['left_results', 'result_json'],
  ].map(
    ([table, json]) =>
      `UPDATE ${table} SET ${json} = moved_json(${json}) WHERE json_valid(${json}) AND mentions(${json})`,
  ),
];

/** Rewrites every path of the history that is in the folder `from`, which is now at `to`. */
export function followFolder(database: Database, from: string, to: string): void {
  // A local submission's own folder is written with forward slashes.
  const start = keyOf(from).replaceAll(sep, '/');
  function moved(path: unknown): unknown {
    if (typeof path !== 'string') return path;
    const isInside = `${keyOf(path).replaceAll(sep, '/')}/`.startsWith(start.endsWith('/') ? start : `${start}/`);
    if (!isInside) return path;
    const now = join(to, path.slice(from.length));
    return path.includes(sep) ? now : now.replaceAll(sep, '/');
  }
  const lastName = JSON.stringify(start.split('/').at(-1)).slice(1, -1);
  database.function('moved', moved);
  database.function('key_of', (path: string | null) => path && keyOf(path));
  database.function('mentions', (json: string) => Number(keyOf(json).includes(lastName)));
  database.function('moved_json', (json: string) => JSON.stringify(JSON.parse(json, (_, value) => moved(value))));
  database.transaction(() => database.exec(UPDATES.join(';'))).immediate();
}
