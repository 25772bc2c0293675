import type { Database } from 'better-sqlite3';
import { randomUUID } from 'node:crypto';

type Settings = Partial<Record<'kind' | 'name' | 'host' | 'port' | 'user' | 'scheduler' | 'condorFolder', string>>;

const SITE_PREFIX = 'siteConnection ';

const isSameName = (a: unknown, b: unknown): boolean => String(a).toLowerCase() === String(b).toLowerCase();
const isSameServer = (a: Settings, b: Settings): boolean =>
  a.kind === b.kind && isSameName(a.host, b.host) && a.port === b.port && a.scheduler === b.scheduler;
const isSameAccount = (a: Settings, b: Settings): boolean =>
  isSameServer(a, b) && a.user === b.user && a.condorFolder === b.condorFolder;

/** A connection has an id, by which submissions and the site file know it. Until now they knew it by its name. */
export function migrate(database: Database): void {
  database.exec(`
    ALTER TABLE connections ADD COLUMN id TEXT NOT NULL DEFAULT '';

    -- Null for one that was given on the command line. It outlives the connection, which may be added again.
    ALTER TABLE submissions ADD COLUMN connection_id TEXT;
    CREATE INDEX submissions_by_connection ON submissions (connection_id);

    -- The site file's connections as they were last read. One that the user has removed keeps its row.
    CREATE TABLE site_connections (
      id TEXT PRIMARY KEY,
      preset_json TEXT NOT NULL,
      former_names_json TEXT NOT NULL DEFAULT '[]'
    ) STRICT;
  `);
  const values = (query: string): string[] => database.prepare<[], string>(query).pluck().all();
  const objects = (column: string, table: string, condition: string = 'TRUE'): string[] =>
    values(`SELECT DISTINCT ${column} FROM ${table}
            WHERE ${condition} AND iif(json_valid(${column}), json_type(${column}), '') = 'object'`);

  const ids = new Map(values('SELECT name FROM connections').map((name) => [name, randomUUID()]));
  for (const [name, id] of ids) database.prepare('UPDATE connections SET id = ? WHERE name = ?').run(id, name);
  database.exec('CREATE UNIQUE INDEX connections_by_id ON connections (id)');
  const saved: Settings[] = objects('connection_json', 'connections').map((json) => JSON.parse(json));
  const idOf = (connection: Settings | undefined): string => ids.get(connection?.name ?? '') ?? randomUUID();
  const namesakeOf = ({ name }: Settings): Settings | undefined => saved.find((each) => isSameName(each.name, name));

  for (const json of objects('connection_json', 'submissions')) {
    const used: Settings = JSON.parse(json);
    const namesake = namesakeOf(used);
    const mayBeAdHoc = used.kind === 'local' ? used.name === 'This computer' : String(used.name).includes('@');
    // Those that an earlier rename or move cut off find their way back.
    const own = mayBeAdHoc
      ? [namesake].find((each) => each && isSameAccount(each, used))
      : (namesake ?? saved.find((each) => isSameAccount(each, used)));
    if (mayBeAdHoc && !own) continue;
    const settings = own && isSameAccount(own, used) ? own : { ...used, name: own?.name ?? used.name };
    database
      .prepare('UPDATE submissions SET connection_id = ?, connection_json = ? WHERE connection_json = ?')
      .run(idOf(own), JSON.stringify(settings), json);
  }

  const isSites = `name GLOB '${SITE_PREFIX}*'`;
  const presets: Settings[] = objects('json', 'remembered', isSites).map((json) => JSON.parse(json));
  const unclaimed = saved.filter(({ name }) => !presets.some((preset) => isSameName(preset.name, name)));
  for (const preset of presets) {
    const renamed = unclaimed.filter((each) => isSameServer(each, preset));
    const own = namesakeOf(preset) ?? (renamed.length === 1 ? renamed[0] : undefined);
    if (own && unclaimed.includes(own)) unclaimed.splice(unclaimed.indexOf(own), 1);
    database
      .prepare('REPLACE INTO site_connections (id, preset_json) VALUES (?, ?)')
      .run(idOf(own), JSON.stringify(preset));
  }
  database.exec(`DELETE FROM remembered WHERE ${isSites}`);
}
