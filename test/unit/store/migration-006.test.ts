import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../../electron/engine/engine.ts';
import { format1, OLD } from '../../support/format-1.ts';
import { testHost } from '../../support/host.ts';

test('an old submission has one cluster, is as of its last event, and can be forgotten with no pool', async () => {
  const old = format1();
  const { calls, close } = await createEngine(testHost(old));
  onTestFinished(() => close().then(() => rmSync(dirname(old.home), { recursive: true })));
  const { rows } = await calls.listSubmissions({ offset: 0, limit: 100 });
  const now = (id) => rows.find((row) => row.id === id);
  for (const { id, cluster, jobs } of old.reported) {
    expect(now(id).clusters).toEqual(cluster === null ? [] : [{ number: cluster, jobs }]);
  }
  const { jobList } = old.reported.find(({ id }) => id === OLD.running);
  expect(now(OLD.running).asOf).toBe(Math.max(...jobList.map(({ startedAt, endedAt }) => endedAt ?? startedAt)));
  expect(now(OLD.wing).asOf).toBeNull();

  for (const id of [OLD.held, OLD.unknown]) expect(await calls.forget(id)).toMatchObject({ state: 'forgotten' });
  expect(await calls.listJobs({ submission: OLD.held, offset: 0, limit: 9 })).toMatchObject([
    { state: 'succeeded' },
    { state: 'failed', failedBecause: 'Forgotten before it ended' },
  ]);
});
