import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { poolCommand, testbed } from './testbed.ts';

const STAMP = 'PERCH_TEST_STAMP';
const machines = ['ws-01', 'ws-02', 'ws-xp', 'node-01'].map((name) => `-startd -name ${name}.example.test`);
const askEveryDaemon = ['-schedd', '-negotiator', ...machines]
  .map((daemon) => `condor_config_val ${daemon} ${STAMP} 2>&1 &`)
  .join(' ');

/** A daemon answers with the new stamp only once it has read its settings again. */
async function reconfigure(answer) {
  poolCommand('admin', 'condor_reconfig');
  let answers;
  for (let tries = 0; tries < 150; tries++) {
    answers = poolCommand('admin', 'sh', '-c', `${askEveryDaemon} wait`).trim().split('\n');
    if (answers.every((each) => each.includes(answer))) return;
    await sleep(200);
  }
  throw new Error(`The pool did not take its settings:\n${answers.join('\n')}`);
}

/**
 * Runs `use` with `text` added to the configuration of every daemon, and always takes it out again.
 * `use` is given a function that puts other text in its place. `WS02.NAME = …` is for that machine alone.
 */
export async function withSiteConfig(text, use) {
  const file = join(testbed.root, 'etc/condor/config.d/90-site.config');
  const load = async (settings) => {
    const stamp = randomUUID();
    // A daemon exits over a configuration that it can't read, so a tool reads it first.
    const trial = join(testbed.work, `${stamp}.config`);
    writeFileSync(trial, `${settings}\n`, { mode: 0o644 });
    try {
      poolCommand('admin', 'env', `CONDOR_CONFIG=${trial}`, 'condor_config_val', 'CONDOR_VERSION');
    } finally {
      rmSync(trial);
    }
    writeFileSync(file, `${STAMP} = ${stamp}\n${settings}\n`, { mode: 0o644 });
    await reconfigure(stamp);
  };
  try {
    await load(text);
    return await use(load);
  } finally {
    rmSync(file, { force: true });
    await reconfigure('Not defined');
  }
}
