import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withSighting } from '../../../core/study/progress/estimate.ts';
import { createEngine } from '../../../electron/engine/engine.ts';
import { LookStore } from '../../../electron/engine/watch/look-store.ts';
import { format1 } from '../../support/format-1.ts';
import { testHost } from '../../support/host.ts';

test('an old submission takes curves and a progress number, which go when it does', async () => {
  const old = format1();
  const { submissions, close } = await createEngine(testHost(old));
  onTestFinished(() => close().then(() => rmSync(dirname(old.home), { recursive: true })));
  const { database, history } = submissions.tracker;
  const record = history.submissions.unfinished().find(({ state }) => state === 'submitted');
  const { id } = record;
  const running = { state: 'running', attempts: 1, startedAt: 1000, endedAt: null };
  history.jobs.advance(id, new Map([[0, running]]), (job, news) => ({ ...job, ...news }));

  const looks = new LookStore(database);
  const curve = { submission: id, proc: 0, search: 'residual' };
  const place = (attempt) => ({ attempt, anchor: 'a\n', heading: '', lead: 'a\n' });
  looks.add(curve, place(1), true, Float64Array.of(3, NaN));
  looks.add(curve, place(1), false, Float64Array.of(2));
  looks.add(curve, place(2), true, Float64Array.of(1e-300));
  expect(looks.stretches(curve).map(({ values }) => [...values])).toEqual([[3, NaN, 2], [1e-300]]);
  for (const value of [5, 6, 7]) looks.add(curve, place(2), false, new Float64Array(400_000).fill(value));
  const { values } = looks.stretches(curve)[1];
  expect([values.length, ...values.subarray(0, 3)]).toEqual([800_002, 1e-300, Infinity, 6]);

  history.outlooks.setPace(id, 0, 1, 'rule', withSighting(undefined, { at: 61_000, fraction: 0.5 }, true));
  const { counts } = history.submission(id);
  // With no connection, what was done stays, but the end is not known.
  expect(history.outlooks.of(record, counts, 62_000)).toEqual({ partDone: expect.any(Number) });
  expect(history.submission(id).outlook.partDone).toBeGreaterThanOrEqual(0.5);
  history.outlooks.keepOnly(id, 'rule');
  expect([history.outlooks.pace(id, 0, 1).last.fraction, history.outlooks.pace(id, 0, 2)]).toEqual([0.5, undefined]);

  database.prepare('DELETE FROM submissions WHERE id = ?').run(id);
  expect([looks.stretches(curve), history.outlooks.pace(id, 0, 1)]).toEqual([[], undefined]);
});
