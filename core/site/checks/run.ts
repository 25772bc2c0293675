import { runChecks } from '../../checks/run.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { readSettings } from '../settings.ts';
import { listedTwice, notDefined, notListed } from './name-lists.ts';
import { oldSyntax, severalBlocks } from './old-syntax.ts';
import { wholeArguments } from './rank-arguments.ts';
import { requirementsMacro } from './requirements-macro.ts';
import { writtenTransforms } from './source.ts';
import { undefinedMarker } from './undefined-marker.ts';
import { unreadableRule } from './unreadable.ts';
import { wrappedLines } from './wrapped.ts';

export const siteRules = [
  listedTwice,
  notListed,
  notDefined,
  severalBlocks,
  oldSyntax,
  requirementsMacro,
  undefinedMarker,
  wholeArguments,
  unreadableRule,
  wrappedLines,
];

/** What is wrong with hand-written configuration, in the order of the text. */
export function checkRules(text: string, version: string): Diagnostic[] {
  const settings = readSettings(text, version);
  const subject = { doc: settings.document, settings, transforms: writtenTransforms(settings) };
  // The problems are not copied, since a check that expands a value can add to them.
  return runChecks(siteRules, subject, settings.problems).sort((a, b) => a.range.from - b.range.from);
}
