// A value is a number or a word that Perch reads from each run's results.

export const picks = ['first', 'last', 'min', 'max'] as const;

export interface ValueRule {
  name: string;
  pick: (typeof picks)[number];
  /** A regular expression for one line, whose first group is the value. */
  pattern: string;
  /** In the job's folder. `output` is its standard output. */
  file: string;
}

/** What a rule found in one run. It is a number where it reads as one. */
export type Reading = { value: number | string; line: number } | { value: null; why: string };
