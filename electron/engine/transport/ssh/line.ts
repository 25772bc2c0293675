import type { Client } from 'ssh2';
import { PerchError } from '../../../../core/errors.ts';

export type Callback<Value> = (error: Error | null | undefined, value?: Value) => void;

/** A logged-in connection. Every wait on it goes through `guard`, so that none outlasts it. */
export class Line {
  readonly client: Client;
  readonly host: string;
  /** Told once, unless the line was closed on purpose. */
  onLost: ((failure: PerchError) => void) | undefined;
  readonly #waiting = new Set<(failure: PerchError) => void>();
  readonly #jump: Line | undefined;
  #failure: PerchError | undefined;

  /** A line through a jump host shares its fate with the line to that host. */
  constructor(client: Client, host: string, jump?: Line) {
    this.client = client;
    this.host = host;
    this.#jump = jump;
    if (jump) jump.onLost = ({ message }) => this.lose(message);
    client.on('error', (error) => this.lose(error.message));
    client.on('end', () => this.lose());
    client.on('close', () => this.lose());
  }

  get isOpen(): boolean {
    return !this.#failure;
  }

  guard<Value>(work: () => Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      const started = work();
      this.#waiting.add(reject);
      void started.then(resolve, reject).finally(() => this.#waiting.delete(reject));
    });
  }

  /** One of ssh2's calls as a promise. */
  request<Value = void>(send: (callback: Callback<Value>) => void): Promise<Value> {
    return this.guard(
      () => new Promise((resolve, reject) => send((error, value) => (error ? reject(error) : resolve(value as Value)))),
    );
  }

  lose(detail?: string): void {
    if (this.#failure) return;
    const message = `The connection to ${this.host} was lost. Check your network or VPN, then reconnect.`;
    const failure = new PerchError('connection-lost', message, detail);
    this.#failure = failure;
    this.onLost?.(failure);
    for (const reject of this.#waiting) reject(failure);
    this.#waiting.clear();
    this.client.end().destroy();
    this.#jump?.close();
  }

  close(): void {
    this.onLost = undefined;
    this.lose('Perch closed it.');
  }
}
