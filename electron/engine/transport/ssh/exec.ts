import { addAbortListener } from 'node:events';
import type { ClientCallback, ClientChannel } from 'ssh2';
import { PerchError } from '../../../../core/errors.ts';
import { cancelled, stopIfCancelled } from '../failures.ts';
import { takeOutput, type RunOptions, type RunResult } from '../transport.ts';
import type { Line } from './line.ts';
import { afterMark } from './remote-command.ts';

const TRIES = 4;

/** Runs a command line that prints the start mark, on a channel of its own. */
export async function execute(line: Line, command: string, options: RunOptions = {}): Promise<RunResult> {
  stopIfCancelled(options.signal);
  let channel: ClientChannel | undefined;
  let watching: Disposable | undefined;
  try {
    return await line.request<RunResult>((done) => {
      watching = options.signal && addAbortListener(options.signal, () => done(cancelled()));
      start(line, command, (error, opened) => {
        if (error) return done(refusal(line, error));
        channel = opened;
        if (options.signal?.aborted) return stop(opened);
        collect(opened, options).then((result) => done(undefined, result), done);
      });
    });
  } catch (error) {
    if (channel) stop(channel);
    options.stdout?.destroy();
    throw error;
  } finally {
    watching?.[Symbol.dispose]();
  }
}

/** A busy sshd still counts the channels that have just closed, and so refuses a new one. Nothing has run by then. */
function start(line: Line, command: string, done: ClientCallback, tries: number = TRIES): void {
  line.client.exec(command, (error, opened) => {
    const wasNotOpened = error && 'reason' in error;
    if (wasNotOpened && tries > 1 && line.isOpen) start(line, command, done, tries - 1);
    else done(error, opened);
  });
}

async function collect(channel: ClientChannel, options: RunOptions): Promise<RunResult> {
  let unmarked = '';
  const keep = (said: string): void => void (unmarked += said);
  const ended = new Promise<number>((resolve) => channel.on('close', (status?: number) => resolve(status ?? 255)));
  // Left open by the reader, since the exit status may come after the last byte.
  const output = channel.iterator({ destroyOnReturn: false });
  if (options.stdin) channel.write(options.stdin);
  channel.end();
  const [status, stdout, stderr] = await Promise.all([
    ended,
    takeOutput(afterMark(output, keep), options.stdout),
    takeOutput(afterMark(channel.stderr, keep)),
  ]);
  return { status, stdout, stderr: unmarked + stderr };
}

function stop(channel: ClientChannel): void {
  // ssh2's own `signal` sends nothing once the input has ended, so the program is left to meet a closed output.
  channel.close();
  channel.resume();
}

function refusal({ host }: Line, error: Error): PerchError {
  const message = `${host} would not start a program for you. Try again, or ask its administrator whether your account may run commands.`;
  return new PerchError('command-refused', message, error.message);
}
