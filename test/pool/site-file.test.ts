import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { sshConnection, testEngine } from '../support/engine.ts';
import { siteFileForPool } from '../support/site-file.ts';
import { jobFolder, noPool, testbed } from '../support/testbed.ts';

describe.skipIf(noPool)('the site file', () => {
  test('one exported from a working set-up lets another user’s command submit with no question', async () => {
    const folder = jobFolder({ 'a.sub': 'executable = a.sh\noutput = a.out\nqueue\n', 'a.sh': '#!/bin/sh\necho hi\n' });
    const siteFile = join(folder, 'site.yaml');
    const admin = await testEngine();
    await admin.calls.connect(sshConnection.name);
    await admin.calls.removeConnection('This computer');
    await admin.close();
    const asAdmin = command('electron/cli/main.ts', { PERCH_HOME: admin.home });
    expect(asAdmin(['site', siteFile, '--export']).stdout).toContain('1 connection and 1 host key');
    expect(asAdmin(['site', siteFile, '--export']).stderr).toContain('exists already');

    const keys = jobFolder();
    copyFileSync(testbed.keyFile, join(keys, 'id_ed25519'));
    const perch = command('electron/cli/main.ts', {
      PERCH_SITE_FILE: siteFile,
      PERCH_SSH_FOLDER: keys,
      USER: testbed.user,
    });
    expect(perch(['site', '--json'])).toMatchObject({ status: 0, json: { problems: [] } });
    expect(perch(['submit', join(folder, 'a.sub'), '--wait', '--json']).json).toMatchObject({ succeeded: 1 });
    expect(readFileSync(join(folder, 'a.out'), 'utf8')).toBe('hi\n');
  });

  test('its host keys count, whichever the user has accepted', async () => {
    const connect = async (options) => {
      const engine = await testEngine(options);
      const outcome = await engine.calls.connect(sshConnection.name).catch((error) => error);
      await engine.close();
      return { ...engine, outcome };
    };
    // The user accepts the server's ed25519 key, and the site then names its ECDSA key.
    const { home } = await connect();
    expect(await connect({ home, siteFile: siteFileForPool() })).toMatchObject({
      outcome: { owner: testbed.user },
      prompts: [],
    });
    const siteFile = siteFileForPool({ key: `ssh-ed25519 SHA256:${'A'.repeat(43)}` });
    expect(await connect({ home, siteFile })).toMatchObject({
      outcome: { code: 'site-host-key-changed' },
      prompts: [],
    });
  });

  test('the command fails over a misspelt key', () => {
    const perch = command('electron/cli/main.ts', { PERCH_SITE_FILE: siteFileForPool({ more: 'tempaltes: []' }) });
    expect(perch(['site'])).toMatchObject({ status: 1, stdout: expect.stringContaining('Did you mean “templates”?') });
  });

  test('the command reports a broken one, and goes on', () => {
    const perch = command('electron/cli/main.ts', { PERCH_SITE_FILE: siteFileForPool({ more: 'helpLink: wiki' }) });
    expect(perch(['site'])).toMatchObject({ status: 1, stdout: expect.stringContaining('site.yaml:11: error:') });
    expect(perch(['history', '--json'])).toMatchObject({ status: 0, stderr: expect.stringContaining('has errors') });
  });
});
