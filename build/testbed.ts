import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Where the running test pool is, as `test/testbed/pool env` prints it. */
export interface Testbed {
  host: string;
  port: number;
  user: string;
  keyFile: string;
  root: string;
  bin: string;
  work: string;
}

export const testbedFolder = join(import.meta.dirname, '../test/testbed');

/** Why the test bed can't run on this machine, if it can't. */
export function testbedObstacle(): string | undefined {
  if (process.platform !== 'linux') return 'the test pool needs Linux';
  if (process.getuid?.() !== 0) return 'the test pool needs root';
  return undefined;
}

export function poolCommand(...args: string[]): string {
  return execFileSync(join(testbedFolder, 'pool'), args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
}

export function describeTestbed(): Testbed {
  const lines = poolCommand('env').trim().split('\n');
  const env = Object.fromEntries(lines.map((line) => line.split('=')));
  return {
    host: env.SSH_HOST,
    port: Number(env.SSH_PORT),
    user: env.SSH_USER,
    keyFile: env.SSH_KEY,
    root: env.POOL_ROOT,
    bin: env.CONDOR_BIN,
    work: env.LOCAL_WORK,
  };
}
