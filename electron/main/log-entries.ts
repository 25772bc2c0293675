// What goes into the log. A call's payload never does: it may hold a password or the user's text.
import { app } from 'electron';
import type { ConnectionEvents } from '../../core/api/connections.ts';
import type { Submission } from '../../core/study/submission.ts';
import { toFailure, type Failure } from '../../core/errors.ts';
import type { Log } from './log.ts';

export const failureEntry = ({ code, message, detail }: Failure): string =>
  `${code}: ${message}${detail ? `\n${detail}` : ''}`;

/** Gives a listener for the engine's events, which logs each change of a connection's or a submission's state. */
export function logChanges(log: Log): (name: string, payload: unknown) => void {
  const latest = new Map<string, string>();
  const note = (subject: string, state: string, failure?: Failure | null): void => {
    const entry = `${subject} ${state}${failure ? `, ${failureEntry(failure)}` : ''}`;
    if (latest.get(subject) !== entry) log.write(entry);
    latest.set(subject, entry);
  };
  return (event, payload) => {
    if (event === 'connectionChanged') {
      const { name, state } = payload as ConnectionEvents['connectionChanged'];
      note(`connection ${name}`, state.status, 'failure' in state ? state.failure : undefined);
    } else if (event === 'submissionChanged') {
      const { id, state, cluster, jobs, failure } = payload as Submission;
      note(`submission ${id}`, `${state}, cluster ${cluster ?? 'none'}, jobs ${jobs}`, failure);
    }
  };
}

export function logCrashes(log: Log): void {
  process.on('uncaughtExceptionMonitor', (error) => log.write(`main process, ${failureEntry(toFailure(error))}`));
  app.on('render-process-gone', (_event, _contents, { reason }) => log.write(`page ended: ${reason}`));
  app.on('child-process-gone', (_event, { name, type, reason, exitCode }) => {
    if (reason !== 'clean-exit') log.write(`${name ?? type} ended: ${reason}, status ${exitCode}`);
  });
}
