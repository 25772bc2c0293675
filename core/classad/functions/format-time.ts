// C's strftime, in the C locale and UTC.
import { upperAscii } from '../bytes.ts';
import { utcDate } from '../times.ts';

export interface Clock {
  year: number;
  month: number;
  day: number;
  hours: number;
  minutes: number;
  seconds: number;
}

/** A text, or a number with its usual width and padding. */
type Field = string | [number: number, width: number, padding?: string];

const weekdays = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const months = 'January February March April May June July August September October November December'.split(' ');
const shorthands: Record<string, string> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  x: '%m/%d/%y',
  F: '%Y-%m-%d',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  X: '%H:%M:%S',
};
/** The size of HTCondor's buffer. */
const longest = 1022;

/** From 0. */
export function dayOfYear(date: Date): number {
  return Math.floor((date.getTime() - utcDate(date.getUTCFullYear(), 1, 1).getTime()) / 86_400_000);
}

function fieldsOf({ year, month, day, hours, minutes, seconds }: Clock): Record<string, Field> {
  const date = utcDate(year, month, day);
  const weekday = date.getUTCDay();
  const sinceMonday = (weekday + 6) % 7;
  const yearDay = (date.getTime() - utcDate(year, 1, 1).getTime()) / 86_400_000;
  const thursday = utcDate(year, month, day + 3 - sinceMonday);
  const monthName = months[month - 1] ?? '?';
  const weekdayName = weekdays[weekday] ?? '?';
  // prettier-ignore
  return {
    a: weekdayName.slice(0, 3), A: weekdayName, u: [sinceMonday + 1, 1], w: [weekday, 1],
    b: monthName.slice(0, 3), h: monthName.slice(0, 3), B: monthName, m: [month, 2],
    C: [Math.floor(year / 100), 2], y: [year % 100, 2], Y: [year, 1],
    d: [day, 2], e: [day, 2, ' '], j: [yearDay + 1, 3],
    G: [thursday.getUTCFullYear(), 1], g: [thursday.getUTCFullYear() % 100, 2], V: [Math.floor(dayOfYear(thursday) / 7) + 1, 2],
    U: [Math.trunc((yearDay - weekday + 7) / 7), 2], W: [Math.trunc((yearDay - sinceMonday + 7) / 7), 2],
    H: [hours, 2], k: [hours, 2, ' '], I: [hours > 12 ? hours - 12 : hours || 12, 2], l: [hours > 12 ? hours - 12 : hours || 12, 2, ' '],
    M: [minutes, 2], S: [seconds, 2], p: hours < 12 ? 'AM' : 'PM', P: hours < 12 ? 'am' : 'pm',
    s: [date.getTime() / 1000 + hours * 3600 + minutes * 60 + seconds, 1, ' '],
    z: '+0000', Z: 'UTC', n: '\n', t: '\t', '%': '%',
  };
}

export function formatClock(clock: Clock, format: string): string {
  const fields = fieldsOf(clock);
  const expand = (text: string): string =>
    text.replace(/%([-_0^#]*)(\d{0,3})[EO]?(.?)/gs, (whole, flags: string, width: string, letter: string) => {
      const field = letter in shorthands ? expand(shorthands[letter]!) : (fields[letter] ?? whole);
      const flag = flags.replace(/[#^]/g, '').at(-1);
      if (typeof field === 'string') {
        const swapsCase = flags.includes('#') && 'aAbBhpZ'.includes(letter);
        const cased = flags.includes('^') || swapsCase ? upperAscii(field) : field;
        return (swapsCase && cased === field ? field.toLowerCase() : cased).padStart(
          Number(width),
          flag === '0' ? '0' : ' ',
        );
      }
      const [number, usualWidth, usualPadding = '0'] = field;
      const padding = flag === undefined ? usualPadding : flag === '0' ? '0' : ' ';
      return String(number).padStart(Math.max(Number(width), flag === '-' ? 0 : usualWidth), padding);
    });
  return expand(format.slice(0, 2 * longest)).slice(0, longest);
}
