// What can be pointed at in a line of a deck, and whether it sits in a field of fixed width.
import type { Range } from '../../text.ts';

/** A value's place. In a fixed field that is the whole field, which may reach past the end of the line. */
export interface Spot extends Range {
  fixed?: 'left' | 'right';
  /** Where that is not the place's own. */
  width?: number;
}

/** A line with some of those around it. */
export interface Passage {
  lines: readonly string[];
  index: number;
}

/** How far above a line its keyword or its like are looked for. */
export const NEIGHBOURS = 40;

const NUMBER = String.raw`[+-]?(?:\d+\.?\d*|\.\d+)(?:[eEdD][+-]?\d+)?`;
/** Nastran and Fortran may leave out the E, as in 2.1+5. */
const SHORT_NUMBER = String.raw`[+-]?(?:\d+\.\d*|\.\d+)[+-]\d{1,3}`;
const WORD = String.raw`[\p{L}_][\p{L}\u200B\w]*(?:[.-][\p{L}\w]+)*`;
/** SPICE's 4.7k, 10uF and 2k2. A cell takes the place of the scale too, or 4700 would be 4700k. */
const SCALED = String.raw`(?<![\w.])${NUMBER}[fpnuµmkgtFPNUMKGT][a-zA-Z]*\d*`;
const wholeNumber = new RegExp(`^(?:${NUMBER}|${SHORT_NUMBER})$`);
const token = new RegExp(String.raw`${WORD}|(?<![\w.)])${NUMBER}|(?![+-])${NUMBER}`, 'gu');

export const isNumber = (text: string): boolean => wholeNumber.test(text);

/** A deck's value as a cell holds it, which every program can read. */
export function asCell(written: string): string {
  const text = written.replaceAll('\u200B', '').trim();
  if (!isNumber(text)) return text;
  return text
    .replace(/(?<=[\d.])[dD]|(?<=[\d.])(?=[+-])/, 'E')
    .replace(/\.(?!\d)/, '')
    .replace(/^([+-]?)\./, '$10.');
}

const matchesOf = (text: string, pattern: RegExp): Range[] =>
  [...text.matchAll(pattern)].map(({ index, 0: found }) => ({ from: index, to: index + found.length }));
