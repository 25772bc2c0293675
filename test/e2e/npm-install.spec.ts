// Perch as someone gets it who has only the machine's own Node and npm. These tests need npm's registry.
import { expect, test } from '@playwright/test';
import Sqlite from 'better-sqlite3';
import { spawn, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, relative } from 'node:path';
import { databaseFile } from '../../electron/engine/store/database-errors.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';

const root = join(import.meta.dirname, '../..');
const INSTALL_LIMIT_MS = 600_000;
const PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);
let scratch, clone;

test.skip(Boolean(noPool), noPool);
test.describe.configure({ timeout: INSTALL_LIMIT_MS });

const newUser = () => ({ ...process.env, PATH, PERCH_HOME: mkdtempSync(join(scratch, 'home-')) });

function run(program, args, cwd, env = newUser()) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
    timeout: INSTALL_LIMIT_MS,
  });
  expect(status, `${program} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout.trim();
}

/** Only the page stores a draft, so one with the file's text shows that window, page and engine all run. */
function storedDraft(home) {
  let database;
  try {
    database = new Sqlite(databaseFile(home), { readonly: true });
    return database.prepare("SELECT group_concat(json) FROM remembered WHERE name GLOB 'draft:*'").pluck().get() ?? '';
  } catch {
    return '';
  } finally {
    database?.close();
  }
}

/** Runs a command that should open the window on `wing.sub`. `stop` is given its process id and has to end it all. */
async function expectWindow(program, args, cwd, stop) {
  const env = newUser();
  const child = spawn(program, args, { cwd, env, detached: true });
  let output = '';
  let isOpen = true;
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  // The window shares these streams, so they close only once it has gone too.
  child.on('close', () => (isOpen = false));
  try {
    await expect
      .poll(() => !isOpen || storedDraft(env.PERCH_HOME).includes('wing.sub'), { timeout: INSTALL_LIMIT_MS })
      .toBe(true);
    expect(isOpen, output).toBe(true);
    stop(child.pid);
    await expect.poll(() => isOpen).toBe(false);
  } finally {
    if (isOpen) process.kill(-child.pid, 'SIGKILL');
  }
}

const newJob = () =>
  jobFolder({
    'run.sh': '#!/bin/sh\necho solved\n',
    'wing.sub': 'executable = run.sh\noutput = out.txt\nqueue\n',
  });

async function expectToWork(perch) {
  const cwd = newJob();
  const json = (...args) => JSON.parse(run(perch, [...args, '--json'], cwd));
  expect(json('check', 'wing.sub')).toMatchObject([{ jobs: 1 }]);
  expect(spawnSync(perch, ['chekc'], { cwd, env: newUser() }).status).toBe(2);

  const { user, host, port, keyFile } = testbed;
  const connection = ['--ssh', `${user}@${host}:${port}`, '--key', keyFile, '--accept-host-key'];
  expect(json('submit', 'wing.sub', ...connection, '--wait')).toMatchObject({ succeeded: 1 });
  expect(readFileSync(join(cwd, 'out.txt'), 'utf8')).toBe('solved\n');

  await expectWindow(perch, ['wing.sub'], cwd, (pid) => process.kill(pid));
}

test.beforeAll(() => {
  scratch = mkdtempSync(join(tmpdir(), 'perch npm-'));
  clone = join(scratch, 'clone');
  // A copy rather than a real clone, so that changes are tested before they are committed.
  const ignored = ['.git', ...readFileSync(join(root, '.gitignore'), 'utf8').replaceAll('/', '').trim().split('\n')];
  cpSync(root, clone, { recursive: true, filter: (path) => !ignored.includes(relative(root, path)) });
  run('git', ['init'], clone);
  run('git', ['add', '.'], clone);
  run('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', 'commit', '-m', 'Test'], clone);
});

test.afterAll(() => scratch && rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

test('npm start opens the window from a fresh clone', async () => {
  const file = join(newJob(), 'wing.sub');
  await expectWindow('npm', ['start', '--', file], clone, (pid) => process.kill(-pid));
});

test('from a tarball, in a project that allows no install scripts, it checks, submits and opens', async () => {
  const tarball = join(scratch, run('npm', ['pack', '--silent', '--pack-destination', scratch], clone));
  const project = join(scratch, 'project');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  run('npm', ['install', '--ignore-scripts', tarball], project);
  await expectToWork(join(project, 'node_modules/.bin/perch'));
});

test('from a git URL, installed globally, it checks, submits and opens', async () => {
  const prefix = join(scratch, 'global');
  run('npm', ['install', '--global', '--prefix', prefix, `git+file://${clone}`], scratch);
  await expectToWork(join(prefix, 'bin/perch'));
});
