import type { Fix } from '../../diagnostic.ts';
import { slipsBetween } from '../../pool/why-not/near-miss.ts';
import type { Command, Queue, Statement, SubmitDocument } from '../../submit/document.ts';
import { wholeLines } from '../../submit/edit.ts';
import type { Range } from '../../text.ts';

/** The commands that `name = value` sets, which leaves out blocks of several lines. */
export function commandsOf(doc: SubmitDocument, ...keys: string[]): Command[] {
  return doc.statements.filter(
    (each): each is Command =>
      each.kind === 'command' && each.block === undefined && (!keys.length || keys.includes(each.key)),
  );
}

export const queuesOf = (doc: SubmitDocument): Queue[] => doc.statements.filter((each) => each.kind === 'queue');

export const written = (doc: SubmitDocument, { from, to }: Range): string => doc.text.slice(from, to);

/** Whether the file takes in text that the rules can't see. */
export const includesText = (doc: SubmitDocument): boolean =>
  doc.statements.some(({ kind }) => kind === 'include' || kind === 'use');

export function replacing(label: string, { from, to }: Range, insert: string): Fix {
  return { label, edits: [{ from, to, insert }] };
}

export function removing(label: string, doc: SubmitDocument, statement: Statement): Fix {
  return replacing(label, wholeLines(doc.text, statement.range), '');
}

/** Each match of a global pattern in part of the file, with its place. */
export function* matchesIn(doc: SubmitDocument, within: Range, pattern: RegExp): Generator<[RegExpExecArray, Range]> {
  for (const match of written(doc, within).matchAll(pattern)) {
    const from = within.from + match.index;
    yield [match, { from, to: from + match[0].length }];
  }
}

const squashed = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');

/** The name that was probably meant. Stricter with short names than `nearMiss`, since a file may invent its own. */
export function meantName(typed: string, names: Iterable<string>): string | undefined {
  const wanted = squashed(typed);
  let best: string | undefined;
  let fewest = wanted.length < 4 ? 1 : wanted.length < 9 ? 2 : 3;
  for (const name of names) {
    const { slips } = slipsBetween(wanted, squashed(name));
    if (slips < fewest) [best, fewest] = [name, slips];
  }
  return best;
}