const runsOf = (text: string): Range[] => matchesOf(text, /\S+/g);
const withoutComment = (line: string): string => line.replace(/\s(?:[!#]|\/\/|\$(?!\w*\()).*/, '').trimEnd();

const nastranCard =
  /^(?:GRID|MAT\w?\d|P(?:SHELL|SOLID|BARL?|BEAML?|ROD|COMPG?|LOAD\d?|ELAS|BUSH|SHEAR|TUBE)|C(?:QUAD|TRIA|HEXA|TETRA|PENTA|BAR|BEAM|ROD|ELAS|BUSH|ONM|ORD)\w{0,2}|FORCE\d?|MOMENT\d?|GRAV|SPC\w{0,3}|MPC|TEMPD|EIG\w\w?|RBE\d|TABLE\w\d|PARAM|NLPARM|TSTEP|FREQ\d|[RT]LOAD\d|DAREA|DESVAR|AERO\w?|BEGIN BULK|ENDDATA)\*?(?:\s*[,\t]|\s*$|(?<=^.{8})|\s+(?<=^.{8}))/i;

/** The fields of a layout, whose last width repeats. Undefined unless each holds one value at most. */
function laidOut(line: string, widths: readonly number[]): Spot[] | undefined {
  const spots: Spot[] = [];
  for (let from = 0, place = 0; from < line.length; place++) {
    const to = from + widths[Math.min(place, widths.length - 1)]!;
    const field = line.slice(from, to);
    if (/\S\s+\S/.test(field)) return undefined;
    if (field.trim())
      spots.push({ from, to, fixed: field[0] === ' ' || !field.padEnd(to - from).endsWith(' ') ? 'right' : 'left' });
    from = to;
  }
  return spots;
}

/** The layouts that the solver whose deck this looks like would read the line in. */
function solverLayouts({ lines, index }: Passage, line: string): number[][] {
  if (/[,;=\t]/.test(line)) return [];
  if (isNastran(lines) && /^(?:[A-Z][A-Z\d]*\*?|[+*]\S*)? *$/i.test(line.slice(0, 8)))
    return [line.slice(0, 8).includes('*') ? [8, 16, 16, 16, 16, 8] : [8]];
  const above = lines.slice(0, index).findLast((each) => /^\*(?!\*)/.test(each)) ?? '';
  // Abaqus has such keywords too, but its lines hold commas.
  const isDyna = /^\*[A-Z][A-Z\d_]* *[+%-]?\s*$/i.test(above) && !lines.some((each) => /^\*\w.*,|^\*\*/.test(each));
  if (!isDyna || /^[*$]/.test(line) || !/\d/.test(line) || (line.length < 8 && !isNumber(line.trim()))) return [];
  if (/\+\s*$/.test(above) || lines.some((each) => /^\*KEYWORD.*LONG *= *Y/i.test(each))) return [[20]];
  if (/%\s*$/.test(above)) return /^\*NODE\b/i.test(above) ? [[10, 16, 16, 16, 10]] : [[10]];
  if (/^\*NODE\s*$/i.test(above)) return [[8, 16, 16, 16, 8]];
  if (/^\*ELEMENT_MASS\s*$/i.test(above)) return [[8, 8, 16, 8]];
  if (/^\*ELEMENT/i.test(above)) return /\./.test(line) ? [[16]] : [[8]];
  return /^\*DEFINE_(?:CURVE|TABLE)/i.test(above) ? [[20], [10]] : [[10], [20]];
}

const isNastran = (lines: readonly string[]): boolean =>
  lines.some((line) => nastranCard.test(line)) && !lines.some((line) => /^\*[A-Z_]{4}/i.test(line));

const isSpice = (lines: readonly string[]): boolean =>
  lines.some((line) =>
    /^\s*\.(?:tran|ac|dc|op|ends?|param|model|subckt|meas\w*)\b|^[RCL]\w+(?:\s+\w+){2}\s+[\d.]+(?:[fpnumk]|meg)/i.test(
      line,
    ),
  );

/** Numbers that fill their fields and touch, as in `1.0000002.500000`. They have one width and as many decimals. */
function runTogether(line: string, { from, to }: Range): Range[] | undefined {
  if (to - from > 400 || !/\..*\./.test(line.slice(from, to))) return undefined;
  for (let width = 4; width <= 25; width++) {
    const parts: Range[] = [];
    for (let end = to; end > from; end -= width) parts.unshift({ from: Math.max(from, end - width), to: end });
    const texts = parts.map((part) => line.slice(part.from, part.to));
    const tails = new Set(texts.map((text) => text.length - text.indexOf('.')));
    if (texts.every((text) => isNumber(text) && text.includes('.')) && tails.size === 1) return parts;
  }
  return undefined;
}

/** The fields of a line whose values stand in columns. A blank stays between them, for a program that reads by blanks. */
function columnsIn({ lines, index }: Passage, line: string): Spot[] | undefined {
  const isTabular = (text: string): boolean => !/[,;=\t(){}"']/.test(text);
  const valuesIn = (text: string): Range[] => runsOf(text).flatMap((run) => runTogether(text, run) ?? run);
  const values = valuesIn(line);
  const texts = values.map(({ from, to }) => line.slice(from, to));
  if (!isTabular(line) || !texts.some(isNumber)) return undefined;
  const gaps = values.map(({ from }, place) => from - (values[place - 1]?.to ?? 0));
  const touches = gaps.slice(1).includes(0);
  if (!touches && !gaps.some((gap) => gap > 1)) return undefined;

  const near = lines
    .slice(Math.max(0, index - 3), index + 4)
    .filter((_, place) => place !== Math.min(index, 3))
    .map(withoutComment)
    .filter((each) => isTabular(each) && /\d/.test(each))
    .map(valuesIn);
  const sharing = (edge: keyof Range): number =>
    near.filter(
      (other) => other.length === values.length && other.every((each, place) => each[edge] === values[place]![edge]),
    ).length;
  const stepOf = (edges: number[]): number | undefined =>
    [20, 16, 15, 12, 10, 8, 5].find((step) => edges.every((edge) => edge % step === 0));
  const startStep = values.length > 1 ? stepOf(values.map(({ from }) => from)) : undefined;
  const endStep = stepOf(values.map(({ to }) => to));
  const isAligned = values.length > 1 && sharing('to') > 0 && sharing('to') >= sharing('from') && gaps[0]! > 0;

  if (touches || isAligned || (endStep && gaps[0]! > 0)) {
    const isFull = touches || near.some((other) => other.some(({ from }, place) => from === other[place - 1]?.to));
    return values.map(({ from, to }, place) => {
      const start = values[place - 1]?.to ?? 0;
      // A wide gap may hold fields that were left empty.
      const widest =
        values.length > 1 && endStep && to - from <= endStep && to - start > 2 * endStep && endStep > 5 ? endStep : to;
      return { from: Math.min(from, Math.max(to - widest, start + Number(place > 0 && !isFull))), to, fixed: 'right' };
    });
  }
  if (!startStep || startStep < 8 || texts.filter(isNumber).length < 2) return undefined;
  return values.map(({ from, to }) => ({ from, to: Math.max(to, from + startStep - 1), fixed: 'left' }));
}

/** Everything in the line that can be picked, in order. */
export function spotsIn(passage: Passage): Spot[] {
  const whole = passage.lines[passage.index]!;
  if (isSpice(passage.lines)) return matchesOf(whole, new RegExp(`${SCALED}|${token.source}`, 'gu'));
  const line = /^\s*(?:[$#!]|\*\*|\/\/)/.test(whole) ? '' : withoutComment(whole);
  // LS-DYNA has a parameter's type and name in one field, as in "R thick".
  const joined = line.replace(/(?<=^(?:.{20})*[RIC]) +(?=[a-z])/gi, (blanks) => '_'.repeat(blanks.length));
  const laid = solverLayouts(passage, line).flatMap((widths) => {
    const spots = laidOut(joined, widths);
    return spots ? [spots] : [];
  });
  const fields = laid[0] ?? columnsIn(passage, line);
  if (fields?.length) return fields;
  // Elsewhere, 2.1+5 is a sum unless it has a field to itself.
  const isCard = isNastran(passage.lines);
  const short = isCard
    ? String.raw`(?<![\w.])${SHORT_NUMBER}`
    : String.raw`(?<=[,\t] *)${SHORT_NUMBER}(?= *(?:[,\t]|$))`;
  const spots = matchesOf(whole, new RegExp(`${short}|${token.source}`, 'gu'));
  // A tab after eight characters would skip a whole field.
  return isCard && /^[^,]*\t[^,]*$/.test(line)
    ? spots.map((spot) =>
        whole[spot.from - 1] === '\t' ? { ...spot, fixed: 'left', width: Math.max(7, spot.to - spot.from) } : spot,
      )
    : spots;
}
