/** Scripts read these from `--json`, and the history stores them, so none is ever renamed. In alphabetical order. */
// prettier-ignore
export const errorCodes = [
  'access-point-full', 'after-queue', 'already-rerun',
  'bad-ads', 'bad-archive', 'bad-argument', 'bad-condition', 'bad-jump', 'bad-limit', 'bad-payload', 'bad-preference', 'bad-rank',
  'bad-rule', 'bad-wait',
  'cancelled', 'cannot-export', 'cannot-save', 'comma-in-folder', 'comma-in-name', 'command-failed',
  'command-refused', 'command-too-long', 'conditional', 'condor-denied', 'condor-failed', 'condor-missing',
  'condor-unconfigured', 'connection-lost', 'connection-moved', 'connection-refused', 'credential-refused',
  'database-newer', 'database-unreadable', 'deck-in-use', 'disk-full',
  'engine-stopped', 'error-directive',
  'file-busy', 'file-changed', 'file-encoding', 'file-exists', 'file-failed', 'file-missing', 'file-too-large',
  'folder-in-place', 'folder-missing', 'folder-moved',
  'has-errors', 'history-busy', 'history-damaged', 'history-full', 'host-key-changed', 'host-key-revoked',
  'host-key-unknown', 'host-unknown', 'host-unreachable',
  'include', 'include-limit', 'input-too-large', 'interrupted',
  'job-limit', 'job-refused', 'jump-failed',
  'key-refused', 'key-unreadable', 'known-host-changed',
  'lease-lost', 'letter-not-in-encoding', 'login-interrupted', 'login-needed', 'login-refused', 'login-unsupported',
  'macro-function', 'macro-limit', 'missing-file',
  'name', 'name-taken', 'no-browser', 'no-collector', 'no-credential', 'no-display', 'no-electron', 'no-host-key',
  'no-jobs', 'no-machines', 'no-permission', 'no-scheduler', 'no-sftp', 'no-terminal', 'not-a-file', 'not-ended',
  'not-here', 'not-in-pool', 'not-lost', 'not-made', 'not-started', 'not-text', 'nothing-failed',
  'original-missing', 'outcome-unknown',
  'password-expired', 'paths-left-behind', 'proxy-command',
  'queue',
  'record-unreadable', 'result-gone', 'result-outside', 'rows-changed', 'rule-attribute', 'rule-expression', 'rule-name', 'runs-commands',
  'scheduler-unknown', 'shell-stuck', 'site-host-key-changed', 'site-syntax', 'ssh-config-unreadable', 'ssh-failed', 'ssh-mismatch',
  'ssh-missing', 'staging-unusable', 'still-active', 'still-sending', 'stopped', 'sweep-cell', 'sweep-empty', 'sweep-limit',
  'sweep-quotes', 'sweep-range', 'sweep-source', 'syntax',
  'template-edited', 'ticket-not-delegated', 'token-failed', 'token-needed', 'too-slow', 'transform-fails',
  'unexpected', 'unknown-connection', 'unknown-job', 'unknown-submission', 'unreadable', 'unreadable-file',
  'unsettled', 'use',
  'workbook', 'would-be-held', 'wrong-call', 'wrong-code', 'wrong-passphrase', 'wrong-password', 'wrong-sender',
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** A failure that the user can act on: a stable code for programs, and a sentence that says what to do. */
export class PerchError<Code extends ErrorCode = ErrorCode> extends Error {
  readonly code: Code;
  /** What the outside tool said, for those who want it. */
  readonly detail: string | undefined;
  readonly link: string | undefined;
  readonly openFile: string | undefined;

  constructor(
    code: NoInfer<Code>,
    message: string,
    detail?: string,
    { link, openFile }: Pick<Failure, 'link' | 'openFile'> = {},
  ) {
    super(message);
    this.code = code;
    this.detail = detail;
    this.link = link;
    this.openFile = openFile;
  }
}

/** An error as it crosses between processes. */
export interface Failure {
  code: ErrorCode;
  message: string;
  detail?: string;
  /** With `token-needed`: the http or https address at which the user signs in. */
  link?: string;
  /** The file that another program has open, where closing it is all that is needed. */
  openFile?: string;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof PerchError) {
    const { code, message, detail, link, openFile } = error;
    return { code, message, detail, ...(link && { link }), ...(openFile && { openFile }) };
  }
  const message = error instanceof Error ? error.message : String(error);
  return { code: 'unexpected', message, detail: error instanceof Error ? error.stack : undefined };
}

/** Whether an error or a `Failure` has one of these codes. A list of plain strings would let a misspelt one through. */
export const hasCode = (error: unknown, ...codes: ErrorCode[]): boolean =>
  codes.some((code) => code === (error as Partial<Failure> | null | undefined)?.code);
