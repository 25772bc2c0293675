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

/** What Perch is prepared to read. Each is far above real use, and docs/submit-language.md states them. */
export const limits = {
  /** Bytes in a submit file, an included file or an item file. */
  fileBytes: 64 * 1024 * 1024,
  /** `if` inside `if`. */
  conditionalDepth: 63,
  /** Files that include one another. */
  includeDepth: 19,
  /** Includes in all, which bounds a file that includes another many times over. */
  includes: 1000,
  /** Macros that refer to macros. */
  macroDepth: 200,
  /** Macro references replaced in one value. */
  macroSteps: 100_000,
  /** Characters in one expanded value. */
  valueLength: 4 * 1024 * 1024,
  queueStatements: 100_000,
  jobs: 10_000_000,
  /** How long a command that the user agreed to may run. */
  commandSeconds: 300,
} as const;
