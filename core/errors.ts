/** A failure that the user can act on: a stable code for programs, and a sentence that says what to do. */
export class PerchError extends Error {
  readonly code: string;
  /** What the outside tool said, for those who want it. */
  readonly detail: string | undefined;

  constructor(code: string, message: string, detail?: string) {
    super(message);
    this.code = code;
    this.detail = detail;
  }
}

/** An error as it crosses between processes. */
export interface Failure {
  code: string;
  message: string;
  detail?: string;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof PerchError) return { code: error.code, message: error.message, detail: error.detail };
  const message = error instanceof Error ? error.message : String(error);
  return { code: 'unexpected', message, detail: error instanceof Error ? error.stack : undefined };
}
