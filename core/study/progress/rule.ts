// The `# perch-progress:` comment, which says where a job prints how far it has got.
import type { SubmitDocument } from '../../submit/document.ts';
import { markedValues, setMarkedValue } from '../../submit/marked-comments.ts';
import type { Edit } from '../../text.ts';
import { readNumber } from '../values/numbers.ts';
import { searchProblem } from '../values/pattern.ts';
import { parseSearch, searchText } from '../values/rules.ts';
import type { Search } from '../values/value.ts';

const MARKER = 'perch-progress';

export interface ProgressRule extends Search {
  file: string;
  /** A number or a macro. Without it, the end is the one that the job prints after the number. */
  end?: string;
}

/** A text says why the comment is no rule. */
export function readProgressRule(doc: SubmitDocument): ProgressRule | string | undefined {
  const [text] = markedValues(doc, MARKER);
  if (text === undefined) return undefined;
  const [, rest = text, end] = /^(.*\S)\s+of\s+(\$\w*\(.+\)|\.?\d[\d.,]*(?:[ed][-+]?\d+)?)$/is.exec(text) ?? [];
  const search = parseSearch(rest);
  if (!search) return String.raw`Write it as "# ${MARKER}: /Step (\d+)/ in output of 500", or pick it again.`;
  return searchProblem(search) ?? { ...search, ...(end && { end }) };
}

export function setProgressRule(doc: SubmitDocument, rule: ProgressRule | undefined): Edit[] {
  return setMarkedValue(doc, MARKER, rule ? searchText(rule) + (rule.end ? ` of ${rule.end}` : '') : '');
}

const NUMBER = String.raw`\d*[.,]?\d+(?:[.,]\d+)*\.?(?:[ed][-+]?\d+)?`;
const withEnd = new RegExp(String.raw`^\s*\+?${NUMBER}\s*(?:(%)|[a-z]{0,5}\s*(?:\/|of|von|sur|de)\s*(${NUMBER}))`, 'i');

/** The end in "45 %", "120 of 5000" or "0.3/2.0", where `text` starts at the number. */
export function printedEnd(text: string, { decimal }: Pick<Search, 'decimal'> = {}): number | null {
  const [, percent, end] = withEnd.exec(text.slice(0, 80)) ?? [];
  return percent ? 100 : end ? readNumber(end, decimal) : null;
}

/** From 0 to 1. A number past its end shows that the end is wrong. */
export function fractionOf(value: number, end: number | null): number | undefined {
  const fraction = end ? value / end : NaN;
  return fraction >= 0 && fraction < 1.01 ? Math.min(1, fraction) : undefined;
}
