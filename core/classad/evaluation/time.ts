import { upperAscii } from '../bytes.ts';
import { Abandoned } from '../limits.ts';
import { toInt32, truncate, twoDigits } from '../numbers.ts';
import { absoluteTime, relativeTime, splitSeconds, utcDate, wholeSeconds } from '../times.ts';
import { ERROR, isAd, isNumber, isTime, typeOf, type Scope, type Value } from '../value.ts';
import { eager, strict, type Builtin, type Builtins } from './builtin.ts';
import type { Evaluation } from './evaluate.ts';
import { integerOf } from './math.ts';
import { adOf } from './structures.ts';

// C's strftime, in the C locale and UTC.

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
function dayOfYear(date: Date): number {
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

function formatClock(clock: Clock, format: string): string {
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

/** A text comes back as it is: only the parser reads times, and only from a literal. */
function toAbsoluteTime(values: Value[], run: Evaluation): Value {
  if (values.length === 0) return absoluteTime(run.now());
  const [time, zone] = values;
  if (values.length === 2 && !isNumber(zone) && typeOf(zone) !== 'reltime') return ERROR;
  const offset = isNumber(zone) ? toInt32(zone) : toInt32(integerOf(zone) ?? 0n);
  if (typeof time === 'bigint' && offset === -1) throw new Abandoned();
  if (isNumber(time)) return absoluteTime(toInt32(time), offset);
  if (isTime(time)) return time.kind === 'abstime' ? time : absoluteTime(wholeSeconds(time), offset);
  return typeof time === 'string' || time === undefined ? time : ERROR;
}

function toRelativeTime([time]: Value[]): Value {
  if (isTime(time)) return relativeTime(time.seconds);
  if (typeof time === 'string') return relativeTime(0);
  if (typeof time === 'bigint') return relativeTime(toInt32(time));
  return typeof time === 'number' ? relativeTime(time) : ERROR;
}

/** One field of a date, or the one at `place` of a duration's days, hours, minutes and seconds. */
function field(ofDate: ((date: Date) => number) | undefined, place?: 0 | 1 | 2 | 3): Builtin {
  return eager(1, 1, ([time]) => {
    if (!isTime(time)) return ERROR;
    if (time.kind === 'abstime') return ofDate ? truncate(ofDate(new Date(time.seconds * 1000))) : ERROR;
    const seconds = truncate(wholeSeconds(time));
    return place === undefined
      ? ERROR
      : [seconds / 86400n, (seconds / 3600n) % 24n, (seconds / 60n) % 60n, seconds % 60n][place];
  });
}

function splitTime(value: Value): Scope | typeof ERROR {
  const time = isNumber(value) ? absoluteTime(toInt32(value)) : value;
  if (!isTime(time)) return ERROR;
  if (time.kind === 'reltime') return splitDuration(time.seconds);
  const date = new Date((time.seconds + time.offset) * 1000);
  return adOf({
    Type: 'AbsoluteTime',
    Year: truncate(date.getUTCFullYear()),
    Month: truncate(date.getUTCMonth() + 1),
    Day: truncate(date.getUTCDate()),
    Hours: truncate(date.getUTCHours()),
    Minutes: truncate(date.getUTCMinutes()),
    Seconds: truncate(date.getUTCSeconds()),
    Offset: BigInt(time.offset),
  });
}

/** The sign goes on the first field that is not zero. */
function splitDuration(total: number): Scope {
  const fields = splitSeconds(toInt32(Math.abs(total)));
  fields[3] += Math.abs(total) % 1;
  const signed = fields.findIndex((size, place) => size > 0 || place === 3);
  if (total < 0) fields[signed] = -fields[signed]!;
  const [Days, Hours, Minutes] = fields.map(truncate);
  return adOf({ Type: 'RelativeTime', Days, Hours, Minutes, Seconds: fields[3] });
}

function formatTime(values: Value[], run: Evaluation): Value {
  const [time] = values.length > 0 ? values : [BigInt(run.now())];
  const format = values.length > 1 ? values[1] : '%c';
  const parts = isAd(time) ? time : splitTime(time);
  if (parts === ERROR || typeOf(time) === 'reltime' || typeof format !== 'string') return ERROR;
  const part = (key: string, missing = 0): number => {
    const expr = parts.ad.get(key);
    const value = expr && run.contained(() => run.follow(expr, parts));
    return typeof value === 'bigint' ? toInt32(value) : missing;
  };
  const date = { year: part('year', 1900), month: part('month', 1), day: part('day') };
  return formatClock({ ...date, hours: part('hours'), minutes: part('minutes'), seconds: part('seconds') }, format);
}

function interval([value]: Value[]): Value {
  const total = integerOf(value);
  if (total === undefined) return ERROR;
  const fields = splitSeconds(toInt32(total));
  const first = fields.findIndex((size, place) => size !== 0 || place === 3);
  const rest = fields.slice(first + 1).map((size) => twoDigits(Math.abs(size)));
  return first === 0 ? `${fields[0]}+${rest.join(':')}` : [fields[first], ...rest].join(':');
}

export const timeFunctions: Builtins = {
  time: eager(0, 0, (_, run) => BigInt(run.now())),
  currentTime: eager(0, 0, toAbsoluteTime),
  dayTime: eager(0, 0, (_, run) => relativeTime(run.now() % 86400)),
  timeZoneOffset: eager(0, 0, (_, run) => {
    run.context.onUnknown?.("it depends on the pool's time zone");
    return relativeTime(0);
  }),
  absTime: eager(0, 2, toAbsoluteTime),
  relTime: strict(1, 1, toRelativeTime),
  getYear: field((date) => date.getUTCFullYear()),
  getMonth: field((date) => date.getUTCMonth() + 1),
  getDayOfYear: field(dayOfYear),
  getDayOfMonth: field((date) => date.getUTCDate()),
  getDayOfWeek: field((date) => date.getUTCDay()),
  getDays: field(undefined, 0),
  getHours: field((date) => date.getUTCHours(), 1),
  getMinutes: field((date) => date.getUTCMinutes(), 2),
  getSeconds: field((date) => date.getUTCSeconds(), 3),
  splitTime: strict(1, 1, ([time]) => splitTime(time)),
  formatTime: eager(0, 2, formatTime),
  interval: eager(1, 1, interval),
};
