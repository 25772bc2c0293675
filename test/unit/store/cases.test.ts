import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { casesOf } from '../../../core/study/plan/cases.ts';
import { openDatabase } from '../../../electron/engine/store/database.ts';
import { RerunStore } from '../../../electron/engine/store/rerun-store.ts';
import { SubmissionStore } from '../../../electron/engine/store/submission-store.ts';
import { worldFor } from '../../../electron/engine/workspace/world.ts';
import { format1, OLD } from '../../support/format-1.ts';
import { worldOf } from '../../support/world.ts';

test('format 1 jobs get the cases that their files give today, and keep their reruns', () => {
  const old = format1();
  const before = new Sqlite(old.databaseFile);
  const links = before.prepare('SELECT submission, proc, rerun, rerun_proc FROM reruns').raw().all();
  before.close();
  const database = openDatabase(old.home);
  const [submissions, reruns] = [new SubmissionStore(database), new RerunStore(database)];

  const keysOf = database.prepare('SELECT case_key FROM runs WHERE submission = ? ORDER BY proc').pluck();
  for (const id of Object.values(OLD)) {
    const { file, choices } = submissions.find(id);
    const world = { ...worldFor(file, worldOf('linux').submitter), lists: new Map(submissions.queue(id).lists) };
    const keys = casesOf(submissions.text(id), world).cases.map(({ key }) => key);
    expect(keysOf.all(id), file).toEqual(choices.jobs?.map((place) => keys[place]) ?? keys);
    expect(keys).not.toEqual([]);
  }

  expect(links).toContainEqual([OLD.wing, 1, OLD.wingRerun, 0]);
  const found = Object.values(OLD).flatMap((id) =>
    Array.from(reruns.latest(id), ([proc, rerun]) => [id, proc, rerun.submission, rerun.proc]),
  );
  expect(found).toEqual(links);

  const { file } = submissions.find(OLD.wing);
  const [a, b] = keysOf.all(OLD.wing).map((key) => reruns.casesOf(file).get(key));
  expect([a, b]).toMatchObject([{ submission: OLD.wing }, { submission: OLD.wingRerun, state: 'succeeded' }]);
  database.close();
});

test.each(['rows.txt', 'null', '{"kind":"file"}'])('a stored list of runs called %s is reported as damage', (name) => {
  const database = openDatabase(format1().home);
  database
    .prepare("UPDATE plans SET plan_json = json_set(plan_json, '$.queue.lists', json(?))")
    .run(JSON.stringify([[name, ['a']]]));
  expect(() => new SubmissionStore(database).queue(OLD.wing)).toThrow(/record of submission \d+ is damaged/);
  database.close();
});
