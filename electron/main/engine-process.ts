import { createBirpc, type BirpcReturn } from 'birpc';
import { utilityProcess } from 'electron';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import type { PromptAnswer } from '../../core/api/connections.ts';
import { fromOutcome, type Outcome } from '../../core/api/outcome.ts';
import { PerchError } from '../../core/errors.ts';
import type { Keychain } from '../engine/transport/ssh/secrets.ts';
import { firstAnswers, question } from './first-answers.ts';
import type { Log } from './log.ts';

export interface EngineSide {
  call(name: string, payload: unknown): Promise<Outcome>;
  close(): Promise<void>;
}

export interface MainSide extends Keychain {
  emit(name: string, payload: unknown): void;
}

const CLOSING_LIMIT_MS = 3000;

/** The engine, in a process of its own so that no transfer slows the window. A call starts it when it is not running. */
export class EngineProcess {
  readonly #home: string;
  readonly #log: Log;
  readonly #services: MainSide;
  readonly #firstAnswers: Promise<Map<string, unknown>>;
  #link: BirpcReturn<EngineSide, MainSide> | undefined;

  constructor(home: string, keychain: Keychain, emit: MainSide['emit'], log: Log) {
    this.#home = home;
    this.#log = log;
    // The engine learns a secret in two ways, from the keychain and from a prompt, and the log is told of both.
    const get = async (name: string): Promise<string | undefined> => {
      const secret = await keychain.get(name);
      log.hide(secret);
      return secret;
    };
    this.#services = { ...keychain, get, emit };
    this.#firstAnswers = firstAnswers(home);
  }

  async call(name: string, payload: unknown): Promise<unknown> {
    if (name === 'answerPrompt') this.#log.hide((payload as { answer: PromptAnswer }).answer?.text);
    const known = await this.#firstAnswers;
    if (known.has(question(name, payload))) return known.get(question(name, payload));
    // From here on the database may change.
    known.clear();
    this.#link ??= this.#start();
    return fromOutcome(await this.#link.call(name, payload));
  }

  async close(): Promise<void> {
    await Promise.race([this.#link?.close(), setTimeout(CLOSING_LIMIT_MS)]);
  }

  #start(): BirpcReturn<EngineSide, MainSide> {
    const child = utilityProcess.fork(join(import.meta.dirname, 'engine.js'), [this.#home], {
      serviceName: 'Perch engine',
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    createInterface(child.stderr!).on('line', (line) => line.trim() && this.#log.write(`engine: ${line}`));
    const link = createBirpc<EngineSide, MainSide>(this.#services, {
      post: (message) => child.postMessage(message),
      on: (listener) => child.on('message', listener),
      timeout: -1,
    });
    child.once('exit', () => {
      this.#link = undefined;
      link.$close(
        new PerchError('engine-stopped', 'Perch’s engine stopped unexpectedly. Your work is kept: try again.'),
      );
    });
    return link;
  }
}
