import type { FileFix } from '../diagnostic.ts';
import { PerchError, type ErrorCode } from '../errors.ts';
import type { RuleId } from '../rules.ts';

/** Why condor_submit, or a limit, refuses the statement or value being read. It becomes an error on that line. */
export class Refusal extends PerchError<ErrorCode & RuleId> {
  /** The innermost macro whose value was being expanded. */
  macro: string | undefined;
  fileFix: FileFix | undefined;
}

/** Users' text within a message, cut short where it is long. */
export function quoted(text: string): string {
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
}
