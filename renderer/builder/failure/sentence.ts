import type { FailureRule } from '../../../core/forms/failure/rule.ts';

export interface SentenceProps<Shown extends FailureRule> {
  rule: Shown;
  /** For a text field, which is marked by what this throws. */
  type: (rule: FailureRule) => void;
  choose: (rule: FailureRule) => void;
}
