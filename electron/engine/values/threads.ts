import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { cancelled } from '../transport/failures.ts';
import type { Answer, Tasks } from './reading-thread.ts';

const script = new URL(import.meta.url.endsWith('.ts') ? 'reading-thread.ts' : 'reading-thread.js', import.meta.url);

const MOST_THREADS = 4;
/** Looks are counted, and not time, since the computer may have slept. */
const LOOK_MS = 250;
const LOOKS_AT_ONE_PAGE = 8;
const IDLE_MS = 30_000;

export const TOO_SLOW = 'Its pattern takes too long to match. Avoid a repeat within a repeat, such as (a+)+';

/** `place` is that of the pattern among those of the task. */
export class TooSlow extends Error {
  readonly place: number;

  constructor(place: number) {
    super(TOO_SLOW);
    this.place = place;
  }
}

/** Its message follows the file's name. */
export class FileUnreadable extends Error {}

interface Thread {
  worker: Worker;
  pulse: Int32Array;
  retirement?: NodeJS.Timeout;
}

/** Runs the reading thread's tasks, and ends a thread that a pattern has trapped. */
export class Threads {
  readonly #idle = new Set<Thread>();
  readonly #all = new Set<Thread>();
  readonly #limit = pLimit(MOST_THREADS);
  #isClosed = false;

  run<Task extends keyof Tasks>(task: Task, request: Parameters<Tasks[Task]>[0]): Promise<ReturnType<Tasks[Task]>> {
    return this.#limit(async () => {
      if (this.#isClosed) throw cancelled();
      const thread = this.#take();
      const answer = await this.#ask(thread, { task, request }).catch((error: unknown) => {
        void this.#end(thread);
        throw error;
      });
      if ('isTooSlow' in answer) {
        void this.#end(thread);
        throw new TooSlow(Atomics.load(thread.pulse, 1) - 1);
      }
      thread.worker.unref();
      thread.retirement = setTimeout(() => void this.#end(thread), IDLE_MS).unref();
      this.#idle.add(thread);
      if ('unreadable' in answer) throw new FileUnreadable(answer.unreadable);
      return answer.result as ReturnType<Tasks[Task]>;
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#all].map((thread) => this.#end(thread)));
  }

  #take(): Thread {
    let [thread] = this.#idle;
    if (!thread) {
      const pulse = new Int32Array(new SharedArrayBuffer(8));
      this.#all.add((thread = { pulse, worker: new Worker(script, { workerData: pulse, execArgv: [] }) }));
    }
    this.#idle.delete(thread);
    clearTimeout(thread.retirement);
    thread.worker.ref();
    return thread;
  }

  #ask({ worker, pulse }: Thread, message: object): Promise<Answer> {
    const { promise, resolve, reject } = Promise.withResolvers<Answer>();
    let [beat, looks] = [-1, 0];
    const watch = setInterval(() => {
      looks = Atomics.load(pulse, 1) && Atomics.load(pulse, 0) === beat ? looks + 1 : 0;
      beat = Atomics.load(pulse, 0);
      if (looks >= LOOKS_AT_ONE_PAGE) resolve({ isTooSlow: true });
    }, LOOK_MS);
    const onExit = (): void => reject(cancelled());
    worker.on('message', resolve).on('error', reject).on('exit', onExit).postMessage(message);
    return promise.finally(() => {
      clearInterval(watch);
      worker.off('message', resolve).off('error', reject).off('exit', onExit);
    });
  }

  async #end(thread: Thread): Promise<void> {
    this.#idle.delete(thread);
    this.#all.delete(thread);
    await thread.worker.terminate();
  }
}
