import { dismissedRules } from '../../checks/dismissal.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { readSettings } from '../settings.ts';
import { checkNameLists } from './name-lists.ts';
import { checkOldSyntax } from './old-syntax.ts';
import { checkRankArguments } from './rank-arguments.ts';
import { checkRequirementsMacros } from './requirements-macro.ts';
import { writtenTransforms } from './source.ts';
import { checkMarkers } from './undefined-marker.ts';
import { checkReadable } from './unreadable.ts';
import { withWrappedLines } from './wrapped.ts';

/** What is wrong with hand-written configuration, in the order of the text. */
export function checkRules(text: string, version: string): Diagnostic[] {
  const settings = readSettings(text, version);
  const transforms = writtenTransforms(settings);
  const findings = withWrappedLines(text, [
    ...checkNameLists(settings),
    ...checkOldSyntax(settings, transforms),
    ...checkRequirementsMacros(settings, transforms),
    ...checkMarkers(settings, transforms),
    ...checkRankArguments(settings),
    ...checkReadable(settings, transforms),
    // Last, since expanding a value can add to them.
    ...settings.problems,
  ]).sort((a, b) => a.range.from - b.range.from);

  const dismissed = dismissedRules(settings.document);
  let line = 1;
  let counted = 0;
  return findings
    .filter(({ rule, severity }) => severity === 'error' || !dismissed.has(rule))
    .map((finding) => {
      for (; counted < finding.range.from; counted++) if (text[counted] === '\n') line++;
      return { ...finding, line };
    });
}
