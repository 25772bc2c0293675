import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A way to call the command at `entry`, with a data folder of its own. */
export function command(entry, env = {}) {
  const home = mkdtempSync(join(tmpdir(), 'perch-home-'));
  return (args, options = {}) => {
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [join(import.meta.dirname, '../..', entry), ...args],
      {
        env: { ...process.env, PERCH_HOME: home, ...env },
        timeout: 200_000,
        ...options,
      },
    );
    const json = args.includes('--json') ? JSON.parse(stdout) : undefined;
    return { status, json, bytes: stdout, stdout: String(stdout), stderr: String(stderr) };
  };
}
