import type { Writable } from 'node:stream';
import type { Client } from 'ssh2';

/** ssh2 writes each packet in three pieces, and each would cost a system call. Call it after `connect`. */
export function batchWrites(client: Client): void {
  const socket = (client as Client & { _sock: Writable })._sock;
  const { write } = socket;
  socket.write = function (this: Writable, ...args: Parameters<Writable['write']>): boolean {
    if (!this.writableCorked) {
      this.cork();
      process.nextTick(() => this.uncork());
    }
    return write.apply(this, args);
  } as Writable['write'];
}
