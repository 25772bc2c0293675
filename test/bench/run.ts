// Runs every benchmark, or those named: npm run bench -- matching
import { execFileSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { bundle } from '../../build/bundle.ts';
import { poolCommand, testbedObstacle } from '../../build/testbed.ts';

const obstacle = testbedObstacle();
if (obstacle) throw new Error(`The benchmarks run beside HTCondor's own tools, but ${obstacle}.`);

const chosen = process.argv.slice(2);
const files = globSync('*.bench.ts', { cwd: import.meta.dirname })
  .filter((file) => !chosen.length || chosen.includes(file.replace('.bench.ts', '')))
  .sort();

await bundle();
const poolIsOurs = poolCommand('status').trim() === 'down';
poolCommand('up');
try {
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}\n`);
  console.log('| Work | Perch | Peer | Ratio | Goal | Met |\n| --- | --: | --: | --: | --: | --- |');
  // A process for each, since the heap that one leaves behind slows the next.
  for (const file of files) {
    const args = ['--expose-gc', join(import.meta.dirname, 'print-rows.ts'), file];
    execFileSync(process.execPath, args, { stdio: 'inherit' });
  }
} finally {
  if (poolIsOurs) poolCommand('down');
}
