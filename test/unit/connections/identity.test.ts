import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../../electron/engine/engine.ts';
import { format1, OLD } from '../../support/format-1.ts';
import { testHost } from '../../support/host.ts';

/** Starts Perch anew on one data folder, each time with these connections in the site file. Nothing here connects. */
function starter(old = format1()) {
  let engine;
  onTestFinished(() => engine?.close());
  return async (...connections) => {
    await engine?.close();
    if (connections.length) writeFileSync(old.siteFile, JSON.stringify({ version: 1, connections }));
    engine = await createEngine(testHost(old));
    const { tracker } = engine.submissions;
    return {
      ...engine.calls,
      get: (name) => engine.connections.get(name),
      edit: (name, changes) =>
        engine.calls.saveConnection({ connection: { ...engine.connections.get(name), ...changes }, replaces: name }),
      names: async () => (await engine.calls.listConnections()).map(({ name }) => name).join(', '),
      sentOver: (id) => tracker.history.record(id).connection,
      rerunsOver: (id) => tracker.connectionOf(tracker.history.record(id)),
    };
  };
}

test('a renamed connection keeps its submissions, its machines, the user’s choice and its site', async () => {
  const start = starter();
  let perch = await start();
  const { host, port } = perch.get('Engineering');
  await perch.edit('Engineering', { name: 'Mine' });
  await perch.edit('Lab', { name: 'Engineering' });
  expect([OLD.running, OLD.held].map((id) => perch.sentOver(id).name)).toEqual(['Mine', 'Engineering']);
  expect((await perch.recall()).connection).toBe('"Mine"');
  expect(await perch.lastPool('Mine')).toBeDefined();

  perch = await start({ name: 'Engineering', host: 'new.example.test', port, user: 'somebody' });
  expect(await perch.listConnections()).toMatchObject([
    { name: 'Engineering', host },
    { name: 'Mine', siteName: 'Engineering', host: 'new.example.test', user: 'alice' },
    {},
  ]);
  expect(await perch.lastPool('Mine')).toBeUndefined();
  // Its jobs have yet to be found there.
  expect([perch.sentOver(OLD.running).host, perch.rerunsOver(OLD.running).host]).toEqual([host, 'new.example.test']);
});

test('the site renames its connection, and scripts can still use the old name', async () => {
  const start = starter();
  const { host, port } = (await start()).get('Engineering');
  const at = { host, port, user: 'somebody' };
  let perch = await start({ name: 'Cluster', ...at });
  expect(await perch.names()).toBe('Cluster, Lab, This computer');
  expect([perch.sentOver(OLD.running).name, perch.get('engineering').name]).toEqual(['Cluster', 'Cluster']);
  expect((await perch.recall()).connection).toBe('"Cluster"');

  perch = await start({ name: 'Engineering', host: 'other.example.test' }, { name: 'Lab', ...at });
  expect(await perch.names()).toBe('Cluster, Engineering, Lab, This computer');
  expect(perch.rerunsOver(OLD.running)).toMatchObject({ name: 'Cluster', host });
  expect(perch.get('Engineering').host).toBe('other.example.test');
});

test('a removed connection stays away, and gets its submissions back when it is added again', async () => {
  const start = starter();
  let perch = await start();
  const [lab, adHoc] = [perch.get('Lab'), perch.sentOver(OLD.failed)];
  await perch.edit('Lab', { keyFile: 'new-key' });
  for (const name of ['Lab', 'Engineering']) await perch.removeConnection(name);
  expect(perch.rerunsOver(OLD.held)).toEqual({ ...lab, keyFile: 'new-key' });

  perch = await start({ name: 'Engineering', host: 'new.example.test' });
  expect(await perch.names()).toBe('This computer');
  await perch.edit('This computer', { name: 'Lab' });
  expect(perch.rerunsOver(OLD.held).kind).toBe('ssh');
  await perch.removeConnection('Lab');
  await perch.restoreSiteConnections();
  await perch.saveConnection({ connection: lab });
  await perch.saveConnection({ connection: { ...adHoc, host: 'other.example.test' } });
  expect(perch.rerunsOver(OLD.running).host).toBe('new.example.test');
  expect([perch.rerunsOver(OLD.held), perch.rerunsOver(OLD.failed)]).toEqual([lab, adHoc]);
});
