// A line of a deck, cut into what can be picked, what varies already, and the text between.
import { findMacros } from '../../submit/decks/fills.ts';
import type { Range } from '../../text.ts';
import { spotsIn, type Passage, type Spot } from './fields.ts';
import { formatOf } from './formats.ts';
import type { Tie } from './kept.ts';

export interface Piece extends Spot {
  kind: 'text' | 'value' | 'macro';
  /** As the deck has it. */
  text: string;
  /** What fills it: a tie's, or one that is written in the deck. */
  macro?: string;
}

const overlap = (a: Range, b: Range): boolean => a.from < b.to && b.from < a.to;

/** As wide as the macro is once it is filled, so that the fields beside it are where the solver finds them. */
const standIn = (macro: string): string => '0'.padStart(formatOf(macro).width ?? 1);

const measured = (line: string): string =>
  findMacros(line).reduceRight(
    (text, { from, to, text: macro }) => text.slice(0, from) + standIn(macro) + text.slice(to),
    line,
  );

/** `ties` are this line's. */
export function piecesOf({ lines, index }: Passage, ties: readonly Tie[]): Piece[] {
  const line = lines[index]!;
  const written = findMacros(line);
  const piece = (kind: Piece['kind'], spot: Spot, macro?: string): Piece => ({
    ...spot,
    kind,
    text: line.slice(spot.from, spot.to),
    macro,
  });
  const tied = ties.map(({ from, was, now }) => piece('macro', { from, to: from + was.length }, now));
  const macros = written
    .filter((macro) => !tied.some((tie) => overlap(tie, macro)))
    .map(({ from, to, text }) => piece('macro', { from, to }, text));
  const unmeasured = (place: number): number =>
    written.reduce((at, { from, text }) => (at > from ? at + text.length - standIn(text).length : at), place);
  const values = spotsIn({ lines: lines.map((each) => (each.includes('$') ? measured(each) : each)), index })
    .map((spot) => piece('value', { ...spot, from: unmeasured(spot.from), to: unmeasured(spot.to) }))
    .filter((value) => ![...tied, ...macros].some((macro) => overlap(macro, value)));

  const pieces: Piece[] = [];
  let at = 0;
  for (const next of [...tied, ...macros, ...values].sort((a, b) => a.from - b.from)) {
    if (next.from > at) pieces.push(piece('text', { from: at, to: next.from }));
    pieces.push(next);
    at = next.to;
  }
  return at < line.length ? [...pieces, piece('text', { from: at, to: line.length })] : pieces;
}

/** What a click or a selection stands for: the field whose value it is, or else just that text. */
export function pieceAt(pieces: readonly Piece[], { from, to }: Range): Piece | undefined {
  const line = pieces.map(({ text }) => text).join('');
  const text = line.slice(from, to).trim();
  const start = line.indexOf(text, from);
  const pickable = pieces.filter(({ kind }) => kind !== 'text');
  const touched = pickable.filter((each) => overlap(each, { from: start, to: start + Math.max(1, text.length) }));
  if (!text) return touched[0] ?? pickable.find((each) => each.to === from);
  const whole = touched.find((each) => each.macro ?? each.text.trim() === text);
  if (whole) return whole;
  // Part of a line of fixed fields keeps its width too, or all that follows would shift.
  return touched.some(({ fixed }) => fixed)
    ? { kind: 'value', from, to, text: line.slice(from, to), fixed: 'right' }
    : { kind: 'value', from: start, to: start + text.length, text };
}

/** The piece over another stretch of its line, unless that runs into something that varies. */
export function stretched(pieces: readonly Piece[], piece: Piece, range: Range): Piece | undefined {
  const line = pieces.map(({ text }) => text).join('');
  const isFree = !pieces.some((each) => each.macro && !overlap(each, piece) && overlap(each, range));
  const text = line.slice(range.from, range.to);
  return isFree && range.from >= 0 && text ? { ...piece, ...range, text } : undefined;
}
