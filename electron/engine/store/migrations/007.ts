import type { Database } from 'better-sqlite3';

type Json = Record<string, unknown>;

/** Undefined for anything but an object. */
function parsed(json: string | undefined): Json | undefined {
  try {
    const value: unknown = JSON.parse(json ?? 'null');
    return value && typeof value === 'object' ? (value as Json) : undefined;
  } catch {
    return undefined;
  }
}

/** The one job and the one text of pool rules become tabs, and the step on show becomes the job's own. */
export function migrate(database: Database): void {
  const remove = database.prepare<[string], string>('DELETE FROM remembered WHERE name = ? RETURNING json').pluck();
  const insert = database.prepare('INSERT OR REPLACE INTO remembered (name, json) VALUES (?, ?)');
  const order: string[] = [];

  function makeTab(kind: string, json: string | undefined, convert: (old: Json) => Json | undefined): void {
    if (json === undefined || json === 'null') return;
    const old = parsed(json);
    const draft = old && convert(old);
    if (old && !draft) return;
    // What can't be read is carried over as it is, for the window to offer as text.
    insert.run(`draft:${kind}`, draft ? JSON.stringify({ ...draft, kind }) : json);
    order.push(kind);
  }

  const { screen, step } = parsed(remove.get('navigation')) ?? {};
  makeTab('job', remove.get('draft'), (old) => ({ ...old, page: step }));
  makeTab('rules', remove.get('siteRules'), (old) => {
    const { text, path, codePage } = (old.origin ?? {}) as Json;
    // Format 1 stored empty rules for everyone, whether or not they had seen that screen.
    if (old.text === '' && !path) return undefined;
    return { ...old, origin: { text, path, encoding: codePage ?? 'utf-8' } };
  });
  if (order.length) insert.run('tabs', JSON.stringify({ order, used: [] }));
  if (screen) insert.run('screen', JSON.stringify(screen));
}
