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
