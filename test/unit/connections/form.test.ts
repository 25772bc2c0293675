import { expect, test } from 'vitest';
import { formOf, readForm, withHost } from '../../../renderer/settings/connection-form.ts';

const read = (typed, taken = []) => readForm({ ...formOf(undefined, 'kim'), ...typed }, taken);

test.each([
  [' ap.example.org ', { host: 'ap.example.org', port: 22, user: 'kim', name: 'ap.example.org' }],
  ['ssh lee@ap:2222', { host: 'ap', port: 2222, user: 'lee' }],
  ['ssh://lee@corp@ap/', { host: 'ap', user: 'lee@corp' }],
  ['[::1]:2222', { host: '::1', port: 2222 }],
  ['::1', { host: '::1', port: 22 }],
])('reads the host %j', (host, expected) => expect(read({ host }).connection).toMatchObject(expected));

test('takes a quoted path, finds a free name, and names each wrong field', () => {
  const { connection } = read({ host: 'ap', login: 'key', keyFile: '"C:\\My keys\\id"' }, ['AP']);
  expect(connection).toMatchObject({ keyFile: 'C:\\My keys\\id', name: 'ap (2)' });
  const { problems } = read({ host: 'a b', port: '0', user: ' ', login: 'key' });
  expect(Object.keys(problems)).toEqual(['host', 'port', 'user', 'keyFile']);
});

test('reads jump hosts, which the system’s ssh takes from its own config', () => {
  expect(read({ host: 'ap', jump: ' a , kim@b:2 ' }).connection.jump).toBe('a,kim@b:2');
  expect(read({ host: 'ap', jump: 'a', login: 'system' }).connection.jump).toBeUndefined();
  for (const jump of ['a b', 'a,', 'a:0', 'ssh kim@a'])
    expect(read({ host: 'ap', jump }).problems).toHaveProperty('jump');
  expect(read({ host: 'ap:99999' }).problems).toHaveProperty('host');
});

test('the port and user follow the SSH config, until they are typed', () => {
  const hosts = [{ alias: 'lab', hostName: 'ap', port: 2222, user: 'lee' }];
  const lab = withHost(formOf(undefined, 'kim'), 'lab', hosts, 'kim');
  expect(lab).toMatchObject({ port: '2222', user: 'lee' });
  expect(withHost({ ...lab, user: 'ann' }, 'lab2', hosts, 'kim')).toMatchObject({ port: '22', user: 'ann' });
});
