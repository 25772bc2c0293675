// JOB_TRANSFORM_NAMES. HTCondor runs a transform as often as the list names it, so a text that is read twice must add
// its names only once. They stand in a macro of the text's own, which joins the list if it is not yet defined.
import type { Settings } from '../../pool/settings.ts';
import type { Command, SubmitDocument } from '../../submit/document.ts';
import { splitWords } from '../../submit/lines.ts';
import { sameName, type Edit, type Range } from '../../text.ts';

export const NAMES = 'JOB_TRANSFORM_NAMES';

export const listMacro = (stamp: string): string => `ROUTES_${stamp}`;
export const isListMacro = (name: string): boolean => /^ROUTES_\d/i.test(name);

export interface Guard {
  macro: string;
  /** From `if` to `endif`. */
  range: Range;
  listing: Command;
}

export function guardsIn({ statements }: SubmitDocument): Guard[] {
  return statements.flatMap((opening, at) => {
    const [listing, closing] = [statements[at + 1], statements[at + 2]];
    const macro = opening.kind === 'if' && /^!\s*defined\s+(\w+)$/i.exec(opening.condition)?.[1];
    if (!macro || listing?.kind !== 'command' || closing?.kind !== 'endif') return [];
    const isListing = sameName(`${listing.name} = ${listing.value}`, listingLine(macro));
    return isListing ? [{ macro, listing, range: { from: opening.range.from, to: closing.range.to } }] : [];
  });
}

const listingLine = (macro: string): string => `${NAMES} = $(${NAMES}) $(${macro})`;

function guardedList({ eol }: SubmitDocument, macro: string, names: readonly string[]): string {
  return [`if ! defined ${macro}`, `  ${listingLine(macro)}`, 'endif', `${macro} = ${names.join(' ')}`].join(eol);
}

/** The assignment that spells out the last names of a list. */
export function lastListing(settings: Settings, list: string): Command | undefined {
  const last = settings.get(list)?.assignments.at(-1);
  const guard = guardsIn(settings.document).find(({ listing }) => listing === last);
  return (guard && settings.get(guard.macro)?.assignments.at(-1)) ?? last;
}

/** Macros that are empty here stay at the front: they stand for the pool's own rules. */
export function nameEdits(settings: Settings, names: readonly string[], newMacro?: string): Edit[] {
  const { document } = settings;
  const setting = settings.get(NAMES);
  if (!setting) return names.length && newMacro ? [append(document, guardedList(document, newMacro, names))] : [];
  if (settings.list(NAMES).join() === names.join()) return [];
  const guards = guardsIn(document).filter(({ listing }) => setting.assignments.includes(listing));
  const definitions = guards.flatMap(({ macro }) => settings.get(macro)?.assignments ?? []);
  if (names.length && setting.assignments.length === 1 && definitions.length) {
    const { range, name } = definitions.at(-1)!;
    return [{ ...range, insert: `${name} = ${names.join(' ')}` }];
  }

  const macrosIn = (text: string): string[] => splitWords(text).filter((word) => /^\$\(\w+\)$/.test(word));
  const isOwn = (macro: string): boolean => sameName(macro, `$(${NAMES})`);
  const outside = [
    ...macrosIn(setting.assignments[0]!.value).filter(isOwn),
    ...macrosIn(setting.raw).filter((macro) => !isOwn(macro) && !settings.value(macro.slice(2, -1))),
  ];
  const last = setting.assignments.at(-1)!;
  const onlyAdds = outside.length > 0 && outside.every(isOwn);
  const macro = guards.at(-1)?.macro ?? newMacro;
  const written =
    onlyAdds && macro && sameName(last.name, NAMES)
      ? guardedList(document, macro, names)
      : `${last.name} = ${[...outside, ...names].join(' ')}`.trimEnd();
  // A pool's own text names its lists without their guards. Once spelled out, they would be lines that do nothing.
  const spelledOut = macrosIn(setting.raw)
    .map((each) => each.slice(2, -1))
    .filter(isListMacro)
    .flatMap((name) => settings.get(name)?.assignments ?? []);
  return [...new Set([...setting.assignments, ...definitions, ...spelledOut])].map((each) => {
    const { range } = guards.find(({ listing }) => listing === each) ?? each;
    return each === last && (names.length || !onlyAdds)
      ? { ...range, insert: written }
      : paragraphRemoval(document, range);
  });
}

// Edits that leave one blank line between the parts of a configuration.

export function paragraphRemoval({ text }: SubmitDocument, { from, to }: Range): Edit {
  return { from, to: to + /^(?:[ \t]*\r?\n){0,2}/.exec(text.slice(to))![0].length, insert: '' };
}

export function append({ text, eol }: SubmitDocument, paragraph: string): Edit {
  const end = text.trimEnd().length;
  return { from: end, to: text.length, insert: `${end ? eol + eol : ''}${paragraph}${eol}` };
}
