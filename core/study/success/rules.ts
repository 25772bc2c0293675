// What a job must do besides exiting well. It is kept in comments, so that it travels with the file.
import type { SubmitDocument } from '../../submit/document.ts';
import { markedValues, setMarkedValue } from '../../submit/marked-comments.ts';
import type { Edit } from '../../text.ts';
import { listInWords } from '../../words.ts';

export interface SuccessRules {
  /** A file, or a pattern for one, that must come back and not be empty. */
  file?: string;
  /** Must be printed. `|` separates alternatives, here and in `failureText`. */
  text?: string;
  failureText?: string;
  /** Where to look for both texts, instead of standard output and error. */
  textIn?: string;
}

export type SuccessRule = keyof SuccessRules;

const markers: Record<SuccessRule, string> = {
  file: 'perch-success-file',
  text: 'perch-success-text',
  failureText: 'perch-failure-text',
  textIn: 'perch-text-in',
};

export const phrasesIn = (text: string = ''): string[] =>
  text
    .split('|')
    .map((phrase) => phrase.trim())
    .filter(Boolean);

/** Several comments for a text are alternatives. For a file, the last one holds. */
export function readSuccess(doc: SubmitDocument): SuccessRules {
  const rules: SuccessRules = {};
  for (const rule of Object.keys(markers) as SuccessRule[]) {
    const values = markedValues(doc, markers[rule]);
    const value = rule === 'file' || rule === 'textIn' ? values.at(-1) : values.filter(Boolean).join(' | ');
    if (value) rules[rule] = value;
  }
  return rules;
}

/** An empty value removes the rule. */
export function setSuccess(doc: SubmitDocument, rule: SuccessRule, typed: string): Edit[] {
  // A backslash at the end could join the next line to the comment.
  const value = typed
    .replace(/[\r\n]+/g, ' ')
    .replace(/[\s\\]+$/, '')
    .trim();
  return setMarkedValue(doc, markers[rule], value);
}

export const quotedPhrases = (text: string | undefined): string =>
  listInWords(
    phrasesIn(text).map((phrase) => `"${phrase}"`),
    'or',
  );

export function describeSuccess({ file, text, failureText, textIn = 'its output' }: SuccessRules): string[] {
  return [
    ...(file ? [`A job has failed unless it makes ${file}.`] : []),
    ...(phrasesIn(text).length ? [`A job has failed unless ${textIn} says ${quotedPhrases(text)}.`] : []),
    ...(phrasesIn(failureText).length ? [`A job has failed if ${textIn} says ${quotedPhrases(failureText)}.`] : []),
  ];
}
