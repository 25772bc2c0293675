import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../../electron/engine/engine.ts';
import { format1 } from '../../support/format-1.ts';
import { testHost } from '../../support/host.ts';

test('an old history shows whole as studies, the last submitted first', async () => {
  const old = format1();
  const { calls, close } = await createEngine(testHost(old));
  onTestFinished(() => close().then(() => rmSync(dirname(old.home), { recursive: true })));
  const everything = { search: '', withArchived: false };
  const { rows } = await calls.listStudies({ ...everything, limit: 100 });
  const expected = Map.groupBy(old.reported.toReversed(), ({ file }) => file);
  expect(expected.size).toBeLessThan(old.reported.length);
  expect(rows.map(({ file }) => file)).toEqual([...expected.keys()]);
  for (const { file, submissions, latest } of rows) {
    const ids = expected.get(file).map(({ id }) => id);
    expect(await calls.submissionsOfStudy({ ...everything, file })).toEqual(ids);
    expect([submissions, latest.id]).toEqual([ids.length, ids[0]]);
  }
});
