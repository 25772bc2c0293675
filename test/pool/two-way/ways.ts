// The two ways to run a job on the test pool. Each gets its own copy of the job's files, and gives back what they became.
import { execFile } from 'node:child_process';
import { chmodSync, lchownSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { existsSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { jobFolder, testbed } from '../../support/testbed.ts';

/** Stands for the folder that holds a copy, in which the job's own folder is `job`. */
export const ROOT = '@ROOT@';
const PATIENCE_MS = 200_000;
const CLI = join(import.meta.dirname, '../../../out/cli.js');

/** Gives a program a /dev of its own, so that a Perch which replaced /dev/null as root would harm nothing. */
const WITH_PRIVATE_DEV = `set -e; mount -t tmpfs -o mode=755 none /dev
  mknod -m 666 /dev/null c 1 3; mknod -m 666 /dev/urandom c 1 9
  ln -s /proc/self/fd/1 /dev/stdout; ln -s /proc/self/fd/2 /dev/stderr
  "$@" || true; [ -c /dev/null ] && [ -L /dev/stdout ] && [ -L /dev/stderr ] && [ $(ls /dev | wc -l) = 4 ]`;

function call(program, args, { cwd = '/', env = {} } = {}) {
  const PATH = testbed.bin + delimiter + process.env.PATH;
  const options = { cwd, env: { ...process.env, PATH, PWD: cwd, ...env }, timeout: PATIENCE_MS };
  return new Promise((resolve) =>
    execFile(program, args, options, (error, stdout, stderr) => resolve({ failed: Boolean(error), stdout, stderr })),
  );
}

/** A copy of `files` that belongs to the pool's user. Their names start from the job's folder. */
export function copyOf({ files }) {
  const root = jobFolder();
  const folder = join(root, 'job');
  for (const [name, { text = '', mode, link }] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (link) symlinkSync(link, path);
    else if (!name.endsWith('/')) writeFileSync(path, text.replaceAll(ROOT, root), 'latin1');
    if (mode) chmodSync(path, mode);
  }
  const { uid, gid } = statSync(join(testbed.root, 'home', testbed.user));
  for (const name of readdirSync(root, { recursive: true })) lchownSync(join(root, name), uid, gid);
  return { root, folder };
}

/** Everything under `root`, in the form of a job's `files`, with a character for each byte. */
export function treeOf(root, under = '') {
  const tree = {};
  for (const entry of readdirSync(join(root, under)).sort()) {
    const name = under + entry;
    const path = join(root, name);
    const stat = lstatSync(path);
    const mode = stat.mode & 0o7777;
    if (stat.isSymbolicLink()) tree[name] = { link: readlinkSync(path) };
    else if (stat.isDirectory()) Object.assign(tree, { [`${name}/`]: { mode } }, treeOf(root, `${name}/`));
    else tree[name] = { mode, text: readFileSync(path, 'latin1').replaceAll(root, ROOT) };
  }
  return tree;
}

/** By job, the last event that stopped it. An event log is the only record that tells of every job without a query. */
function endsIn(log) {
  const ends = new Map();
  const text = existsSync(log) ? readFileSync(log, 'latin1') : '';
  for (const [, code, id, body] of text.matchAll(/^(005|012|013) \((\d+\.\d+)\.\d+\).*\n([^]*?)^\.\.\.$/gm)) {
    const job = id.split('.').map(Number).join('.');
    if (code === '013') ends.delete(job);
    else ends.set(job, code === '012' ? { reason: body.trim() } : { succeeded: body.includes('(return value 0)') });
  }
  return ends;
}

/** A way's outcome is `refused`, with the reason, or else how many jobs there were and which are `held`, by position. */
export async function runPlain(job) {
  const { root, folder } = copyOf(job);
  const log = join(jobFolder(), 'events');
  const args = ['-terse', '-append', `dagman_log = ${log}`, job.file];
  const { failed, stdout, stderr } = await call('condor_submit', args, { cwd: folder, env: job.env });
  if (failed) return { refused: stderr.trim(), tree: treeOf(root) };
  const ranges = [...stdout.matchAll(/^(\d+)\.0 - \d+\.(\d+)$/gm)];
  const ids = ranges.flatMap(([, cluster, last]) => Array.from({ length: +last + 1 }, (_, at) => `${cluster}.${at}`));
  const clusters = ranges.map(([, cluster]) => cluster);
  const deadline = Date.now() + PATIENCE_MS;
  while (endsIn(log).size < ids.length && Date.now() < deadline) await sleep(250);
  const ends = ids.map((id) => endsIn(log).get(id) ?? { reason: 'It never ended.' });
  const held = Object.fromEntries(ends.flatMap(({ reason }, at) => (reason ? [[at, reason]] : [])));
  const tree = treeOf(root);
  if (Object.keys(held).length) await call('condor_rm', clusters);
  const succeeded = ends.filter((end) => end.succeeded).length;
  return { cluster: Number(clusters[0]), jobs: ids.length, succeeded, held, tree };
}

async function perch(job, folder, way, args) {
  const address = `${testbed.user}@${testbed.host}:${testbed.port}`;
  const connection = way === 'local' ? ['--local'] : ['--ssh', address, '--key', testbed.keyFile, '--accept-host-key'];
  const line = [process.execPath, CLI, ...args, job.file, ...connection, '--json'];
  const options = { cwd: folder, env: { PERCH_HOME: jobFolder(), ...job.env } };
  const { failed, stdout, stderr } = await call(
    'unshare',
    ['-m', 'sh', '-c', WITH_PRIVATE_DEV, 'sh', ...line],
    options,
  );
  if (failed || !stdout) throw new Error(`perch ${args[0]} did not end, or changed /dev. ${stdout}${stderr}`);
  return JSON.parse(stdout);
}

/** What `perch check` says of the job. `way` is `ssh` or `local`. */
export async function check(job, way) {
  const answer = await perch(job, copyOf(job).folder, way, ['check']);
  if (answer.error) throw new Error(answer.error.message);
  return answer[0].diagnostics;
}

export async function runPerch(job, way) {
  const { root, folder } = copyOf(job);
  const { cluster, jobs, succeeded, error } = await perch(job, folder, way, ['submit', '--wait']);
  const tree = treeOf(root);
  if (cluster === undefined) return { refused: `${error.code}: ${error.message}`, tree };
  return { cluster, jobs, succeeded, held: succeeded === jobs ? {} : await removeHeld(cluster, jobs), tree, error };
}

/** The held jobs of a submission, whose clusters follow each other. */
async function removeHeld(first, jobs) {
  const held = {};
  for (let cluster = first, before = 0; before < jobs; cluster++) {
    const columns = [String(cluster), '-af:t', 'ProcId', 'JobStatus', 'TotalSubmitProcs', 'HoldReason'];
    const queued = await call('condor_q', columns);
    const { stdout } = queued.stdout ? queued : await call('condor_history', [...columns, '-match', '1']);
    const rows = stdout.split('\n').map((line) => line.split('\t'));
    for (const [proc, status, , reason] of rows) if (status === '5') held[before + Number(proc)] = reason;
    if (queued.stdout) await call('condor_rm', [String(cluster)]);
    before += Number(rows[0][2]);
  }
  return held;
}
