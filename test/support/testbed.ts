import { chmodSync, existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeTestbed, testbedObstacle } from '../../build/testbed.ts';

export { poolCommand } from '../../build/testbed.ts';

/** Set where the pool can't run; tests that need it skip, and `npm test` says why. */
export const noPool = testbedObstacle();
export const testbed = noPool ? undefined : describeTestbed();

/** For a job that is held over a missing result, whose slot HTCondor 23.9 would otherwise keep for ten minutes. */
export const FREE_SLOT_AT_ONCE = 'job_max_vacate_time = 1';

/** A folder of public samples beside the checkout, or undefined when it is absent. */
export function sharedFolder(name) {
  const folder = join(import.meta.dirname, '../../../shared', name);
  if (existsSync(folder)) return folder;
  console.warn(`Skipping the tests of ../shared/${name}: the folder is absent.`);
  return undefined;
}

/** A new folder that the pool's own tools can read and write. Files that start with #! are executable. */
export function jobFolder(files = {}) {
  const folder = mkdtempSync(join(testbed.work, 'job-'));
  chmodSync(folder, 0o777);
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    for (let parent = dirname(path); parent !== folder; parent = dirname(parent)) chmodSync(parent, 0o777);
    writeFileSync(path, content);
    chmodSync(path, String(content).startsWith('#!') ? 0o777 : 0o666);
  }
  return folder;
}
