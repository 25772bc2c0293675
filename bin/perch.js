#!/usr/bin/env node
// The command as npm installs it. It starts on the machine's Node, which may be one that SQLite crashes on, and then
// moves to the Node that came with Perch.
import { fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const NEEDED_NODE = 24;
const require = createRequire(import.meta.url);
const command = new URL('../out/cli.js', import.meta.url);

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`perch: ${message}`);
  process.exit(1);
}

/**
 * Perch's optional dependencies are Node for each platform, of which npm installs the one that fits.
 * @returns {string | undefined}
 */
function ownNode() {
  const program = process.platform === 'win32' ? 'node.exe' : 'node';
  const folders = require.resolve.paths('any-package') ?? [];
  const names = Object.keys(require('../package.json').optionalDependencies);
  return folders.flatMap((folder) => names.map((name) => `${folder}/${name}/bin/${program}`)).find(existsSync);
}

/**
 * @param {string} node
 * @returns {void}
 */
function moveTo(node) {
  const env = { ...process.env, PERCH_LAUNCHED: '1' };
  const child = fork(fileURLToPath(import.meta.url), process.argv.slice(2), { execPath: node, execArgv: [], env });
  child.on('error', (error) => fail(`The Node that came with Perch would not start: ${error.message}`));
  child.on('exit', (status, signal) => (signal ? process.kill(process.pid, signal) : process.exit(status)));
}

const wasLaunched = Boolean(process.env.PERCH_LAUNCHED);
delete process.env.PERCH_LAUNCHED;

if (!existsSync(command)) {
  fail('This copy was not built. Install it again without --ignore-scripts, or run "npm run prepare" in its folder.');
}
if (wasLaunched) {
  // However the first process is ended, the work must not go on without it.
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel?.unref();
}
if (parseInt(process.versions.node) >= NEEDED_NODE) {
  await import(command.href);
} else {
  moveTo(
    (wasLaunched ? undefined : ownNode()) ??
      fail(
        `This is Node ${process.versions.node}, and Perch's own is not installed. ` +
          `Install Perch again without --omit=optional, or use Node ${NEEDED_NODE} or later.`,
      ),
  );
}
