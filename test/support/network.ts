import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { jobFolder, poolCommand } from './testbed.ts';

async function listen(onSocket) {
  const server = createServer({ noDelay: true }, onSocket).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

export async function freePort() {
  const server = await listen();
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A loopback line to `port` that can be slow, be cut, or go silent as a pulled cable does. */
export async function startProxy(port, { roundTripMs = 0 } = {}) {
  const sockets = new Set();
  const later = (work) => (roundTripMs ? setTimeout(work, roundTripMs / 2) : work());
  const relay = (from, to) => {
    sockets.add(from);
    from.on('data', (data) => {
      if (proxy.cutsAt(data)) [from, to].forEach((socket) => socket.destroy());
      else if (!proxy.isSilent) later(() => to.write(data));
    });
    from.on('error', () => {}).on('close', () => later(() => to.destroy()));
  };
  const server = await listen((near) => {
    const far = connect({ host: '127.0.0.1', port, noDelay: true });
    relay(near, far);
    // What is sent after an answer has arrived belongs to the round trip after that answer's.
    const trips = { asked: 0, answered: 0 };
    far.on('data', () => {
      const { asked } = trips;
      later(() => (proxy.roundTrips = trips.answered = asked));
    });
    near.on('data', ({ length }) => {
      const { answered } = trips;
      later(() => (trips.asked = answered + 1));
      proxy.bytesUp += length;
      proxy.onUp?.();
    });
    relay(far, near);
  });
  const proxy = {
    port: server.address().port,
    isSilent: false,
    bytesUp: 0,
    /** How many followed one another on the connection last used. */
    roundTrips: 0,
    /** Asked about each packet, either way. True drops it and cuts its connection. */
    cutsAt: (_packet) => false,
    cut: () => sockets.forEach((socket) => socket.destroy()),
    close() {
      proxy.cut();
      server.close();
    },
  };
  return proxy;
}

export function makeKey({ type = 'ed25519', passphrase = '' } = {}) {
  const file = join(jobFolder(), `id_${type}`);
  execFileSync('ssh-keygen', ['-q', '-t', type, '-N', passphrase, '-f', file]);
  return file;
}

/** Another real sshd in the test bed, with these settings. It does not lock loopback out after failed logins. */
export async function startSshd(settings = [], wantedPort = undefined, env = []) {
  const port = wantedPort ?? (await freePort());
  const pidFile = join(jobFolder(), 'sshd.pid');
  const options = [...settings, 'ListenAddress=127.0.0.1', 'PerSourcePenalties=no', `PidFile=${pidFile}`];
  poolCommand(
    'admin',
    'env',
    ...env,
    '/usr/sbin/sshd',
    '-p',
    String(port),
    ...options.flatMap((option) => ['-o', option]),
  );
  const pid = () => readFileSync(pidFile, { encoding: 'utf8', flag: 'a+' }).trim();
  while (!pid()) await sleep(20);
  return {
    port,
    async stop() {
      poolCommand('admin', 'kill', pid());
      while (pid()) await sleep(20);
      rmSync(pidFile);
    },
  };
}
