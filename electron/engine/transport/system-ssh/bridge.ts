import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { Client, ServerChannel, Session } from 'ssh2';
import { loadSsh2 } from '../ssh/ssh2.ts';

export interface Programs {
  /** Starts the system's ssh for a command, or for SFTP without one. */
  start(command?: string): ChildProcessWithoutNullStreams;
  /** Settles once it is known whether ssh's own failure meant a lost line. */
  checkLine(): Promise<void>;
}

/** ssh's status for a failure of its own. */
export const SSH_FAILED = 255;

/**
 * An ssh2 client whose every channel is a run of the system's ssh, so that the rest of Perch needs no second transport.
 * Its server is in this process and listens nowhere: the two are joined in memory.
 */
export async function bridgeTo(programs: Programs): Promise<Client> {
  const { Client, Server } = loadSsh2();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const server = new Server({ hostKeys: [privateKey.export({ type: 'sec1', format: 'pem' })] }, (peer) => {
    peer.on('error', () => {});
    peer.on('authentication', (context) => context.accept());
    peer.on('session', (acceptSession) => {
      const session = acceptSession();
      session.on('exec', (accept, _, { command }) => void relay(session, accept(), programs, command));
      session.on('subsystem', (accept) => void relay(session, accept(), programs));
    });
  });
  const near: Duplex = endJoinedTo(() => far);
  const far: Duplex = endJoinedTo(() => near);
  server.injectSocket(far as Socket);
  const client = new Client();
  const ready = once(client, 'ready');
  client.connect({ sock: near, username: 'perch', algorithms: { cipher: ['aes128-gcm@openssh.com'] } });
  await ready;
  return client;
}

/** ssh2 can't take a reply while it is still sending, as Node's `duplexPair` would have it. Its windows bound the queue. */
function endJoinedTo(other: () => Duplex): Duplex {
  return new Duplex({
    read() {},
    write(chunk: Buffer, _, done) {
      setImmediate(() => other().push(chunk));
      done();
    },
  })
    .on('finish', () => other().destroy())
    .on('close', () => other().destroy());
}

async function relay(session: Session, channel: ServerChannel, programs: Programs, command?: string): Promise<void> {
  const child = programs.start(command);
  session.on('close', () => child.kill());
  channel.pipe(child.stdin);
  child.stdout.pipe(channel, { end: false });
  // SFTP's client has no use for standard error, and ssh2 fails on it.
  if (command === undefined) child.stderr.resume();
  else child.stderr.pipe(channel.stderr);
  const status = await new Promise<number>((resolve) => child.on('close', (code) => resolve(code ?? SSH_FAILED)));
  if (status === SSH_FAILED) await programs.checkLine();
  // Ending the channel would drop what standard error has yet to send.
  await finished(channel.stderr.end(), { readable: false }).catch(() => {});
  channel.exit(status);
  channel.end();
}
