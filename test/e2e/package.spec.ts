// The packaged app exactly as it ships, with every fuse set.
import { listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium } from '@playwright/test';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { sandboxFlags } from '../../electron/cli/electron-binary.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';
import { expect, test } from './support/app.ts';

const program = process.env.PERCH_SHIPPED;
const installed = (path) => join(dirname(program), path);
const environment = () => ({ ...process.env, PERCH_HOME: test.info().outputPath('data') });

/** A line typed at a prompt whose PATH has the command. */
function typed(line, cwd) {
  const env = { ...environment(), PATH: installed('bin') + delimiter + process.env.PATH };
  return spawnSync(line, { cwd, env, shell: true, encoding: 'utf8', timeout: 200_000 });
}

test.describe('the package', { tag: '@packaged-only' }, () => {
  test('has its fuses set', async () => {
    const wire = await getCurrentFuseWire(program);
    const names = Object.keys(FuseV1Options).filter((name) => /^\D/.test(name));
    expect(names.filter((name) => String.fromCharCode(wire[FuseV1Options[name]]) === '1')).toEqual([
      'RunAsNode',
      'EnableCookieEncryption',
      'EnableEmbeddedAsarIntegrityValidation',
      'OnlyLoadAppFromAsar',
    ]);
  });

  test('holds only what runs, and the licence of each library', () => {
    const files = listPackage(installed('resources/app.asar')).map((file) => file.replaceAll('\\', '/'));
    const runs = /^\/(?:package\.json|out(?:\/.*)?|node_modules(?:\/[^.]*|\/.*\.(?:js|node)|\/[^/]+\/package\.json)?)$/;
    expect(files.filter((file) => !runs.test(file) || /\/(?:tests?|examples|src)\b|\.map$/.test(file))).toEqual([]);
    expect(files.filter((file) => file.endsWith('.node'))).toHaveLength(1);

    const notices = readFileSync(installed('ThirdPartyNotices.txt'), 'utf8');
    const credited = [...notices.matchAll(/^=+\n(\S+) \d/gm)].map(([, name]) => name);
    const loaded = files.flatMap((file) => /^\/node_modules\/([^/]+)$/.exec(file)?.[1] ?? []);
    expect(credited).toEqual(expect.arrayContaining([...loaded, 'svelte', '@codemirror/view', '@e965/xlsx', 'birpc']));
    expect(credited).not.toContain('vitest');
    expect(notices).toContain('Permission is hereby granted');
  });

  test('answers at a prompt, with its exit status', () => {
    expect(typed('perch history --json')).toMatchObject({ status: 0, stdout: '[]\n' });
    expect(typed('perch chekc')).toMatchObject({ status: 2, stderr: expect.stringContaining('"chekc"') });
  });

  test('submits over SSH from a prompt', () => {
    test.skip(Boolean(noPool), noPool);
    const folder = jobFolder({
      'solve.sh': '#!/bin/sh\necho solved\n',
      'my job.sub': 'executable = solve.sh\noutput = job.out\nrequirements = OpSys == "LINUX"\nqueue\n',
    });
    const connection = `--ssh ${testbed.user}@${testbed.host}:${testbed.port} --key ${testbed.keyFile}`;
    const { status, stderr } = typed(`perch submit "my job.sub" ${connection} --accept-host-key --wait`, folder);
    expect(status, stderr).toBe(0);
    expect(readFileSync(join(folder, 'job.out'), 'utf8')).toBe('solved\n');
  });

  test('opens a second file in the running window', async () => {
    const folder = test.info().outputPath('my jobs');
    mkdirSync(folder, { recursive: true });
    for (const name of ['first', 'second'])
      writeFileSync(join(folder, `${name}.sub`), `executable = ${name}.bat\nqueue\n`);
    const args = [...sandboxFlags(), '--remote-debugging-port=0', join(folder, 'first.sub')];
    const window = spawn(program, args, { env: environment(), stdio: 'ignore' });
    const ended = once(window, 'exit');
    try {
      let port;
      const portFile = join(environment().PERCH_HOME, 'window/DevToolsActivePort');
      await expect(() => expect((port = parseInt(readFileSync(portFile, 'utf8')))).toBeGreaterThan(0)).toPass({
        timeout: 60_000,
      });
      const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${port}`)).contexts();
      const page = context.pages()[0] ?? (await context.waitForEvent('page'));
      const editor = page.getByRole('textbox', { name: 'Submit file' });
      await expect(editor).toContainText('first.bat');
      expect(typed('perch second.sub', folder).status).toBe(0);
      await expect(editor).toContainText('second.bat');
      expect(context.pages()).toHaveLength(1);
    } finally {
      window.kill();
      await ended;
    }
  });
});
