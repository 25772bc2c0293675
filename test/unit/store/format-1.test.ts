import Sqlite from 'better-sqlite3';
import { readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../../electron/engine/engine.ts';
import { migrate, MIGRATIONS } from '../../../electron/engine/store/migrate.ts';
import { filesUnder, format1, FORMAT_1_COMMITS, OLD } from '../../support/format-1.ts';
import { testHost } from '../../support/host.ts';

function thaw(options) {
  const old = format1(options);
  onTestFinished(() => rmSync(dirname(old.home), { recursive: true }));
  return old;
}

async function open({ home, siteFile }, more = {}) {
  const engine = await createEngine({ ...testHost({ home, siteFile }), ...more });
  onTestFinished(() => engine.close());
  return engine.calls;
}

async function historyOf(calls) {
  const { rows } = await calls.listSubmissions({ offset: 0, limit: 100 });
  for (const row of rows) row.jobList = await calls.listJobs({ submission: row.id, offset: 0, limit: 100 });
  return rows.toReversed();
}

const userFiles = (old) => filesUnder(old.path('')).map((file) => [file, readFileSync(file, 'utf8')]);

describe.each(FORMAT_1_COMMITS)('what %s stored', (commit) => {
  test('has the tables that migration 1 makes', () => {
    const [frozen, made] = [new Sqlite(thaw({ commit }).databaseFile), new Sqlite(':memory:')];
    migrate(made, MIGRATIONS.slice(0, 1));
    const schemaOf = (database) => database.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all();
    expect(schemaOf(made)).toEqual(schemaOf(frozen));
    frozen.close();
  });

  test('opens whole, and no file of the user’s is touched', async () => {
    const old = thaw({ commit });
    const files = userFiles(old);
    const calls = await open(old);
    expect(old.reported.map(({ state }) => state).join(' ')).toBe(
      `${'finished '.repeat(7)}not-sent ${'submitted '.repeat(4)}unknown`,
    );
    expect(await historyOf(calls)).toMatchObject(old.reported);
    for (const { id, file } of old.reported) expect(await calls.submissionText(id)).toBe(readFileSync(file, 'utf8'));

    const connections = await calls.listConnections();
    expect(connections).toMatchObject([
      { name: 'Engineering', user: 'alice' },
      { name: 'Lab', kind: 'ssh' },
      { name: 'This computer', kind: 'local' },
    ]);
    expect(await calls.trustedHostKey(connections[0])).toMatchObject({ algorithm: 'ssh-ed25519' });
    expect(await calls.lastPool('Engineering')).toMatchObject({ submitter: { owner: 'alice' } });
    const remembered = await calls.recall();
    expect(JSON.parse(remembered.templates)).toMatchObject([{ text: old.read('wing/wing.sub') }]);
    for (const draft of ['queue case in a, b, c\\n# not saved yet', '# rules not saved yet'])
      expect(Object.values(remembered).join()).toContain(draft);
    expect(userFiles(old)).toEqual(files);

    const database = new Sqlite(old.databaseFile);
    expect(database.pragma('foreign_key_check')).toEqual([]);
    expect(database.prepare('SELECT count(*) FROM kept_inputs').pluck().get()).toBe(2);
    expect(database.prepare('SELECT submission, name FROM left_results').raw().all()).toEqual([
      [OLD.left, 'field.bin'],
    ]);
    database.close();
  });
});
