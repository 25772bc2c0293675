import { createBirpc, type BirpcReturn } from 'birpc';
import { PerchError } from '../../core/errors.ts';
import type { WindowSide, WorkerSide } from './protocol.ts';

const DEADLINE_MS = 20_000;

/** The analysis worker. Past the deadline it is ended, so that no text can keep it busy for good. */
export class Analyst {
  readonly calls: BirpcReturn<WorkerSide, WindowSide>;
  readonly #worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

  constructor(services: WindowSide) {
    this.calls = createBirpc<WorkerSide, WindowSide>(services, {
      post: (message) => this.#worker.postMessage(message),
      on: (listener) => this.#worker.addEventListener('message', ({ data }) => listener(data)),
      timeout: -1,
    });
  }

  get hasEnded(): boolean {
    return this.calls.$closed;
  }

  async withinDeadline<Value>(work: Promise<Value>): Promise<Value> {
    const timer = setTimeout(() => {
      this.#worker.terminate();
      const message = `Checking this file took over ${DEADLINE_MS / 1000} seconds, so Perch stopped. It tries again when you change the text.`;
      this.calls.$close(new PerchError('too-slow', message));
    }, DEADLINE_MS);
    return work.finally(() => clearTimeout(timer));
  }
}
