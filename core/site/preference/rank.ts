// A machine's RANK as a list of terms. Changing one leaves every byte of the others.
import {
  joinParts,
  problemWith,
  readExpression,
  replaceParts,
  textOf,
  type Unreadable,
} from '../../classad/expression-text.ts';
import { operandsOf } from '../../classad/shape.ts';
import { PerchError } from '../../errors.ts';
import type { Edit } from '../../text.ts';
import { changeSettings, expressionWithoutMacros, writtenValue } from '../change-settings.ts';
import { readSettings, type Settings } from '../settings.ts';
import { favourIn, type Favour } from './favour.ts';

export interface RankTerm {
  text: string;
  subtracted: boolean;
  favour: Favour | undefined;
}

/** The text as a machine reads it. */
export const machineSettings = (text: string, version?: string): Settings => readSettings(text, version, 'STARTD');

export function readRankTerms(settings: Settings): RankTerm[] | Unreadable {
  const source = readExpression(writtenValue(settings, 'RANK'));
  if ('problem' in source) return source;
  return operandsOf(source.root, '+').map(({ expr, subtracted }) => {
    const text = textOf(source, expr);
    const term = subtracted ? undefined : expressionWithoutMacros(text);
    return { text, subtracted, favour: term && favourIn(term) };
  });
}

/** An empty text removes the term, and an index past the end adds one. */
export function setRankTerm(settings: Settings, index: number, text: string): Edit[] {
  const source = readExpression(writtenValue(settings, 'RANK'));
  if ('problem' in source) throw new PerchError('bad-preference', `Correct RANK in the text first. ${source.problem}`);
  const problem = problemWith(text);
  if (problem) throw new PerchError('bad-preference', problem);
  const part = operandsOf(source.root, '+')[index];
  const rank = part ? replaceParts(source, '+', new Map([[part.expr, text]])) : joinParts([source.text, text], '+');
  return changeSettings(settings, { RANK: rank || undefined });
}
