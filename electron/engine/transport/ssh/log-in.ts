import type { AuthHandlerMiddleware, ClientChannel, VerifyCallback } from 'ssh2';
import { PerchError } from '../../../../core/errors.ts';
import { addressInWords } from '../../../../core/connection.ts';
import type { Authentication, Continue } from './authentication.ts';
import { batchWrites, loadSsh2 } from './ssh2.ts';
import type { HostKeyCheck } from './host-key.ts';
import { Line } from './line.ts';
import { networkFailure } from './failures.ts';
import type { Hop } from './route.ts';
import type { Ask } from './secrets.ts';

export interface Patience {
  /** For each reply during the login. The time that the user takes does not count. */
  replyMs: number;
  /** Between signs of life; three unanswered ones mean that the line is lost. */
  keepAliveMs: number;
}

export interface Login {
  hop: Hop;
  hostKey: HostKeyCheck;
  authentication: Authentication;
  ask: Ask;
  patience: Patience;
}

export const USUAL_PATIENCE: Patience = { replyMs: 20_000, keepAliveMs: 15_000 };

/** How many times the usual wait a server gets while it may be waiting for a phone. */
const APPROVAL_FACTOR = 6;
const MOST_ATTEMPTS = 4;

/** A server hangs up on a slow user, or after too many keys. Nothing is typed or refused twice in the next attempt. */
export async function logIn(login: Login, jump?: Line): Promise<Line> {
  for (let attempts = 0; attempts < MOST_ATTEMPTS; attempts++) {
    const line = await attempt(login, jump, jump && (await tunnel(jump, login)));
    if (line) return line;
  }
  throw networkFailure(login.hop, new Error('It did not wait for the answer, or was offered too many keys.'));
}

async function tunnel(jump: Line, { hop, patience }: Login): Promise<ClientChannel> {
  const timer = setTimeout(() => jump.lose('No reply.'), patience.replyMs);
  try {
    return await jump.request<ClientChannel>((done) =>
      jump.client.forwardOut('127.0.0.1', 0, hop.host, hop.port, done),
    );
  } catch (error) {
    const message = `The jump host ${jump.host} let you in, but did not reach ${addressInWords(hop)}. Check that name and port, and that the jump host allows forwarding.`;
    throw new PerchError('jump-failed', message, (error as Error).message);
  } finally {
    clearTimeout(timer);
  }
}

/** Undefined where the server hung up and another attempt would get further. */
function attempt(login: Login, jump: Line | undefined, sock: ClientChannel | undefined): Promise<Line | undefined> {
  const { hop, hostKey, authentication, ask, patience } = login;
  const client = new (loadSsh2().Client)();
  const { promise, resolve, reject } = Promise.withResolvers<Line | undefined>();
  let phase: 'logging-in' | 'open' | 'ended' = 'logging-in';
  let pending: Promise<unknown> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let trustedKey: Buffer | undefined;

  function fail(error: Error & { level?: string }): void {
    // ssh2 goes on to the next offer.
    if (error.level === 'agent') return;
    if (phase === 'open' && error instanceof PerchError) client.destroy();
    if (phase !== 'logging-in') return;
    phase = 'ended';
    clearTimeout(timer);
    client.end().destroy();
    if (pending) pending.then(() => resolve(undefined), reject);
    else if (error instanceof PerchError) reject(error);
    else if (/too many authentication failures/i.test(error.message) && authentication.ranOutOfTries())
      resolve(undefined);
    else reject(networkFailure(hop, error));
  }

  function awaitReply(): void {
    if (phase !== 'logging-in') return;
    const limit = patience.replyMs * (authentication.mayAwaitApproval ? APPROVAL_FACTOR : 1);
    timer = setTimeout(fail, limit, Object.assign(new Error(`No reply in ${limit / 1000} s.`), { code: 'ETIMEDOUT' }));
  }

  const whenDone: Continue = (work, then) => {
    clearTimeout(timer);
    pending = work;
    work
      .finally(() => (pending = undefined))
      .then((value) => {
        awaitReply();
        if (phase !== 'ended') then(value);
      })
      .catch(fail);
  };

  // A server renews its session keys after so many bytes or hours, and ssh2 then survives only an immediate answer.
  function hostVerifier(offered: Buffer, verify: VerifyCallback): void {
    if (trustedKey) return verify(offered.equals(trustedKey));
    whenDone(hostKey.verify(offered, ask), () => {
      trustedKey = Buffer.from(offered);
      verify(true);
    });
  }

  const authHandler: AuthHandlerMiddleware = (allowed, wasAccepted, offer) =>
    whenDone(authentication.next(allowed, wasAccepted, whenDone), offer);

  client.on('error', fail);
  client.on('close', () => fail(new Error('The connection closed.')));
  client.on('change password', () => {
    const message = `Your password on ${hop.host} has expired. Change it by logging in with a terminal, then connect again.`;
    fail(new PerchError('password-expired', message));
  });
  client.on('ready', () => {
    phase = 'open';
    clearTimeout(timer);
    const line = new Line(client, hop.host, jump);
    // A keychain that fails costs only another prompt next time.
    void authentication
      .accepted()
      .catch(() => {})
      .then(() => resolve(line));
  });
  client.connect({
    host: hop.host,
    port: hop.port,
    sock,
    username: hop.user,
    readyTimeout: 0,
    keepaliveInterval: patience.keepAliveMs,
    keepaliveCountMax: 3,
    algorithms: { cipher: preferring(['aes128-gcm@openssh.com']), serverHostKey: preferring(hostKey.algorithms) },
    hostVerifier,
    authHandler,
  });
  client.setNoDelay(true);
  batchWrites(client);
  awaitReply();
  return promise;
}

/** ssh2 applies these in order, and won't prepend what is in its list already. */
function preferring<Name extends string>(names: Name[]): Record<'remove' | 'prepend' | 'append', Name[]> {
  return { remove: names, prepend: names, append: [] };
}
