import type { Rule } from '../../../core/builders/policy/rule.ts';

export interface SentenceProps<Shown extends Rule> {
  rule: Shown;
  /** For a text field, which is marked by what this throws. */
  type: (rule: Rule) => void;
  choose: (rule: Rule) => void;
}
