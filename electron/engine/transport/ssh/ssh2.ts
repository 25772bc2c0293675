import { createRequire } from 'node:module';
import type { Writable } from 'node:stream';
import type * as Ssh2 from 'ssh2';

interface SftpChannel {
  push(data: Buffer | null): void;
}

/** The start of a server's first SFTP packet after its length: "version", 3. */
const VERSION_3 = Buffer.from([2, 0, 0, 0, 3]);
const LENGTH_BYTES = 4;

let loaded: typeof Ssh2 | undefined;

/** ssh2 is slow to load, and most commands never need it. */
export function loadSsh2(): typeof Ssh2 {
  if (loaded) return loaded;
  const require = createRequire(import.meta.url);
  skipProfileOutput(require('ssh2/lib/protocol/SFTP.js').SFTP.prototype);
  return (loaded = require('ssh2') as typeof Ssh2);
}

/**
 * sshd starts its SFTP server through the login shell, so a profile that prints comes before the first packet.
 * ssh2 would take that text for a length, and has no hook for it.
 */
function skipProfileOutput(prototype: SftpChannel): void {
  const { push } = prototype;
  const heard = new WeakMap<SftpChannel, Buffer>();
  prototype.push = function (data) {
    if (!data) return push.call(this, data);
    const all = Buffer.concat([heard.get(this) ?? Buffer.alloc(0), data]);
    const at = all.indexOf(VERSION_3, LENGTH_BYTES);
    if (at < 0) return void heard.set(this, all);
    this.push = push;
    this.push(all.subarray(at - LENGTH_BYTES));
  };
}

/** ssh2 writes each packet in three pieces, and each would cost a system call. Call it after `connect`. */
export function batchWrites(client: Ssh2.Client): void {
  const socket = (client as Ssh2.Client & { _sock: Writable })._sock;
  const { write } = socket;
  socket.write = function (this: Writable, ...args: Parameters<Writable['write']>): boolean {
    if (!this.writableCorked) {
      this.cork();
      process.nextTick(() => this.uncork());
    }
    return write.apply(this, args);
  } as Writable['write'];
}
