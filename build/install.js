// Installs the dependencies when the lockfile has changed. Plain JavaScript, since it runs on the machine's own
// Node (20 or later); every later script runs on the Node 24 that it installs.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const stamp = 'node_modules/.perch-installed';
const wanted = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

/**
 * @param {string[]} args
 * @returns {void}
 */
function npm(...args) {
  const cli = process.env.npm_execpath;
  if (!cli) throw new Error('Run this through npm: npm run setup');
  // On Windows a running program cannot be deleted, so prefer npm's own Node to the one in node_modules.
  const node = process.env.npm_node_execpath ?? process.execPath;
  const { status } = spawnSync(node, [cli, ...args], { stdio: ['inherit', process.stderr, 'inherit'] });
  if (status !== 0) process.exit(status ?? 1);
}

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  // SQLite ships its binaries and ssh2's are optional, so skipping their scripts spares users a C++ compiler.
  // The last two undo what an outer `npm install --global` or `npm pack --dry-run` hands down.
  npm(
    'ci',
    '--include=dev',
    '--include=optional',
    '--ignore-scripts',
    '--loglevel=error',
    '--no-global',
    '--no-dry-run',
  );
  writeFileSync(stamp, wanted);
}
