import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pidtree from 'pidtree';
import pidusage from 'pidusage';
import type { Launch } from '../../../core/study/trial/launch.ts';

const KEPT_CHARACTERS = 20_000;
const SAMPLE_MS = 250;
/** A process that has left the tree can hold the pipes open for ever. */
const LAST_OUTPUT_MS = 1000;

export interface Running {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** An open file. */
  stdin: number | undefined;
  signal: AbortSignal;
  onOutput(latest: string): void;
}

export interface Ended {
  exitCode: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
  /** The most that its processes held together; 0 where it ended before the first look. */
  peakBytes: number;
}

function endTree(pid: number): void {
  if (process.platform === 'win32') {
    execFile('taskkill', ['/T', '/F', '/PID', String(pid)], { windowsHide: true }, () => {});
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The whole group has ended.
  }
}

async function memoryOfTree(pid: number): Promise<number> {
  const usage = await pidusage(await pidtree(pid, { root: true }));
  return Object.values(usage).reduce((sum, each) => sum + (each?.memory ?? 0), 0);
}

/** Runs a program to its end, or until `signal` ends it and all that it started. Only the end of its output is kept. */
export async function runProgram({ file, args, windowsVerbatimArguments }: Launch, running: Running): Promise<Ended> {
  const { cwd, env, stdin = 'ignore', signal, onOutput } = running;
  const isWindows = process.platform === 'win32';
  const options = { cwd, env, windowsVerbatimArguments, windowsHide: true, detached: !isWindows };
  const child = spawn(file, args, { ...options, stdio: [stdin, 'pipe', 'pipe'] });
  await once(child, 'spawn');
  const [exited, closed] = [once(child, 'exit'), once(child, 'close')];
  const output = { stdout: '', stderr: '', both: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]!.setEncoding('utf8').on('data', (text: string) => {
      for (const name of [stream, 'both'] as const) output[name] = (output[name] + text).slice(-KEPT_CHARACTERS);
    });
  }
  const stop = (): void => endTree(child.pid!);
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();

  let peakBytes = 0;
  const showing = setInterval(() => onOutput(output.both), SAMPLE_MS);
  while (child.exitCode === null && child.signalCode === null) {
    // A process may end while it is being measured.
    peakBytes = Math.max(peakBytes, await memoryOfTree(child.pid!).catch(() => 0));
    await Promise.race([exited, sleep(SAMPLE_MS)]);
  }
  clearInterval(showing);
  signal.removeEventListener('abort', stop);
  pidusage.clear();
  // HTCondor too ends what a job leaves behind. On Windows the number may be another process's by now.
  if (!isWindows) stop();
  await Promise.race([closed, sleep(LAST_OUTPUT_MS)]);
  child.stdout!.destroy();
  child.stderr!.destroy();
  onOutput(output.both);
  return {
    exitCode: child.exitCode,
    signal: child.signalCode,
    stdout: output.stdout,
    stderr: output.stderr,
    peakBytes,
  };
}
