// A value is a number or a word that Perch reads from each run's results.

export const picks = ['first', 'last', 'min', 'max'] as const;
export type ValuePick = (typeof picks)[number];

export const pickWords: Record<ValuePick, string> = { first: 'first', last: 'last', min: 'least', max: 'greatest' };

export const decimalMarks = ['comma', 'point'] as const;
export type DecimalMark = (typeof decimalMarks)[number];

/** Which lines of a file hold a value. Each pattern is a regular expression for one line. */
export interface Search {
  /** Its first group is the value. */
  pattern: string;
  /** Only the first match after each line that matches this counts. */
  after?: string;
  /** Only the rows of the table below each line that matches this count. */
  under?: string;
  /** Settles what 1,234 is, where the file does not show it. */
  decimal?: DecimalMark;
}

export interface ValueRule extends Search {
  name: string;
  pick: ValuePick;
  /** In the job's folder. `output` is its standard output, and `error` its standard error. */
  file: string;
}

/** What a rule found in one run, with the line that holds it. It is a number where it reads as one. */
export type Reading = { value: number | string; line: string } | { value: null; why: string };

export const lacking = (why: string): Reading => ({ value: null, why });
