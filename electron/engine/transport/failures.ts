import type { SshConnection } from '../../../core/connection.ts';
import { hasCode, PerchError, type ErrorCode } from '../../../core/errors.ts';
import { fileError } from '../workspace/file-errors.ts';

/** The status of a program that could not be started, as a shell gives it. */
export const NOT_STARTED = 127;

export function cancelled(message: string = 'Cancelled.'): PerchError {
  return new PerchError('cancelled', message);
}

export function changedMeanwhile(path: string): PerchError {
  return new PerchError('file-changed', `${path} changed while it was being copied. Try again once it is complete.`);
}

export function stopIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw cancelled();
}

/** For `catch`: turns a file system's error into a sentence that names the file and where it is. */
export function explainFor(path: string, place?: string): (error: unknown) => never {
  return (error) => {
    throw (error as NodeJS.ErrnoException).code === 'ABORT_ERR' ? cancelled() : fileError(error, path, 'use', place);
  };
}

/** For `catch`: passes over these failures, and no other. */
export function ignoring(...codes: ErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

/** For `catch`, after `explainFor`. */
export const undefinedIfMissing = ignoring('file-missing');

/** For `catch`: passes over any failure but a lost line, which says nothing of what was asked. */
export function unlessLost(error: unknown): undefined {
  if (hasCode(error, 'connection-lost')) throw error;
}

export function needsUser({ host }: SshConnection): PerchError {
  return new PerchError('login-needed', `Connect to ${host} to log in.`);
}
