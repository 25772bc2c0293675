import { runChecks } from '../../checks/run.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { readSettings } from '../../pool/settings.ts';
import { listedTwice, notDefined, notListed } from './name-lists.ts';
import { wholeArguments } from './rank-arguments.ts';
import { writtenTransforms } from './source.ts';
import { oldSyntax, requirementsMacro, severalBlocks, undefinedMarker } from './transforms.ts';
import { unreadableRule, wrappedSettings } from './unreadable.ts';

export const configRules = [
  listedTwice,
  notListed,
  notDefined,
  severalBlocks,
  oldSyntax,
  requirementsMacro,
  undefinedMarker,
  wholeArguments,
  unreadableRule,
  wrappedSettings,
];

/** What is wrong with hand-written configuration, in the order of the text. */
export function checkRules(text: string, version: string): Diagnostic[] {
  const settings = readSettings(text, version);
  const subject = { doc: settings.document, settings, transforms: writtenTransforms(settings) };
  // The problems are not copied, since a check that expands a value can add to them.
  return runChecks(configRules, subject, settings.problems).sort((a, b) => a.range.from - b.range.from);
}
