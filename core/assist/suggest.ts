import { commandTable } from '../submit/command-table.ts';
import { commandKey } from '../submit/commands.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { sameName } from '../text.ts';
import { attributeHelp, helpIn, jobAttributeHelp, macroFunctionHelp, macroHelp } from './glossary.ts';
import type { Place } from './place.ts';

export interface Suggestion {
  label: string;
  /** What is typed for it, where that is more than the label. */
  apply?: string;
  info?: string;
  /** Higher comes first among equal matches. */
  boost?: number;
}

const fromGlossary = (glossary: Record<string, string>): Suggestion[] =>
  Object.entries(glossary).map(([label, info]) => ({ label, info, boost: 1 }));

/** The file's own macros and row variables. */
function ownMacros(doc: SubmitDocument): Suggestion[] {
  return doc.statements.flatMap((statement): Suggestion[] => {
    if (statement.kind === 'queue') return statement.variables.map((label) => ({ label, boost: 3 }));
    if (statement.kind !== 'command' || statement.key.startsWith('my.')) return [];
    return [
      { label: statement.name, info: statement.value.slice(0, 200), boost: commandTable.has(statement.key) ? -1 : 2 },
    ];
  });
}

function candidates(doc: SubmitDocument, place: Place, poolAttributes: readonly string[]): Suggestion[] {
  const next = doc.text.slice(place.to, place.to + 40);
  switch (place.kind) {
    case 'command':
      return [...commandTable.values()].map(({ name, help }, index) => ({
        label: name,
        apply: /^[ \t]*=/.test(next) ? name : `${name} = `,
        info: help,
        boost: -Math.min(index / 4, 99),
      }));
    case 'macro':
      return [...ownMacros(doc), ...fromGlossary(macroHelp)].map((each) =>
        /^[),:]/.test(next) ? each : { ...each, apply: `${each.label})` },
      );
    case 'macro-function':
      return fromGlossary(macroFunctionHelp).map((each) =>
        next.startsWith('(') ? each : { ...each, apply: `${each.label}(` },
      );
    case 'attribute':
      return [
        ...(place.of === 'job' ? [] : [...fromGlossary(attributeHelp), ...poolAttributes.map((label) => ({ label }))]),
        ...(place.of === 'machine' ? [] : fromGlossary(jobAttributeHelp)),
      ];
    case 'value':
      return (commandTable.get(place.command)?.values ?? []).map((label) => ({ label }));
    case 'attribute-value':
      return [];
  }
}

/** What could stand at a place. An attribute's values come from the pool, and are the caller's to add. */
export function suggest(doc: SubmitDocument, place: Place, poolAttributes: readonly string[]): Suggestion[] {
  const groups = Map.groupBy(candidates(doc, place, poolAttributes), ({ label }) => label.toLowerCase());
  return [...groups.values()].map(([first]) => first!);
}

/** A sentence on the word at a place. */
export function explain(doc: SubmitDocument, place: Place): string | undefined {
  const { word } = place;
  if (place.kind === 'command') return commandTable.get(commandKey(word))?.help;
  if (place.kind === 'macro-function') return helpIn(macroFunctionHelp, word);
  if (place.kind === 'attribute') return helpIn(attributeHelp, word) ?? helpIn(jobAttributeHelp, word);
  if (place.kind !== 'macro') return undefined;
  const own = ownMacros(doc).findLast(({ label }) => sameName(label, word));
  if (!own) return helpIn(macroHelp, word);
  return own.info === undefined ? 'A value from the queue statement’s rows.' : `Set in this file to: ${own.info}`;
}
