// The engine's end of the link that engine-process.ts opens.
import { createBirpc } from 'birpc';
import type { PromptAnswer } from '../../core/api/connections.ts';
import { toOutcome } from '../../core/api/outcome.ts';
import type { EngineCalls } from '../../core/api/window.ts';
import type { Host } from '../engine/connections/host.ts';
import { createEngine, type Engine } from '../engine/engine.ts';
import { databaseError } from '../engine/store/database-errors.ts';
import type { EngineSide, MainSide } from './engine-process.ts';

const waitingPrompts = new Map<number, (answer: PromptAnswer) => void>();
let lastPromptId = 0;

const main = createBirpc<MainSide, EngineSide>(
  {
    call: (name, payload) =>
      toOutcome(async () => {
        const calls: EngineCalls = { ...(await engine).calls, answerPrompt };
        try {
          return await (calls[name as keyof EngineCalls] as (payload: unknown) => unknown)(payload);
        } catch (error) {
          throw databaseError(error, host.home);
        }
      }),
    close: async () => (await engine).close(),
  },
  {
    post: (message) => process.parentPort.postMessage(message),
    on: (listener) => process.parentPort.on('message', ({ data }) => listener(data)),
    eventNames: ['emit'],
    timeout: -1,
  },
);

const host: Host = {
  home: process.argv[2]!,
  keychain: { available: main.available, get: main.get, set: main.set },
  emit: (name, payload) => void main.emit(name, payload),
  ask: (prompt) =>
    new Promise((resolve) => {
      waitingPrompts.set(++lastPromptId, resolve);
      host.emit('prompt', { id: lastPromptId, prompt });
    }),
};

async function answerPrompt({ id, answer }: { id: number; answer?: PromptAnswer }): Promise<void> {
  waitingPrompts.get(id)?.(answer);
  waitingPrompts.delete(id);
}

async function startEngine(): Promise<Engine> {
  const started = await createEngine(host);
  started.watch();
  return started;
}

const engine = startEngine();
// A database that won't open is reported to the window by every call, so it must not end the process.
engine.catch(() => {});
