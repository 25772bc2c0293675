// Preloaded into the command. From the time it takes up a submission, each effect on the world is a step: a write to
// the network, a commit to the history, a change to a file. After step KILL_AT_STEP the process gets SIGKILL.
import Sqlite from 'better-sqlite3';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';

let hasBegun = false;
let steps = 0;

function step(name) {
  if (!hasBegun || ++steps < Number(process.env.KILL_AT_STEP)) return;
  fs.writeSync(2, `Killed after ${name}\n`);
  process.kill(process.pid, 'SIGKILL');
}

function after(owner, method, then = () => step(method)) {
  const real = owner[method];
  owner[method] = function (...args) {
    const result = real.apply(this, args);
    if (result instanceof Promise) return result.finally(() => then(this));
    then(this);
    return result;
  };
}

after(Object.getPrototypeOf(new Sqlite().prepare('SELECT 1')), 'run', ({ source, database }) => {
  hasBegun ||= source.includes('INTO leases');
  if (!database.inTransaction) step('commit');
});
for (const method of ['_write', '_writev']) after(Socket.prototype, method, (to) => to.remotePort && step('packet'));
for (const method of ['renameSync', 'mkdirSync']) after(fs, method);
const handle = await fs.promises.open(import.meta.filename);
for (const method of ['write', 'writev', 'appendFile']) after(Object.getPrototypeOf(handle), method);
await handle.close();
syncBuiltinESMExports();
