import type { Database } from 'better-sqlite3';
import { rewriteJson } from './rewrite-json.ts';

interface Delivery {
  from: string;
  to: string;
}

interface OldJob {
  values: Record<string, string>;
  label: string;
  folder: string;
  returnsTo?: string;
  programNames: string[];
  remaps: { name: string; to: string }[];
  stdout?: Delivery;
  stderr?: Delivery;
  log?: Delivery;
  success?: Record<string, string>;
}

const CLUSTER_MARK = '1987654321';
const marks = /(1987654321|\uE000\/)/;

/** Format 1 spelt the cluster number and the root as text. */
function typed(text: string): unknown {
  if (!marks.test(text)) return text;
  const part = (piece: string): unknown => ({ kind: piece === CLUSTER_MARK ? 'cluster' : 'root' });
  return text
    .split(marks)
    .map((piece, place) => (place % 2 ? part(piece) : piece))
    .filter(Boolean);
}

const allTyped = (values: Record<string, string>): unknown =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, typed(value)]));

/** Format 1 carried out remaps and streams as it fetched. They become places there, each with its place here. */
export function migrate(database: Database): void {
  const describe = database.prepare<{ id: number }, { cluster: number | null; commands: string | null; logs: string }>(
    `SELECT cluster, (SELECT plan_json -> 'commands' FROM plans WHERE submission = @id AND json_valid(plan_json)) AS commands,
       (SELECT json_group_array(log) FROM (
          SELECT plan_json ->> '$.log.from' AS log FROM jobs WHERE submission = @id AND json_valid(plan_json)
          GROUP BY 1 HAVING count(*) > 1)) AS logs
     FROM submissions WHERE id = @id`,
  );
  let known = { id: -1, cluster: '', commands: {} as Record<string, string>, sharedLogs: new Set<string>() };

  rewriteJson<OldJob, { submission: number }>(database, 'jobs', 'plan_json', (old, { submission: id }) => {
    if (known.id !== id) {
      const { cluster, commands, logs } = describe.get({ id })!;
      const sharedLogs = new Set<string>(JSON.parse(logs));
      known = { id, cluster: String(cluster ?? '$(Cluster)'), commands: JSON.parse(commands ?? '{}'), sharedLogs };
    }
    const { returnsTo, programNames, remaps, stdout, stderr, log, success, ...job } = old;
    const valueOf = (name: string): string | undefined => job.values[name] ?? known.commands[name];
    const place = ({ from, to }: Delivery): object => ({ there: typed(from), here: typed(to) });
    const listed = valueOf('transfer_output_files')?.replace(/^""$/, '').split(',').filter(Boolean);
    const copies = listed?.some((name) => /^\.\/*$/.test(name)) ? programNames : [];
    const places = [
      ...(returnsTo ? [place({ from: returnsTo, to: job.folder })] : []),
      ...copies.map((name) => ({ there: `${returnsTo}/${name}`, here: null })),
      ...remaps.map(({ name, to }) => place({ from: `${returnsTo}/${name}`, to })),
      ...[stdout, stderr].filter((stream) => stream !== undefined).map(place),
      ...(log ? [{ ...place(log), isShared: known.sharedLogs.has(log.from) }] : []),
    ];
    return {
      ...job,
      label: job.label.replaceAll(CLUSTER_MARK, '$$(Cluster)'),
      folder: job.folder.replaceAll(CLUSTER_MARK, () => known.cluster),
      values: allTyped(job.values),
      mirror: returnsTo,
      places,
      listed: listed?.map(typed),
      stdout: stdout?.from,
      stderr: (stderr ?? (valueOf('error') === valueOf('output') ? stdout : undefined))?.from,
      success: success && allTyped(success),
    };
  });

  const count = database.prepare<[number], number>('SELECT count(*) FROM jobs WHERE submission = ?').pluck();
  type OldPlan = { commands: Record<string, string>; folders: unknown; fetching?: unknown };
  rewriteJson<OldPlan, { submission: number }>(database, 'plans', 'plan_json', ({ folders: _, ...plan }, row) => ({
    ...plan,
    commands: allTyped(plan.commands),
    clusters: [count.get(row.submission)],
    fetching: plan.fetching ?? { patterns: [] },
  }));

  // Kept inputs had one of two modes.
  database.exec(`ALTER TABLE kept_inputs RENAME COLUMN runnable TO mode;
    UPDATE kept_inputs SET mode = iif(mode, ${0o755}, ${0o644})`);
}
