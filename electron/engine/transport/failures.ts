import { PerchError } from '../../../core/errors.ts';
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

const codeOf = (error: unknown): unknown => (error as { code?: unknown }).code;

/** For `catch`: turns a file system's error into a sentence that names the file and where it is. */
export function explainFor(path: string, place?: string): (error: unknown) => never {
  return (error) => {
    throw codeOf(error) === 'ABORT_ERR' ? cancelled() : fileError(error, path, 'use', place);
  };
}

/** For `catch`, after `explainFor`. */
export function undefinedIfMissing(error: unknown): undefined {
  if (codeOf(error) === 'file-missing') return undefined;
  throw error;
}
