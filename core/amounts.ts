// Numbers, lengths of time and sizes as people type them. Each reader gives the amount, or throws what to type instead.
import * as v from 'valibot';
import { PerchError } from './errors.ts';
import { secondsPer } from './words.ts';

export function refuseText(message: string): never {
  throw new PerchError('unreadable', message);
}

const NUMBER = String.raw`\d+(?:[.,]\d*)?|[.,]\d+`;

/** Word and Outlook put in their own minus signs and spaces, and an East Asian keyboard its own digits. */
export const plainText = (typed: string): string =>
  typed.normalize('NFKC').replace(/[−–—]/g, '-').replace(/\s+/g, ' ').trim();

/** The mark in 1,500 is a decimal one in half the world. So is that of 1.500, which no one would write for 1.5. */
export function refuseGrouped(text: string): void {
  const [grouped] = /(?<![\d.,])[1-9]\d{0,2}(?:[,.' ]\d{3}(?!\d))+/.exec(text) ?? [];
  if (!grouped || /^\d+\.\d\d[1-9]$/.test(grouped)) return;
  const digits = grouped.replace(/\D/g, '');
  if (!/^\d+[.,]\d+$/.test(grouped)) refuseText(`Type ${digits}, with nothing between the thousands.`);
  refuseText(`${grouped} could be read two ways. Type ${digits} or ${Number(grouped.replace(',', '.'))}.`);
}

const numberIn = (digits: string): number => Number(digits.replace(',', '.'));

/** With a decimal point or comma. Undefined for text that is no number at all. */
export function decimalIn(typed: string): number | undefined {
  const text = plainText(typed);
  if (/^[+-]?[\d.,' ]+$/.test(text)) refuseGrouped(text);
  return new RegExp(`^[+-]?(?:${NUMBER})(?:e[+-]?\\d{1,2})?$`, 'i').test(text) ? numberIn(text) : undefined;
}

export function readDecimal(typed: string): number {
  return decimalIn(typed) ?? refuseText('Type a number, such as 4 or 1.5.');
}

const LARGEST_WHOLE = 2 ** 31 - 1;

export function readWhole(typed: string, least: number = 0, most: number = LARGEST_WHOLE): number {
  const text = plainText(typed);
  if (/^[1-9]\d{0,2}([,.' ]\d{3})+$/.test(text)) {
    refuseText(`If you mean ${text.replace(/\D/g, '')}, type it with nothing between the thousands.`);
  }
  const number = /^[+-]?\d+$/.test(text) ? Number(text) : NaN;
  if (number >= least && number <= most) return number;
  if (most < LARGEST_WHOLE || number > most) refuseText(`Type a whole number from ${least} to ${most}.`);
  return refuseText(least > 0 ? `Type a whole number, ${least} or more.` : 'Type a whole number, such as 4.');
}

/** The fewest decimals that read back as the same whole amount, such as 1.67 for 100 seconds in minutes. */
export function scaledText(amount: number, scale: number): string {
  let decimals = 0;
  while (decimals < 10 && Math.round(Number((amount / scale).toFixed(decimals)) * scale) !== amount) decimals++;
  return (amount / scale).toFixed(decimals).replace(/(\.\d*?[1-9])0+$/, '$1');
}

export const timeUnits = ['seconds', 'minutes', 'hours', 'days'] as const;
export type TimeUnit = (typeof timeUnits)[number];

export const secondsInOne = (unit: TimeUnit): number => secondsPer[unit[0]!]!;

const timePart = new RegExp(
  `(${NUMBER}) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)(?![a-z])\\.? ?`,
  'gy',
);

/** 1:30 starts with hours, or with minutes where those are the unit. */
function clockSeconds(text: string, unit: TimeUnit | undefined): number | undefined {
  const [, first, second, third, named] =
    /^(\d+):([0-5]\d)(?::([0-5]\d))? ?(?:(h)(?:(?:ou)?rs?)?|min(?:ute)?s?)?$/.exec(text) ?? [];
  if (!first) return undefined;
  const leading = third || named ? 'hours' : /[a-z]/.test(text) ? 'minutes' : (unit ?? 'hours');
  if (leading === 'days' || leading === 'seconds') {
    refuseText(`${text} could be read two ways. Type it with units, such as ${first} h ${second} min.`);
  }
  return ((Number(first) * 60 + Number(second)) * secondsInOne(leading)) / 60 + Number(third ?? 0);
}

/** Whole seconds, from "90 min", "1 h 30 min", "1:30", or a bare number of `unit`. */
export function readDuration(typed: string, unit?: TimeUnit): number {
  const text = plainText(typed).toLowerCase();
  const clock = clockSeconds(text, unit);
  if (clock !== undefined) return clock;
  refuseGrouped(text);
  const isBare = new RegExp(`^(?:${NUMBER})$`).test(text);
  if (isBare && !unit) refuseText(`Add the unit: ${text} min or ${text} h.`);
  // In "1h30", the minutes go without saying.
  const spelled = isBare ? `${text} ${unit}` : text.replace(/(?<=h(?:(?:ou)?rs?)? ?)[0-5]\d$/, '$& min');
  const parts = [...spelled.matchAll(timePart)];
  if (!text || parts.map(([part]) => part).join('') !== spelled) {
    refuseText(`Type ${unit ? `a number of ${unit}, or ` : ''}a time such as 90 min or 1 h 30 min.`);
  }
  const seconds = parts.reduce((sum, [, number, name]) => sum + numberIn(number!) * secondsPer[name![0]!]!, 0);
  return seconds && Math.max(1, Math.round(seconds));
}

export const sizeUnits = ['KB', 'MB', 'GB', 'TB'] as const;
export type SizeUnit = (typeof sizeUnits)[number];

export interface Size {
  amount: number;
  unit: SizeUnit;
}

export const sizeUnitOf = (letter: string | undefined): SizeUnit | undefined =>
  sizeUnits.find(([first]) => first === letter?.toUpperCase());

/** From "16 GB", "1,5g", or a bare number of `bareUnit`. */
export function readSize(typed: string, bareUnit?: SizeUnit): Size {
  const text = plainText(typed);
  refuseGrouped(text);
  const [, digits, letter] = new RegExp(`^(${NUMBER}) ?(?:([KMGT])(?:i?B?))?$`, 'i').exec(text) ?? [];
  if (!digits) refuseText(`Type an amount, such as ${bareUnit === 'GB' ? '8, 1.5' : '8 GB'} or 512 MB.`);
  const unit = sizeUnitOf(letter) ?? bareUnit ?? refuseText(`Add the unit: ${text} GB or ${text} MB.`);
  // Nobody asks for a megabyte and 24 thousandths.
  if ((unit === 'MB' || unit === 'KB') && /^[1-9]\d{0,2}\.\d{3}$/.test(digits)) {
    refuseText(`If you mean ${digits.replace('.', '')} ${unit}, type it with nothing between the thousands.`);
  }
  const amount = numberIn(digits);
  if (sizeIn({ amount, unit }, 'TB') > 8192) refuseText('That is too large. Type a smaller amount.');
  return { amount, unit };
}

export const sizeText = ({ amount, unit }: Size): string => `${Number(amount.toFixed(6))} ${unit}`;

/** Rounded up, so that a small amount never becomes none. */
export function sizeIn({ amount, unit }: Size, wanted: SizeUnit): number {
  return Math.ceil(amount * 1024 ** (sizeUnits.indexOf(unit) - sizeUnits.indexOf(wanted)));
}

/** The schema of a whole number from 0. */
export const count = v.pipe(v.number(), v.integer(), v.minValue(0));
