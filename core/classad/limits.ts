export const classAdLimits = {
  /** Brackets, calls and prefix operators inside one another. A chain such as `a || b || c` is not nesting. */
  nesting: 500,
  /** Attributes that refer to attributes. This one is HTCondor's own, and is how it ends a circle. */
  references: 400,
  /** The work of one evaluation: a step is a node, a list item, a regular expression move or a few characters. */
  steps: 5_000_000,
  /** Characters in a string that a function makes. */
  stringLength: 1_000_000,
} as const;

/** Ends a whole evaluation with `error`. `reason` is set when the cause is Perch's limit and not HTCondor's rule. */
export class Abandoned {
  readonly reason: string | undefined;

  constructor(reason?: string) {
    this.reason = reason;
  }
}

export function checkStringLength(length: number): void {
  if (length <= classAdLimits.stringLength) return;
  throw new Abandoned(`it makes a text of more than ${classAdLimits.stringLength.toLocaleString('en')} characters`);
}
