import type { AnyAuthMethod, BaseAgent, ParsedKey, SignCallback, SigningRequestOptions } from 'ssh2';
import { PerchError } from '../../../../core/errors.ts';
import type { Challenges } from './challenges.ts';
import type { Identity } from './identities.ts';
import type { Hop } from './route.ts';
import { loadSsh2 } from './ssh2.ts';

/** Carries on with work that may wait for the user, and ends the login if it fails. */
export type Continue = <Value>(work: Promise<Value>, then: (value: Value) => void) => void;

/** Chooses what to offer one server next, from what it says it would still take. It outlasts a server that hangs up. */
export class Authentication {
  readonly #hop: Hop;
  readonly #challenges: Challenges;
  readonly #identities: readonly Identity[];
  /** Refused by the server, or declined by their agent. */
  readonly #spent = new Set<Identity>();
  #spentBefore = 0;
  #signers = new Set<Identity>();
  #offered: Identity | undefined;
  #last: AnyAuthMethod['type'] = 'none';
  #asksNothing = false;

  constructor(hop: Hop, identities: readonly Identity[], challenges: Challenges) {
    this.#hop = hop;
    this.#identities = identities;
    this.#challenges = challenges;
  }

  /** The server may now be waiting for a tap on a phone. */
  get mayAwaitApproval(): boolean {
    return this.#last === 'password' || this.#last === 'keyboard-interactive';
  }

  /** The names of those that the login has used. */
  get passphrases(): string[] {
    return [...this.#signers].flatMap(({ passphrase }) => passphrase ?? []);
  }

  /** After a hang-up: whether keys used up the server's tries, so that a new attempt would get further. */
  ranOutOfTries(): boolean {
    if (this.#last === 'agent' && !this.#signers.has(this.#offered!)) this.#spent.add(this.#offered!);
    const hasNewlySpent = this.#spent.size > this.#spentBefore;
    this.#spentBefore = this.#spent.size;
    return hasNewlySpent;
  }

  /** `allowed` is null at the start. `wasAccepted` means that the last offer was right but is not enough. */
  async next(allowed: readonly string[] | null, wasAccepted: boolean, whenDone: Continue): Promise<AnyAuthMethod> {
    const username = this.#hop.user;
    if (!allowed) this.#signers = new Set();
    // After an agent's key, ssh2 does not pass on what else the server wants. An empty offer has it say so again.
    if (!allowed || (this.#last === 'agent' && this.#signers.has(this.#offered!))) {
      return this.#offer({ type: 'none', username });
    }
    if (this.#last === 'agent') this.#spent.add(this.#offered!);
    else if (wasAccepted) await this.accepted();
    else if (this.#last === 'keyboard-interactive' && !this.#challenges.wasAsked) this.#asksNothing = true;
    else if (this.mayAwaitApproval) await this.#challenges.refused();

    const identity = this.#identities.find((each) => !this.#spent.has(each) && !this.#signers.has(each));
    if (identity && allowed.includes('publickey')) {
      this.#offered = identity;
      const agent = this.#agentFor(identity, await identity.publicKey(), whenDone);
      return this.#offer({ type: 'agent', username, agent });
    }
    if (this.#hop.keyFile && this.#spent.size) throw this.#keyRefused(allowed);

    this.#challenges.begin();
    // Where a server has both, only this one can carry a second factor.
    if (allowed.includes('keyboard-interactive') && !this.#asksNothing) {
      return this.#offer({
        type: 'keyboard-interactive',
        username,
        prompt: (name, instructions, _language, challenges, finish) =>
          whenDone(this.#challenges.answer(`${name}\n${instructions}`, challenges), (answers) => {
            this.#challenges.sent();
            finish(answers);
          }),
      });
    }
    if (allowed.includes('password')) {
      return this.#offer({ type: 'password', username, password: await this.#challenges.password() });
    }
    throw this.#identities.length && allowed.includes('publickey')
      ? this.#keyRefused(allowed)
      : this.#unsupported(allowed);
  }

  async accepted(): Promise<void> {
    if (this.mayAwaitApproval) await this.#challenges.accepted();
  }

  #offer(method: AnyAuthMethod): AnyAuthMethod {
    this.#last = method.type;
    return method;
  }

  /** Every key goes as an agent's only one, since that is how ssh2 lets a signature take its time. */
  #agentFor(identity: Identity, key: ParsedKey, whenDone: Continue): BaseAgent {
    const agent: BaseAgent = Object.create(loadSsh2().BaseAgent.prototype);
    agent.getIdentities = (done) => done(undefined, [key]);
    agent.sign = ((_key: unknown, data: Buffer, options: SigningRequestOptions, done: SignCallback) =>
      whenDone(identity.sign(data, options), (signature) => {
        if (!signature) return done(new Error('The agent declined to sign.'));
        this.#signers.add(identity);
        done(undefined, signature);
      })) as BaseAgent['sign'];
    return agent;
  }

  #keyRefused(allowed: readonly string[]): PerchError {
    const { host, user, keyFile } = this.#hop;
    return new PerchError(
      'key-refused',
      `${host} did not accept ${keyFile ? `the key ${keyFile}` : 'any of your keys'} for ${user}. Check the user name, and that the key’s public half is in ~/.ssh/authorized_keys there.`,
      `Offered: ${this.#identities.map(({ name }) => name).join(', ')}\nIt takes: ${allowed.join(', ')}`,
    );
  }

  #unsupported(allowed: readonly string[]): PerchError {
    const advice = allowed.includes('publickey')
      ? 'does not take passwords. Choose a key file for this connection'
      : allowed.some((method) => method.startsWith('gssapi'))
        ? 'wants Kerberos. Have this connection use the system’s ssh'
        : 'wants a way of logging in that Perch does not have. Ask its administrator to allow a key';
    return new PerchError('login-unsupported', `${this.#hop.host} ${advice}.`, `It takes: ${allowed.join(', ')}`);
  }
}
